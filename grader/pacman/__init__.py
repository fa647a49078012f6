"""The Pac-Man assignment: its rules, hidden cases, exact solver and checks."""
