"""What ships in a kit. The marker builds on it too. Standard library only, Python 3.9 or later."""
