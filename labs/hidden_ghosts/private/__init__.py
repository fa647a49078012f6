"""For the marker and the benchmark only: none of this is in the kit."""
