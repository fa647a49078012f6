"""A tiny lab, to copy from: docs/labs.md goes through it."""
