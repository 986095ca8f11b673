# The figures are invented.
name: Next year's budget
start: 2028-01-01
horizon: 3 years
currency: GBP
fleet:
  van:
    roster: ../delivery-vans.csv    # each van's odometer, and what is known of its parts
    distance_per_year: 28000 mi
    road_call: {time: 3 h, cost: 320}
    price: 32000
    resale: {loses_per_year: 25%}
    retire_at: 250000 mi
elements:
  gearbox:
    life: {weibull: {shape: 2.4, mean: 150000 mi}}
    effect: road_call
    new: {price: 3400, time: 7 h}
  clutch:
    life: {weibull: {shape: 3.2, mean: 80000 mi}}
    new: {price: 380, time: 5 h}
  other repairs:
    life: {exponential: {mean: 9000 mi}}
    repair: {price: {lognormal: {mean: 260, sd: 400}}, time: 2 h}     # bills vary
services:
  service: {every: 9000 mi, time: 1.5 h, price: 70}
costs: {labour_per_hour: 48, inflation: 3%}
