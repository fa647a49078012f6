"""What only the marker may hold, because it is built on the model answer."""
