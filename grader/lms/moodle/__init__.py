"""Moodle: "Download all submissions" and the grading worksheet in, the worksheet and feedback zip out."""
