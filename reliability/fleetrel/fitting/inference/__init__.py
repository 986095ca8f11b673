"""From lives to a law: likelihoods, their peaks and intervals, and the choice among laws."""
