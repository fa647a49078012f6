"""Gradescope: an autograder zip that carries the marker, and its results in Gradescope's format."""
