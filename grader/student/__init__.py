"""What students run at home. Standard library only, Python 3.9 or later; nothing here plays a game."""
