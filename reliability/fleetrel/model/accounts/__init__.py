"""What is counted: the counters, their place in a row of figures, and the names of costs and events."""
