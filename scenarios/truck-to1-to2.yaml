# yaml-language-server: $schema=schema.json
# One truck under ТО-1 and ТО-2 servicing, in one of two operating categories. Category III multiplies service
# intervals and lives by 0.8, and labour by 1.2. Are the set intervals right, or would longer ones pay?
# And does the major overhaul (капитальный ремонт) pay for itself before the truck is written off?
# Apart from those factors, the figures are invented.
name: Грузовик, ТО-1 и ТО-2
horizon: 12 years
currency: RUB

fleet:
  грузовик:
    runs: {days: mon-fri, hours: "08:00-18:00"}
    distance_per_day: 240 km
    road_call: {time: {triangular: {min: 2 h, mode: 4 h, max: 10 h}}, cost: 25000}
    price: 5500000
    resale: {loses_per_year: 20%}
    retire_at: 540000 km            # списание: 1.8 times the distance to the major overhaul
    delivery: 1 month               # of a successor, after an early write-off
    wear_per_year: 5%

conditions:
  категория I: {share: 50%}
  категория III: {share: 50%, life_factor: 0.8, interval_factor: 0.8, work_factor: 1.2}

elements:
  двигатель:                        # engine; an overhauled one lasts 80% as long
    life: {weibull: {shape: 5, mean: 430000 km}}
    effect: road_call
    failure_cost: 300000            # a seized engine ruins its block
    refurbished: {price: 420000, time: 20 h, life_factor: 0.8, lead_time: 3 weeks}
    on_failure: [{do: refurbished, max_vehicle_age: 500000 km}, retire]       # too old for an engine: written off
  сцепление:                        # clutch
    life: {weibull: {shape: 3, mean: 90000 km}}
    effect: road_call
    warning: 14000 km
    new: {price: 35000, time: 6 h}
  тормоза:                          # brakes
    count: 3
    life: {weibull: {shape: 3.5, mean: 40000 km}}
    effect: road_call
    failure_cost: 20000
    warning: {uniform: {min: 2000 km, max: 8000 km}}
    new: {price: 7000, time: 2 h}
  подвеска:                         # suspension; greasing and tightening hold its wear back
    life: {weibull: {shape: 2.4, mean: 30000 km}}
    repair: {price: 9000, time: {lognormal: {mean: 5 h, sd: 3 h}}, restoration: 0.5}
    on_failure: repair
  система питания:                  # fuel system
    life: {weibull: {shape: 2.2, mean: 35000 km}}
    effect: road_call
    repair: {price: 8000, time: {lognormal: {mean: 3 h, sd: 2 h}}, restoration: 0.5}
    on_failure: repair

services:
  ТО-1: {every: 4000 km, time: 2.5 h, price: 2000, early: 10%, inspects: {тормоза: 90%}, rejuvenates: {подвеска: 0.25}}
  ТО-2:
    every: 16000 km
    includes: [ТО-1]
    time: 9 h
    price: 9000
    early: 10%
    inspects: {сцепление: 85%}
    rejuvenates: {подвеска: 0.5, система питания: 0.7}
  капитальный ремонт:               # the major overhaul, once in its life
    at: 300000 km
    includes: [ТО-2]
    time: 2 days
    price: 60000
    replaces: [двигатель, сцепление]
    rejuvenates: {подвеска: 1, система питания: 1}

workshop: {open: {days: mon-fri, hours: "08:00-22:00"}}

costs: {labour_per_hour: 1200, downtime_per_hour: 3000}

strategies:
  twice as often: {services.ТО-1.every: 2000 km, services.ТО-2.every: 8000 km}
  half as long again: {services.ТО-1.every: 6000 km, services.ТО-2.every: 24000 km}
  three times as long: {services.ТО-1.every: 12000 km, services.ТО-2.every: 48000 km}
  without the overhaul: {services.капитальный ремонт: null}
  no servicing: {services.ТО-1.every: never, services.ТО-2.every: never}
