"""From verdicts to marks: weights, lateness and the decisions of the staff."""
