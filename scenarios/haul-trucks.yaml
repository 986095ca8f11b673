# yaml-language-server: $schema=schema.json
# A mine runs round the clock, and a missing truck costs far more than any part.
# At how many engine hours should an engine come out? Is a third exchange engine worth holding?
# And should the trucks be kept longer?
# The figures are invented.
name: Mining haul trucks
start: 2027-01-01
horizon: 6 years
currency: USD

fleet:
  truck:
    vehicles: 14
    required: 13
    runs: always                    # so lives are on the hour meter
    starting_age: {uniform: {min: 2000 h, max: 70000 h}}
    road_call: {time: {lognormal: {mean: 8 h, sd: 4 h}}, cost: 6000}
    price: 3200000
    resale: {loses_per_year: 25%}
    retire_at: 80000 h
    warranty: 6000 h
    wear_per_year: 4%               # an old frame is harder on everything bolted to it

elements:
  engine:
    life: {weibull: {shape: 3, scale: 21000 h}}
    effect: road_call
    failure_cost: 340000            # a failed engine is mostly a ruined one
    warning: {exponential: {mean: 400 h}}
    new: {price: 700000, time: 70 h, lead_time: 4 months}
    refurbished:                    # a block takes three rebuilds, each a little worse than the last
      price: 280000
      time: 70 h
      life_factor: [0.95, 0.9, 0.8]
      max_rebuilds: 3
      warranty: 4000 h
      stock: 2
      turnaround: 6 weeks
      benches: 2
      scrap: 5%
    on_failure: refurbished
    replace_with: refurbished
    replace_at: 12000 h
  final drive:
    count: 2
    life: {weibull: {shape: 2.6, scale: 24000 h}}
    effect: road_call
    failure_cost: 40000
    warning: {exponential: {mean: 900 h}}
    new: {price: 110000, time: 24 h, stock: 2, lead_time: 5 weeks}
  hydraulics:
    life: {weibull: {shape: 1.7, scale: 1500 h}}
    repair: {price: {lognormal: {mean: 2500, sd: 3000}}, time: {lognormal: {mean: 7 h, sd: 5 h}}, restoration: 0.4}
    on_failure: repair
    damages: {final drive: 0.2%}    # debris in the oil
  brakes:                           # their wear is measured at each service
    life: {weibull: {shape: 5, mean: 14000 h}}
    failure_cost: 30000
    new: {price: 24000, time: 16 h}
    warranty: false
  fire suppression:                 # nobody knows that it has failed until it is tested
    life: {exponential: {mean: 3 years}}
    effect: hidden
    cost_per_hour_failed: 12        # the price of the risk
    new: {price: 6000, time: 4 h}
  tyre:
    count: 6
    life: {first_of: [{exponential: {mean: 25000 h}}, {weibull: {shape: 6, scale: 6500 h}}]}   # cuts, then wear
    effect: road_call
    warning: 600 h
    new: {price: 30000, time: 4 h, stock: 10, lead_time: 2 weeks}
    warranty: false

services:
  500 hour:                         # with an oil sample, which shows many a failing engine or drive
    every: 500 h
    time: 6 h
    price: 2200
    early: 10%
    inspects: {engine: 60%, final drive: 70%, tyre: 90%, brakes: {above: 85%, error: 3%}}
    rejuvenates: {hydraulics: 0.35}
  fire test: {every: 3 months, time: 1 h, price: 300, early: 25%, inspects: {fire suppression: 95%}}

workshop: {bays: 2}

costs: {labour_per_hour: 260, shortfall_per_hour: 1500, bay_per_year: 150000, holding_per_year: 15%, discount_rate: 8%}

guarantee: {availability: 90%, per: month, penalty_per_point: 20000}

strategies:
  engines at 18000 h: {elements.engine.replace_at: 18000 h}
  engines run to failure: {elements.engine.replace_at: null}
  third exchange engine: {elements.engine.refurbished.stock: 3}
  keep them to 110000 h: {fleet.truck.retire_at: 110000 h}
  no servicing: {services.500 hour.every: never}
