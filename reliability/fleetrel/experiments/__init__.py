"""Replications, and what is made of them: estimates, comparisons and searches, as pandas frames."""
