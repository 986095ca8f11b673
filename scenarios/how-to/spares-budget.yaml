# The figures are invented.
name: Tram spares
horizon: 5 years
warm_up: 6 months
currency: EUR
fleet:
  north tram: {vehicles: 18, distance_per_day: 240 km, workshop: north}
  south tram: {vehicles: 10, distance_per_day: 240 km, workshop: south}
stores:
  north: {}                                         # suppliers and repairers deliver here
  south: {supplied_by: north, transfer: 2 days}
workshops:
  north: {store: north}
  south: {store: south}
elements:
  inverter:
    count: 2
    life: {exponential: {mean: 400000 km}}
    new: {price: 28000}                             # what a spare in the pool costs
    refurbished: {price: 4000, time: 6 h, stock: 3, turnaround: 60 days}
    on_failure: refurbished
  air conditioner:
    life: {exponential: {mean: 200000 km}}
    new: {price: 9000}
    refurbished: {price: 1500, time: 4 h, stock: 2, turnaround: 45 days}
    on_failure: refurbished
  door drive:
    count: 6
    life: {exponential: {mean: 500000 km}}
    new: {price: 1800, time: 2 h, stock: 2, lead_time: 4 weeks}
  pantograph:
    life: {exponential: {mean: 900000 km}}
    new: {price: 14000, time: 3 h, stock: 2, lead_time: 8 weeks}
  brake valve:
    count: 4
    life: {exponential: {mean: 600000 km}}
    new: {price: 400, time: 2 h, stock: 2, lead_time: 6 weeks}
