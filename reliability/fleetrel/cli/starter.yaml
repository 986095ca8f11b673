# A fleetrel scenario. The figures are invented: put in your own.
#   fleetrel check FILE      says back what it understood
#   fleetrel run FILE        simulates it
#   fleetrel compare FILE    ranks the strategies at the end
#
# Every quantity has a unit: km, mi, min, h, days, weeks, months or years. In a life or an interval the unit
# picks the clock: km and mi the odometer, min and h the hour meter, days and longer the calendar.

name: My fleet
horizon: 5 years                  # the period that results cover
currency: EUR

fleet:
  van:
    vehicles: 20
    required: 19                  # on duty at once; the rest stand by
    runs: {days: mon-fri, hours: "07:00-17:00"}
    distance_per_day: 180 km
    starting_age: {uniform: {min: 0 km, max: 200000 km}}
    road_call: {time: 3 h, cost: 350}

elements:
  alternator:
    life: {weibull: {shape: 3, mean: 160000 km}}    # a shape above 1 means that it wears out
    effect: road_call             # stop, road_call or deferred
    failure_cost: 600             # on top of the job, such as a lost round
    new: {price: 380, time: 2 h, stock: 1, lead_time: 4 days}
    refurbished: {price: 210, time: 2 h, life_factor: 0.7}
    on_failure: new               # or refurbished, or shares: {new: 40%, refurbished: 60%}
  brakes:
    count: 2
    life: {weibull: {shape: 4, mean: 55000 km}}
    warning: 12000 km             # a defect shows this long before the failure
    failure_cost: 400
    new: {price: 120, time: 1.5 h}
  electrics:
    life: {exponential: {mean: 14 months}}
    repair: {price: 60, time: {lognormal: {mean: 3 h, sd: 2 h}}}
    on_failure: repair

services:
  check: {every: [15000 km, 6 months], time: 1 h, price: 60, inspects: {brakes: 90%}}

workshop: {bays: 1, open: {days: mon-fri, hours: "07:00-20:00"}}

costs: {labour_per_hour: 55, shortfall_per_hour: 80}

strategies:                       # changes to the above, by dotted path
  planned alternators: {elements.alternator.replace_at: 120000 km}
  refurbished alternators: {elements.alternator.on_failure: refurbished}
