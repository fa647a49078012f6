"""What the search for slips needs to know of Pac-Man."""
