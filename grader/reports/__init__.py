"""What people read after marking: feedback, the grade sheet and the class page."""
