"""A scenario set against the real fleet: did it foresee the records, and what does it foresee for the next months?"""
