# yaml-language-server: $schema=schema.json
# The textbook case of age replacement. A planned change costs 1, and a failure 5 in all. When to replace?
# Theory says at 493 h, for 0.003462 an hour in the long run:
#   fleetrel optimize scenarios/one-pump.yaml --vary "elements.pump.replace_at=100 h..2000 h" --minimize cost_per_hour
name: One pump
horizon: 50000 h
warm_up: 10000 h                    # so that the answer is the long run's, and not a new pump's

fleet:
  truck: {vehicles: 1}

elements:
  pump:
    life: {weibull: {shape: 2.5, scale: 1000 h}}
    failure_cost: 4
    new: {price: 1}

strategies:
  replace at 200 h: {elements.pump.replace_at: 200 h}
  replace at 500 h: {elements.pump.replace_at: 500 h}
  replace at 1000 h: {elements.pump.replace_at: 1000 h}
