"""The studies that users call: run, trace, compare, sweep, optimize and sensitivity."""
