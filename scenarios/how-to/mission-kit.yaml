# The figures are invented.
name: Desert survey
horizon: 45 days
currency: USD
mission: {needs: 5}                 # of the six, at the end
fleet:
  truck: {vehicles: 6, distance_per_day: 250 km}
elements:
  tyre:
    count: 6
    life: {exponential: {mean: 60000 km}}
    new: {price: 600, time: 1 h, stock: 6, lead_time: never}
  leaf spring:
    count: 4
    life: {exponential: {mean: 150000 km}}
    new: {price: 450, time: 4 h, stock: 1, lead_time: never}
  alternator:
    life: {exponential: {mean: 90000 km}}
    new: {price: 700, time: 2 h, stock: 1, lead_time: never}
  fuel pump:
    life: {exponential: {mean: 70000 km}}
    new: {price: 900, time: 3 h, stock: 1, lead_time: never}
  drive belt:
    life: {exponential: {mean: 40000 km}}
    new: {price: 40, time: 1 h, stock: 2, lead_time: never}
  gearbox:
    life: {exponential: {mean: 400000 km}}
    new: {price: 6000, time: 10 h, stock: 1, lead_time: never}
