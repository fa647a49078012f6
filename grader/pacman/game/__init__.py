"""The game as the marker knows it: its rules, made-up boards and editions."""
