"""Record a game as a scene, and replay it in the terminal or as a page. It knows no game."""
