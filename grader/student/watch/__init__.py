"""Replay a transcript or a scene, in the terminal or as a page. It knows no rule of any game."""
