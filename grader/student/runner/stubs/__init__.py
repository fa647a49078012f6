"""Modules that student code imports in the child, in place of the real ones."""
