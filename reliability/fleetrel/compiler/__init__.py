"""Compiles a model written with `fleetrel.kernel`, and runs it. It knows nothing of what is modelled.

`subset` and `arithmetic` say what a rule may do, and refuse the rest. `resumable` turns each process into plain
functions, `bridge` teaches Numba the model's records, and `frontend` has Numba translate it all to LLVM.
`builds` makes and keeps the machine code, which a `Machine` runs on an `image`.
"""
