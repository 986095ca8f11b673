# A transit agency, which uses nearly every key. The figures are invented.
name: Transit agency
start: 2027-07-01
horizon: 5 years
currency: USD
fleet:
  standard:
    vehicles: 110
    required:
      - {days: mon-sun, hours: "05:00-23:00", vehicles: 50}
      - {days: mon-fri, hours: ["06:00-09:00", "15:00-19:00"], vehicles: 94}
    distance_per_year: 38000 mi
    starting_age: {uniform: {min: 0 mi, max: 440000 mi}}
    road_call: &recovery {time: {triangular: {min: 1 h, mode: 1.5 h, max: 4 h}}, cost: 450}
    price: 560000
    resale: {loses_per_year: 25%}
    retire_at: [12 years, 500000 mi]
    workshop: north
  articulated:
    vehicles: 45
    required:
      - {days: mon-sat, hours: "05:00-23:00", vehicles: 18}
      - {days: mon-fri, hours: ["06:00-09:00", "15:00-19:00"], vehicles: 38}
    distance_per_year: 33000 mi
    starting_age: {uniform: {min: 100000 mi, max: 380000 mi}}
    road_call: *recovery
    price: 820000
    resale: {loses_per_year: 25%}
    retire_at: [12 years, 500000 mi]
    workshop: south
seasons:
  winter: {months: dec-feb, wear: {starter: 1.8, air system: 1.5}}
  summer: {months: jun-aug, wear: {cooling: 1.6, air conditioning: 2.5}}
elements:
  engine:
    life: {weibull: {shape: 3, mean: 330000 mi}}
    effect: road_call
    warning: {exponential: {mean: 15000 mi}}
    damages: {transmission: 5%}
    new: {price: 55000, labour: 70 h, crew: 2, lead_time: 10 weeks, workshop: central}
    refurbished: {price: 28000, labour: 70 h, crew: 2, workshop: central, warranty: 1 year,
                  life_factor: [0.85, 0.75], max_rebuilds: 3, stock: 3, turnaround: 35 days}
    on_failure: refurbished
    replace_with: refurbished
  transmission:
    life: {weibull: {shape: 2.5, mean: 260000 mi}}
    effect: road_call
    new: {price: 19000, labour: 20 h, crew: 2, stock: 1, lead_time: 5 weeks}
    refurbished: {price: 9000, labour: 20 h, crew: 2, life_factor: 0.8, stock: 3, turnaround: 21 days, scrap: 20%}
    on_failure: refurbished
  starter:
    life: {weibull: {shape: 2.5, mean: 120000 mi}}
    effect: road_call
    new: {price: 650, time: 2 h, stock: 6, lead_time: 5 days}
  cooling:
    life: {weibull: {shape: 1.8, mean: 40000 mi}}
    effect: road_call
    repair: {price: {lognormal: {mean: 350, sd: 400}}, time: {lognormal: {mean: 5 h, sd: 4 h}}, restoration: 0.5}
    on_failure: repair
  air system:
    life: {exponential: {mean: 18000 mi}}
    repair: {price: 220, time: {lognormal: {mean: 4 h, sd: 3 h}}}
    on_failure: repair
    modes: {on the road: {share: 30%, effect: road_call}, written up: {share: 70%, effect: deferred}}
    defer_at_most: 3 days
    ground_after: 10 days
  brakes:
    count: 2
    life: {weibull: {shape: 5, mean: 55000 mi}}
    failure_cost: 1200
    new: {price: 900, labour: 8 h, crew: 2}
  air conditioning:
    life: {exponential: {mean: 22000 mi}}
    effect: deferred
    defer_at_most: 3 days
    repair: {price: 450, time: {lognormal: {mean: 5 h, sd: 4 h}}}
    on_failure: repair
  fire suppression:
    life: {exponential: {mean: 4 years}}
    effect: hidden
    cost_per_hour_failed: 0.6
    new: {price: 2200, time: 3 h}
  driver's defects:
    life: {exponential: {mean: 1800 mi}}
    effect: deferred
    defer_at_most: 7 days
    repair: {price: 90, time: {lognormal: {mean: 2 h, sd: 2 h}}}
    on_failure: repair
services:
  A: {every: 6000 mi, labour: 8 h, crew: 2, price: 260, early: 10%, inspects: {brakes: {above: 80%, error: 4%}}}
  C: {every: 48000 mi, includes: [A], labour: 28 h, crew: 3, price: 1900, early: 10%,
      inspects: {engine: 70%}, rejuvenates: {cooling: 0.6}}
  fire test: {dates: [1 Apr, 1 Oct], time: 1 h, inspects: {fire suppression: 95%}}
  mid-life: {at: 250000 mi, not_within: 3 years, labour: 300 h, crew: 3, price: 45000, workshop: central, replaces: [engine]}
workshops:
  north:
    bays: 6
    jobs_at_once: 2
    shifts:
      - {days: mon-fri, hours: "07:00-15:00", mechanics: 6}
      - {days: sun-thu, hours: "21:00-05:00", mechanics: 6, labour_per_hour: 68}
    overtime: {at_most: 2 h, pay: 1.5}
    overflow: {to: dealer, after: 4 days}
  south:
    bays: 3
    mechanics: 3
    open: {days: mon-fri, hours: "07:00-19:00"}
  central: {bays: 3, mechanics: 4, open: {days: mon-fri, hours: "07:00-15:00"}, transfer: 2 h}
  dealer: {open: {days: mon-fri, hours: "08:00-17:00"}, labour_per_hour: 150, transfer: 2 h}
costs: {labour_per_hour: 62, shortfall_per_hour: 160, bay_per_year: 30000, inflation: 3%, discount_rate: 6%}
strategies:
  another night mechanic: {workshops.north.shifts.1.mechanics: 7}
  another bay: {workshops.north.bays: 7}
  no mid-life overhaul: {services.mid-life: null}
  keep them 14 years: {fleet.standard.retire_at: 14 years, fleet.articulated.retire_at: 14 years}
