"""From a fleet's jobs to its elements: their lives or rates, their prices and times, and today's policy."""
