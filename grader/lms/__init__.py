"""Learning platforms: read their downloads and class lists, and write what they take back."""
