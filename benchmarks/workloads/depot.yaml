# A bus depot with used vehicles, stock and nested services. The figures are invented.
name: City bus depot
horizon: 5 years
currency: EUR
fleet:
  bus:
    vehicles: 60
    required: 57
    runs: {days: mon-sun, hours: "06:00-22:00"}
    distance_per_day: 220 km
    starting_age: {uniform: {min: 0 km, max: 600000 km}}
    road_call: {time: {triangular: {min: 1 h, mode: 2 h, max: 5 h}}, cost: 450}
conditions:
  town: {share: 70%}
  hills: {share: 30%, life_factor: 0.8, work_factor: 1.1, interval_factor: 0.9}
elements:
  engine:
    life: {weibull: {shape: 3.8, scale: 620000 km}}
    effect: road_call
    warning: {exponential: {mean: 20000 km}}
    new: {price: 32000, time: 30 h, lead_time: 5 weeks}
    refurbished: {price: 15000, time: 30 h, life_factor: 0.8, stock: 2, turnaround: 25 days, scrap: 10%}
    on_failure: refurbished
    replace_with: refurbished
  gearbox:
    life: {weibull: {shape: 2.4, scale: 420000 km}}
    effect: road_call
    new: {price: 11000, time: 12 h, stock: 1, lead_time: 3 weeks}
    refurbished: {price: 5200, time: 12 h, life_factor: 0.8, stock: 2, turnaround: 20 days, benches: 2}
    repair: {price: 900, time: {lognormal: {mean: 14 h, sd: 6 h}}, restoration: 0.3}
    on_failure:
      - {do: repair, max_repairs: 1, max_age: 200000 km}
      - {do: refurbished, if_in_stock: true}
      - new
  turbocharger:
    life: {weibull: {shape: 2.1, scale: 16000 h}}
    effect: road_call
    new: {price: 2100, time: 6 h, stock: 2, lead_time: 10 days}
  starter:
    life: {weibull: {shape: 2.6, scale: 190000 km}}
    effect: road_call
    new: {price: 520, time: 2 h}
    refurbished: {price: 260, time: 2 h, life_factor: 0.6}
    on_failure: {new: 40%, refurbished: 60%}
  alternator:
    life: {weibull: {shape: 3.1, scale: 210000 km}}
    effect: road_call
    new: {price: 640, time: 2 h, stock: 4, reorder_at: 1, lead_time: 6 days}
    replace_at: 150000 km
    opportunity_at: 130000 km
  battery:
    count: 2
    life: {normal: {mean: 36 months, sd: 8 months}}
    new: {price: 280, time: 30 min}
  brakes:
    count: 4
    life: {weibull: {shape: 4, mean: 80000 km}}
    warning: 14000 km
    failure_cost: 350
    new: {price: 190, time: 1.5 h}
  tyre:
    count: 6
    life: {weibull: {shape: 3.3, mean: 95000 km}}
    warning: {uniform: {min: 0 km, max: 25000 km}}
    effect: road_call
    new: {price: 430, time: 45 min, stock: 24, reorder_at: 12, lead_time: 5 days}
  air_spring:
    count: 6
    needed: 5
    life: {lognormal: {mean: 300000 km, sd: 120000 km}}
    new: {price: 160, time: 1.5 h}
  doors:
    count: 3
    life: {weibull: {shape: 1.3, scale: 4200 h}}
    new: {price: 1400, time: 5 h}
    repair: {price: 70, time: {lognormal: {mean: 2 h, sd: 1.5 h}}, restoration: 0.5}
    on_failure: {repair: 92%, new: 8%}
    modes:
      jams: {share: 40%}
      slow: {share: 60%, effect: deferred}
  cooling:
    life: {weibull: {shape: 1.6, scale: 70000 km}}
    effect: road_call
    repair: {price: 180, time: {lognormal: {mean: 4 h, sd: 3 h}}, restoration: 0.6}
    on_failure: repair
  electrics:
    life: {exponential: {mean: 18000 km}}
    repair: {price: 60, time: {lognormal: {median: 1.5 h, sigma: 0.9}}}
    on_failure: repair
  lamps:
    count: 8
    life: {exponential: {mean: 9000 h}}
    effect: deferred
    new: {price: 12, time: 10 min}
  belt:
    life: {weibull: {shape: 5, scale: 75000 km}}
    effect: road_call
    new: {price: 45, time: 40 min}
services:
  A: {every: [10000 km, 3 months], time: 3 h, price: 120, early: 10%, inspects: {brakes: 90%, tyre: 85%}}
  B: {every: 40000 km, includes: [A], time: 9 h, price: 650, early: 10%, replaces: [belt],
      inspects: {engine: 70%}, rejuvenates: {cooling: 0.3, doors: 0.2}}
  seasonal: {every: 6 months, time: 2 h, price: 90, early: 15%}
workshop: {bays: 2, open: {days: mon-sun, hours: "06:00-02:00"}}
costs: {labour_per_hour: 55, shortfall_per_hour: 120, bay_per_year: 20000, holding_per_year: 20%, discount_rate: 5%}
strategies:
  alternators run to failure: {elements.alternator.replace_at: null, elements.alternator.opportunity_at: null}
  new starters only: {elements.starter.on_failure: new}
  longer A interval: {services.A.every: [13000 km, 4 months]}
  third bay: {workshop.bays: 3}
