# The figures are invented.
name: Peak cover
horizon: 2 years
currency: USD
fleet:
  bus:
    vehicles: 27
    required:
      - {days: mon-sun, hours: "05:00-23:00", vehicles: 14}
      - {days: mon-fri, hours: ["06:00-09:00", "15:00-19:00"], vehicles: 25}
    distance_per_year: 36000 mi
    cost_per_year: 45000            # of owning one
elements:
  running repairs:                  # all the short jobs, as one rate
    life: {exponential: {mean: 5000 mi}}
    repair: {price: 300, time: {lognormal: {mean: 5 h, sd: 4 h}}}
  heavy repairs:
    life: {exponential: {mean: 70000 mi}}
    repair: {price: 6000, time: {lognormal: {mean: 50 h, sd: 30 h}}}
services:
  inspection: {every: 6000 mi, time: 5 h, price: 250}
workshop: {bays: 3, open: {days: mon-fri, hours: "06:00-22:00"}}
costs: {labour_per_hour: 60}
