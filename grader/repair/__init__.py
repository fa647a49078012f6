"""Find and prove small edits of a student's code, for any assignment.

Start at `Mender.find_slips`, in `proof.py`.

1. `expressions.py`, `statements.py` and `words.py` propose edits (`kinds.py`) of a file (`source.py`).
2. `ranking.py` puts first those on lines that crashed or ran in failing cases, by the weights in `odds.py`.
3. `search.py` runs them (`link.py`) on the assignment's practice cases.
4. `proof.py` has an edit that passes them marked afresh, and words it as a finding.
"""
