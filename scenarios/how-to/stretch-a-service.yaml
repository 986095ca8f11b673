# The figures are invented.
name: Service interval
horizon: 4 years
currency: EUR
fleet:
  truck:
    vehicles: 12
    distance_per_day: 300 km
    starting_age: {uniform: {min: 0 km, max: 400000 km}}
    road_call: {time: 4 h, cost: 700}
elements:
  brakes:
    life: {weibull: {shape: 4, mean: 90000 km}}
    warning: {uniform: {min: 15000 km, max: 35000 km}}    # how long the wear shows before it fails
    effect: road_call
    failure_cost: 2000
    new: {price: 500, time: 3 h}
  cooling:
    life: {weibull: {shape: 2.5, mean: 110000 km}}
    effect: road_call
    repair: {price: 400, time: 4 h, restoration: 0.6}
services:
  inspection:
    every: 10000 km
    time: 2 h
    price: 90
    inspects: {brakes: 90%}         # finds nine in ten of the defects that show
    rejuvenates: {cooling: 0.3}     # takes away 30% of the wear
costs: {labour_per_hour: 60, downtime_per_hour: 40}
strategies:
  every 15000 km: {services.inspection.every: 15000 km}
  every 20000 km: {services.inspection.every: 20000 km}
  every 40000 km: {services.inspection.every: 40000 km}
