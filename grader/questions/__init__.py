"""Make a short interview for each student from their own code. Each answer comes from running it."""
