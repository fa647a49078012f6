"""What only the marker has: the hidden cases, the real opponents and the known mistakes."""
