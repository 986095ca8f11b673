# The figures are invented.
name: Water pumps
horizon: 5 years
currency: EUR
fleet:
  coach:
    vehicles: 25
    distance_per_day: 350 km
    starting_age: {uniform: {min: 0 km, max: 600000 km}}
    road_call: {time: 4 h, cost: 1500}
elements:
  water pump:
    life: {weibull: {shape: 3.2, mean: 200000 km}}
    effect: road_call
    failure_cost: 600               # what a failure adds: coolant, a belt, sometimes a gasket
    new: {price: 450, time: 3 h}
costs: {labour_per_hour: 60}
