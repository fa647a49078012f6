"""How well and how fast the model answer and the fast search play. See docs/evidence.md."""
