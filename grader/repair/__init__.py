"""Find the small edit that mends a student's code, and prove it. Nothing here knows a game."""
