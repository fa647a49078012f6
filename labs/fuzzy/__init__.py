"""Fuzzy Q-learning against fuzzy ghosts, after Rossini, Quadri and Borghese, "Clever Pac-man"."""
