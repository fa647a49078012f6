"""What ships in a kit. The marker builds on it too. Standard library only, Python 3.9 or later."""

# A recorded search is many small objects. With Python's usual 700, collecting garbage took 40% of the time.
OBJECTS_BETWEEN_COLLECTIONS = 100_000
