"""The fleet, as SimPy processes and the rules that they call. Start reading at `life_cycle`.

`plan` is a scenario reduced to plain numbers, and `state` is what changes during a replication.
"""
