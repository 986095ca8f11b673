# yaml-language-server: $schema=schema.json
# How do 36 diesel and hybrid buses become electric ones under a yearly cap, and which go first?
# The buses and the figures are invented.
name: Bus renewal
start: 2027-01-01
horizon: 12 years
currency: USD

fleet:
  diesel:
    roster: &register               # the asset register, as it was exported
      file: bus-renewal.csv
      columns:
        vehicle: EquipID
        type: Propulsion
        in service: InServiceDate
        odometer (mi): LTD Miles
        engine fitted at (mi): Engine Replaced At
        condition: Routes
        retire on: Planned Disposal
    required:
      - {days: mon-sun, hours: "06:00-21:00", vehicles: 18}
      - {days: mon-fri, hours: "06:00-18:00", vehicles: 32}
    distance_per_year: 36000 mi
    elements: [engine, transmission, brakes, body, other repairs]
    running_cost: {fuel: 0.92 per mi}
    road_call: {time: 2 h, cost: 600}
    price: 620000
    resale: {loses_per_year: 22%}
    retire_at: 14 years
    successor: {type: electric, from: 2029-01-01}     # when the chargers are ready
  hybrid:
    roster: *register
    duties_of: diesel
    elements: [engine, hybrid drive, brakes, body, other repairs]
    running_cost: {fuel: 0.74 per mi}
    road_call: {time: 2 h, cost: 600}
    price: 860000
    resale: {loses_per_year: 22%}
    retire_at: 14 years
    successor: {type: electric, from: 2029-01-01}
  electric:
    vehicles: 0
    duties_of: diesel
    elements: [battery, traction motor, brakes, body, other repairs]
    running_cost: {electricity: 0.27 per mi}
    road_call: {time: 2 h, cost: 900}
    price: 980000
    resale: {loses_per_year: 22%}
    retire_at: 15 years

purchases: {at_most: 4000000}       # a year, which buys four electric buses

conditions:
  level: {share: 75%}
  hills: {share: 25%, life_factor: 0.8}

elements:
  engine:
    life: {weibull: {shape: 3.5, scale: 430000 mi}}
    effect: road_call
    new: {price: 48000, time: 60 h, lead_time: 2 weeks}
  transmission:
    life: {weibull: {shape: 2.8, scale: 330000 mi}}
    effect: road_call
    new: {price: 17000, time: 24 h}
  hybrid drive:
    life: {weibull: {shape: 3, scale: 380000 mi}}
    effect: road_call
    new: {price: 55000, time: 30 h, lead_time: 3 weeks}
  battery:
    life: {weibull: {shape: 6, scale: 13 years}}
    new: {price: 130000, time: 24 h, lead_time: 4 weeks}
  traction motor:
    life: {weibull: {shape: 1.8, scale: 900000 mi}}
    effect: road_call
    new: {price: 30000, time: 20 h, lead_time: 3 weeks}
  brakes:
    life: {weibull: {shape: 4, mean: 60000 mi}}
    new: {price: 1800, time: 8 h}
  body:                             # corrosion: repairs come ever more often
    life: {weibull: {shape: 3.5, scale: 5.5 years}}
    repair: {price: {lognormal: {mean: 5000, sd: 3000}}, time: 30 h}
    on_failure: repair
  other repairs:
    life: {weibull: {shape: 1.3, scale: 16000 mi}}
    repair: {price: {lognormal: {mean: 600, sd: 700}}, time: {lognormal: {mean: 6 h, sd: 5 h}}}
    on_failure: repair

systems:
  driveline: {of: [engine, transmission, hybrid drive, battery, traction motor]}
  chassis and body: {of: [brakes, body]}

services:
  inspection: {every: 6000 mi, time: 5 h, price: 260, early: 10%}

workshop: {bays: 3, open: {days: mon-sat, hours: "06:00-22:00"}}

costs: {labour_per_hour: 75, shortfall_per_hour: 250, discount_rate: 4%}

strategies:
  cap of 3 million: {purchases.at_most: 3000000}
  cap of 6 million: {purchases.at_most: 6000000}
  electric from 2027: {fleet.diesel.successor.from: 2027-01-01, fleet.hybrid.successor.from: 2027-01-01}
  stay with diesel: {fleet.diesel.successor: null, fleet.hybrid.successor: diesel}
