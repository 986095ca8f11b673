# The figures are invented.
name: Gearboxes
horizon: 5 years
currency: GBP
fleet:
  van:
    vehicles: 30
    distance_per_year: 35000 mi
    starting_age: {uniform: {min: 0 mi, max: 200000 mi}}
    road_call: {time: 3 h, cost: 350}
elements:
  gearbox:
    life: {weibull: {shape: 2.4, mean: 130000 mi}}
    effect: road_call
    new: {price: 3400, time: 7 h}
    refurbished: {price: 1700, time: 7 h, life_factor: 0.7}     # lasts 70% as long
    repair: {price: 1100, time: 10 h, restoration: 0.2}         # takes away 20% of the wear
    on_failure: new
costs: {labour_per_hour: 50, downtime_per_hour: 20}
strategies:
  refurbished: {elements.gearbox.on_failure: refurbished}
  repair once: {elements.gearbox.on_failure: [{do: repair, max_repairs: 1}, refurbished]}
