"""From the figures of replications to estimates with intervals."""
