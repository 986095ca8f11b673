# yaml-language-server: $schema=schema.json
# A whole train, from its parts list. Which subsystems cost most, and stop it most?
# And are the spares on the list the right ones to hold?
# The figures are invented.
name: Commuter trains
horizon: 10 years
currency: EUR

fleet:
  train:
    vehicles: 18
    required: 16
    runs: {hours: "05:00-23:00"}
    distance_per_day: 620 km
    usage: {door cycles: 0.4 per km, couplings: 0.2 per h}
    running_cost: {electricity: 1.1 per km, cleaning: 6 per h}
    starting_age: {uniform: {min: 2 years, max: 6 years}}
    road_call: {time: 3 h, cost: 9000}

parts_list:
  file: commuter-train-parts.csv
  name: LRU
  system: Subsystem
  columns:
    count: Qty                      # on a whole train
    life.exponential.mean: [MTBF, Unit]
    effect: Effect
    new.price: Unit price
    new.time: MTTR (h)
    new.stock: Spares
    new.lead_time: Lead time (weeks)

elements:                           # what the list doesn't say
  carbon strip: {life: {weibull: {shape: 6, mean: 110000 km}}, replace_at: 50000 km}
  compressor: {needed: 1}
  train computer: {needed: 1}

systems:                            # a train gets home on one of each
  traction chain: {count: 2, needed: 1}
  auxiliary supply: {count: 2, needed: 1}

workshop: {bays: 3}
costs: {labour_per_hour: 85, shortfall_per_hour: 700, holding_per_year: 12%}

strategies:
  two of every spare: {elements.*.new.stock: 2}
  ten of every spare: {elements.*.new.stock: 10}
