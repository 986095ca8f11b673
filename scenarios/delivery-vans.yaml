# yaml-language-server: $schema=schema.json
# Real vans from a roster, beside a few box trucks. When a gearbox fails: new, refurbished or repair?
# The figures are invented.
name: Delivery vans
horizon: 6 years
currency: GBP

fleet:
  van:
    roster: delivery-vans.csv       # odometers, and what is known of parts and services
    required: 22
    runs: [{days: mon-fri, hours: "07:00-18:00"}, {days: sat, hours: "08:00-14:00"}]
    distance_per_day: 130 mi
    road_call: {time: {uniform: {min: 2 h, max: 5 h}}, cost: 320}
    elements: [gearbox, clutch, brakes, battery, lamps]
  box truck:
    vehicles: 4
    runs: {days: mon-fri, hours: "05:00-15:00"}
    distance_per_day: 160 mi
    starting_age: {uniform: {min: 1 year, max: 6 years}}
    road_call: {time: 4 h, cost: 550}
    elements: [brakes, battery, lamps, tail lift]

elements:
  gearbox:
    life: {weibull: {shape: 2.4, mean: 150000 mi}}
    effect: road_call
    failure_cost: 250
    new: {price: 3400, time: 7 h, stock: 1, lead_time: 6 days}
    refurbished: {price: 1900, time: 7 h, life_factor: 0.7, stock: 1, lead_time: 4 days}
    repair: {price: 950, time: {lognormal: {mean: 9 h, sd: 4 h}}, restoration: 0.2}
    on_failure: new
  clutch:
    life: {weibull: {shape: 3.2, mean: 80000 mi}}
    effect: road_call
    warning: {uniform: {min: 3000 mi, max: 15000 mi}}
    new: {price: 380, time: 5 h}
  brakes:
    count: 2
    life: {weibull: {shape: 4, mean: 32000 mi}}
    warning: 10000 mi
    failure_cost: 450               # ruined discs
    new: {price: 90, time: 1 h}
  battery:
    life: {gamma: {shape: 9, mean: 4 years}}
    new: {price: 140, time: 30 min}
  lamps:
    count: 4
    life: {exponential: {mean: 5000 h}}
    effect: deferred
    new: {price: 8, time: 10 min}
  tail lift:
    life: {weibull: {shape: 1.8, mean: 14 months}}
    repair: {price: 220, time: 3 h, restoration: 0.6}
    on_failure: repair

services:
  service:
    every: [9000 mi, 1 year]
    time: 1.5 h
    price: 70
    early: 10%
    inspects: {brakes: 95%, clutch: 70%}
    rejuvenates: {tail lift: 0.5}

workshop: {bays: 1, open: {days: mon-fri, hours: "08:00-20:00"}}

costs: {labour_per_hour: 48, shortfall_per_hour: 45}

strategies:
  refurbished: {elements.gearbox.on_failure: refurbished}
  repair once then refurbished:
    elements.gearbox.on_failure: [{do: repair, max_repairs: 1}, refurbished]
  always repair: {elements.gearbox.on_failure: repair}
  no servicing: {services.service.every: never}
