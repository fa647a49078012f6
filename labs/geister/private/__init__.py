"""What only the marker and the instructor have. None of it is in the kit."""
