"""Read a student's search from inside, and hold each of its steps against the rules.

`auditor.py` is the place to start. It has the search's calls recorded on small boards (`calls.py`), learns
how the student writes down a position (`notation.py`) and builds (`building.py`) their tree (`tree.py`).
Then `steps.py`, `depth.py` and `values.py` look for the faults that `faults.py` lists, and `lines.py` finds
their lines. `pruning.py` judges what a minimax search skips.
"""
