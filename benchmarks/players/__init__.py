"""How well and how fast the model answer plays. See docs/players.md."""
