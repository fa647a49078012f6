"""Find submissions that have code in common. Source is only read, never run, and no mark is touched."""
