# The figures are invented.
name: Road calls
horizon: 3 years
currency: USD
fleet:
  bus:
    vehicles: 20
    distance_per_year: 40000 mi
    starting_age: {uniform: {min: 0 mi, max: 400000 mi}}
    road_call: {time: 2 h, cost: 450}
elements:
  hoses:
    life: {weibull: {shape: 3.5, mean: 45000 mi}}
    effect: road_call
    new: {price: 160, time: 1.5 h}
  starter:
    life: {weibull: {shape: 2.5, mean: 90000 mi}}
    effect: road_call
    new: {price: 650, time: 2 h}
  electrics:
    life: {exponential: {mean: 20000 mi}}
    repair: {price: 120, time: 2 h}
    modes:                          # only some faults strand the bus
      dead on the road: {share: 25%, effect: road_call}
      written up: {share: 75%, effect: deferred}
costs: {labour_per_hour: 60}
strategies:
  hoses by age: {elements.hoses.replace_at: 30000 mi}
  starters by age: {elements.starter.replace_at: 50000 mi}
  both: {elements.hoses.replace_at: 30000 mi, elements.starter.replace_at: 50000 mi}
