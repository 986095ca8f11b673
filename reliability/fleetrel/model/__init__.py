"""The fleet, as SimPy processes and the rules that they call. Start reading at `life_cycle`.

Each folder imports only those before it: `accounts` declares what is counted, `plan` is a scenario reduced to plain
numbers, `state` is what changes during a replication, `rules` change it, and `setup` makes a plan and its first state.
"""
