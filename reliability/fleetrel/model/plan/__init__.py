"""A scenario reduced to what the rules need. Nothing here changes during a run.

Time is in hours. A vehicle has two clocks: `use`, its running hours, and `time`, the calendar. Distances
are turned into use at the speed of the vehicle's type.
"""
