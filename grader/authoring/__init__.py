"""Tools for the author of the course: they remake the files that are derived from others."""
