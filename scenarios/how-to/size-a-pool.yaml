# The figures are invented.
name: Exchange engines
horizon: 5 years
currency: EUR
fleet:
  bus:
    vehicles: 40
    runs: {hours: "06:00-22:00"}
    distance_per_day: 220 km
    starting_age: {uniform: {min: 0 km, max: 900000 km}}
elements:
  engine:
    life: {weibull: {shape: 3, mean: 450000 km}}
    new: {price: 36000, time: 30 h, lead_time: 8 weeks}         # bought when a worn one is scrap
    refurbished:
      price: 15000                  # of one rebuild
      time: 30 h
      life_factor: 0.8
      stock: 1                      # spare engines in the pool
      turnaround: 6 weeks           # from taking one out until it is back on the shelf
      scrap: 10%
    on_failure: refurbished
costs: {labour_per_hour: 55, downtime_per_hour: 25, holding_per_year: 20%}
