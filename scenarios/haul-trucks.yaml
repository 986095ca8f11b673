# yaml-language-server: $schema=schema.json
# A mine runs round the clock, and a missing truck costs far more than any part.
# At how many engine hours should an engine come out? And is a third exchange engine worth holding?
# The figures are invented.
name: Mining haul trucks
horizon: 6 years
currency: USD

fleet:
  truck:
    vehicles: 14
    required: 13
    runs: always                    # so lives are on the hour meter
    starting_age: {uniform: {min: 2000 h, max: 45000 h}}
    road_call: {time: {lognormal: {mean: 8 h, sd: 4 h}}, cost: 6000}

elements:
  engine:
    life: {weibull: {shape: 3, scale: 21000 h}}
    effect: road_call
    failure_cost: 260000            # a failed engine is mostly a ruined one
    warning: {exponential: {mean: 400 h}}
    new: {price: 700000, time: 70 h, lead_time: 4 months}
    refurbished: {price: 280000, time: 70 h, life_factor: 0.9, stock: 2, turnaround: 6 weeks, benches: 2, scrap: 5%}
    on_failure: refurbished
    replace_with: refurbished
    replace_at: 12000 h
  final drive:
    count: 2
    life: {weibull: {shape: 2.6, scale: 24000 h}}
    effect: road_call
    failure_cost: 40000
    warning: {exponential: {mean: 900 h}}
    new: {price: 110000, time: 24 h, stock: 2, lead_time: 5 weeks}
  hydraulics:
    life: {weibull: {shape: 1.7, scale: 1500 h}}
    repair: {price: 2500, time: {lognormal: {mean: 7 h, sd: 5 h}}, restoration: 0.4}
    on_failure: repair
  tyre:
    count: 6
    life: {first_of: [{exponential: {mean: 25000 h}}, {weibull: {shape: 6, scale: 6500 h}}]}   # cuts, then wear
    effect: road_call
    warning: 600 h
    new: {price: 30000, time: 4 h, stock: 10, lead_time: 2 weeks}

services:
  500 hour:                         # with an oil sample, which shows many a failing engine or drive
    every: 500 h
    time: 6 h
    price: 2200
    early: 10%
    inspects: {engine: 60%, final drive: 70%, tyre: 90%}
    rejuvenates: {hydraulics: 0.35}

workshop: {bays: 2}

costs: {labour_per_hour: 260, shortfall_per_hour: 1500, bay_per_year: 150000, holding_per_year: 15%, discount_rate: 8%}

strategies:
  engines at 18000 h: {elements.engine.replace_at: 18000 h}
  engines run to failure: {elements.engine.replace_at: null}
  third exchange engine: {elements.engine.refurbished.stock: 3}
  no servicing: {services.500 hour.every: never}
