# The figures are invented.
name: Workshop capacity
horizon: 2 years
currency: EUR
fleet:
  truck:
    vehicles: 30
    required: 27
    runs: {days: mon-fri, hours: "06:00-16:00"}
    distance_per_day: 200 km
    starting_age: {uniform: {min: 0 km, max: 300000 km}}
elements:
  repairs:
    life: {exponential: {mean: 5200 km}}
    repair: {price: 350, labour: {lognormal: {mean: 10 h, sd: 8 h}}, crew: 2}
services:
  inspection: {every: 10000 km, labour: 6 h, price: 200}
workshop:
  bays: 2
  shifts:
    - {days: mon-fri, hours: "07:00-15:00", mechanics: 2}
    - {days: mon-fri, hours: "15:00-23:00", mechanics: 0, labour_per_hour: 46}    # not worked today
costs: {labour_per_hour: 40, shortfall_per_hour: 150, bay_per_year: 15000}
strategies:
  third bay: {workshop.bays: 3}
  third day mechanic: {workshop.shifts.0.mechanics: 3}
  evening mechanic: {workshop.shifts.1.mechanics: 1}
