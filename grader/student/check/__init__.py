"""`python -m grader check` and `pack`: the public part of the marking, run at home."""
