# The figures are invented.
name: Availability guarantee
start: 2028-01-01
horizon: 3 years
currency: USD
fleet:
  truck:
    vehicles: 6
    starting_age: {uniform: {min: 0 h, max: 30000 h}}
elements:
  engine:
    life: {weibull: {shape: 3, mean: 18000 h}}
    new: {price: 300000, time: 90 h, stock: 0, lead_time: 5 weeks}
  other repairs:
    life: {exponential: {mean: 250 h}}
    repair: {price: 2000, time: {lognormal: {mean: 10 h, sd: 12 h}}}
services:
  500 hour: {every: 500 h, time: 10 h, price: 2500}
workshop: {bays: 2}
costs: {labour_per_hour: 150}
guarantee: {availability: 88%, per: month, penalty_per_point: 8000}
strategies:
  spare engine: {elements.engine.new.stock: 1}
