"""Lab 4: the paper's experiment, the acceptance lines, and the marking across secrets."""
