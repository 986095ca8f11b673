# yaml-language-server: $schema=schema.json
# Do 60 buses make a 55-bus peak every weekday, and what is the cheapest way to do better?
# The figures are invented.
name: City bus depot
start: 2027-01-01
horizon: 5 years
currency: EUR

fleet:
  bus:
    vehicles: 60
    required:                       # an all-day service, and two peaks on weekdays
      - {days: mon-sun, hours: "05:30-22:30", vehicles: 32}
      - {days: mon-fri, hours: ["06:30-09:00", "15:30-18:30"], vehicles: 55}
    distance_per_year: 62000 km
    starting_age: {uniform: {min: 0 km, max: 700000 km}}
    road_call: {time: {triangular: {min: 1 h, mode: 1.5 h, max: 4 h}}, cost: 500}
    cost_per_year: 18000            # depreciation and insurance, so that a spare bus isn't free

conditions:
  level routes: {share: 75%}
  hill routes: {share: 25%, life_factor: 0.85, interval_factor: 0.9}

seasons:
  winter: {months: dec-feb, wear: {batteries: 1.8, doors: 1.3}}
  summer: {months: jun-aug, wear: {cooling: 1.6}}

elements:
  engine:                           # worn engines go to a rebuilder, and come back to the shelf
    life: {weibull: {shape: 3.5, scale: 560000 km}}
    effect: road_call
    warning: {exponential: {mean: 25000 km}}
    new: {price: 34000, labour: 50 h, crew: 2, lead_time: 6 weeks}
    refurbished: {price: 16000, labour: 50 h, crew: 2, life_factor: 0.8, stock: 1, turnaround: 30 days, scrap: 10%}
    on_failure: refurbished
    replace_with: refurbished
  gearbox:                          # a young one gets one repair; else an exchange unit, if there is one
    life: {weibull: {shape: 2.5, scale: 450000 km}}
    effect: road_call
    new: {price: 12000, labour: 18 h, crew: 2, stock: 1, lead_time: 3 weeks}
    refurbished: {price: 5500, labour: 18 h, crew: 2, life_factor: 0.8, stock: 2, turnaround: 18 days}
    repair: {price: 1000, time: {lognormal: {mean: 12 h, sd: 5 h}}, restoration: 0.3}
    on_failure:
      - {do: repair, max_repairs: 1, max_age: 200000 km}
      - {do: refurbished, if_in_stock: true}
      - new
  alternator:
    life: {weibull: {shape: 3.2, scale: 200000 km}}
    effect: road_call
    new: {price: 550, time: 1.5 h, stock: 3, lead_time: 5 days}
  drive belt:                       # replaced at every major service
    life: {weibull: {shape: 5, scale: 80000 km}}
    effect: road_call
    new: {price: 50, time: 30 min}
  brakes:                           # inspections find most before they stop the bus
    count: 4
    life: {weibull: {shape: 4, mean: 75000 km}}
    warning: 15000 km
    failure_cost: 900
    new: {price: 200, time: 2 h}
  tyres:
    count: 6
    life: {weibull: {shape: 3.5, mean: 100000 km}}
    warning: {uniform: {min: 5000 km, max: 25000 km}}
    effect: road_call
    new: {price: 420, time: 40 min, stock: 24, reorder_at: 12, lead_time: 4 days}
  air springs:                      # it can run on with one gone
    count: 6
    needed: 5
    life: {lognormal: {mean: 320000 km, sd: 130000 km}}
    new: {price: 170, time: 1.5 h}
  doors:
    count: 3
    life: {weibull: {shape: 1.5, scale: 5000 h}}
    new: {price: 1500, time: 5 h}
    repair: {price: 80, time: {lognormal: {mean: 2 h, sd: 1.5 h}}, restoration: 0.5}
    on_failure: {repair: 93%, new: 7%}
    modes:
      jams: {share: 35%}
      sluggish: {share: 65%, effect: deferred}
  cooling:
    life: {weibull: {shape: 2, scale: 90000 km}}
    effect: road_call
    repair: {price: 200, time: {lognormal: {mean: 4 h, sd: 3 h}}, restoration: 0.5}
    on_failure: repair
  electrics:
    life: {exponential: {mean: 20000 km}}
    repair: {price: 70, time: {lognormal: {median: 3 h, sigma: 0.8}}}
    on_failure: repair
  batteries:
    life: {normal: {mean: 40 months, sd: 9 months}}
    new: {price: 560, time: 45 min}

services:
  minor:
    every: [12000 km, 3 months]
    time: 4 h
    price: 90
    early: 10%
    inspects: {brakes: 90%, tyres: 85%}
  major:
    every: 48000 km
    includes: [minor]
    labour: 14 h
    crew: 2
    price: 450
    early: 10%
    replaces: [drive belt]
    inspects: {engine: 70%}
    rejuvenates: {cooling: 0.6, doors: 0.3}

workshops:
  depot:
    bays: 2
    shifts:
      - {days: mon-fri, hours: "07:00-15:00", mechanics: 2}
      - {days: mon-fri, hours: "15:00-23:00", mechanics: 1, labour_per_hour: 60}
      - {days: sat, hours: "07:00-15:00", mechanics: 0, labour_per_hour: 70}      # not worked today
    overtime: {at_most: 2 h, pay: 1.5}
    overflow: {to: dealer, after: 2 days}
  dealer: {open: {days: mon-fri, hours: "08:00-17:00"}, labour_per_hour: 130, transfer: 2 h}

costs: {labour_per_hour: 55, shortfall_per_hour: 300, bay_per_year: 22000, discount_rate: 5%}

strategies:
  second exchange engine: {elements.engine.refurbished.stock: 2}
  third bay: {workshops.depot.bays: 3}
  Saturday shift: {workshops.depot.shifts.2.mechanics: 1}
  one more bus: {fleet.bus.vehicles: 61}
  no minor services: {services.minor.every: never}
