# The figures are invented.
name: Loaders
horizon: 10 years
currency: USD
fleet:
  loader:
    vehicles: 8
    runs: {days: mon-fri, hours: "07:00-17:00"}
    starting_age: {uniform: {min: 0 years, max: 7 years}}
    price: 400000
    resale: {loses_per_year: 20%}
    retire_at: 8 years
elements:
  powertrain:                       # repairs come faster as it ages, and don't make it younger
    life: {weibull: {shape: 3, scale: 8500 h}}
    repair: {price: 4500, time: 16 h}
    refurbished: {price: 70000, time: 80 h, life_factor: 0.9}
    on_failure: repair
    replace_with: refurbished
  frame and hydraulics:             # no overhaul renews these
    life: {weibull: {shape: 2.2, scale: 10000 h}}
    repair: {price: 5000, time: 12 h}
costs: {labour_per_hour: 90, downtime_per_hour: 120, discount_rate: 6%}
strategies:
  keep 12 years: {fleet.loader.retire_at: 12 years}
  overhaul and keep 12 years:
    fleet.loader.retire_at: 12 years
    services.overhaul: {at: 6 years, price: 10000, replaces: [powertrain]}
