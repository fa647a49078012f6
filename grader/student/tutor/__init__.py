"""Pac-Man's tools for home: `python pN.py`, `show`, `tree` and `watch`. No verdict depends on them."""
