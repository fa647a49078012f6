"""The part of Pac-Man that ships in the kit: its notation, and the checks. Nothing here plays a game."""
