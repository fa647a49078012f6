"""Lab 2: Pac-Man who cannot see round corners, after Maximiano (2019)."""
