"""What `python p1.py` and the other starters run, in the student's own process."""
