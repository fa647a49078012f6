"""Lab 1: Monte Carlo tree search in two-player snake."""
