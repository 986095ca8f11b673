"""A run's state, and the rules that change it. Each rule is one small function, shared by both engines.

`plan` is a scenario reduced to plain numbers, and `state` is what changes during a replication. The rules
know nothing of who calls them: an engine keeps the clock and calls each rule when its time comes.
"""
