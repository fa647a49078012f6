"""Run a student's code on one problem, and reach a verdict. `problem.py` has the steps in order."""
