# The figures are invented.
name: Loaders, as we believe them to be
horizon: 2 years
fleet:
  loader: {vehicles: 4, starting_age: {uniform: {min: 1 year, max: 5 years}}}
elements:
  hydraulics:
    life: {exponential: {mean: 60 days}}
    repair: {price: {lognormal: {mean: 900, sd: 700}}, time: {lognormal: {mean: 8 h, sd: 6 h}}}
  other:                            # every job that no keyword matches
    life: {exponential: {mean: 32 days}}
    repair: {price: {lognormal: {mean: 500, sd: 400}}, time: {lognormal: {mean: 9 h, sd: 6 h}}}
services:
  PM-A: {every: 60 days, price: 500, time: {lognormal: {mean: 5 h, sd: 4 h}}}
records:
  file: ../records/export.csv
  read_as:                          # which column is which, and what the codes mean
    vehicle: Unit
    order: WO
    date: Opened
    back_in_service: Closed
    cost: [Parts, Labour]
    action: Reason
    actions: {BD: repair, ROAD: road call, PM-A: service, "*": ignore}
    text: Notes
    keywords: {hydraulics: [hyd, hose, cyl]}
