"""What a model is written with: rules, records, and processes that wait. It knows nothing of fleets.

Everything here runs on SimPy as it stands. `fleetrel.compiler` turns the same model into machine code.
"""
