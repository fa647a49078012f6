"""What a results folder remembers between commands."""
