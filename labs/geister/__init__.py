"""Lab 4: reading hidden pieces in Geister."""
