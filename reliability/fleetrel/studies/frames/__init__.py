"""A run's tidy frames. Each row is one estimate: its keys, then mean, se, low and high."""
