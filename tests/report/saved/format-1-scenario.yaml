name: Saved at format 1
horizon: 2000 h
timeline_step: 1000 h
fleet:
  truck: {vehicles: 2}
workshop: {bays: 1}
elements:
  pump:
    life:
      weibull: {shape: 2.5, scale: 1000 h}
    failure_cost: 4
    new: {price: 1, time: 5 h, stock: 1}
strategies:
  early: {elements.pump.replace_at: 500 h}
