"""The program that runs inside the child process, beside the student's code.

It imports nothing from `grader`, knows no answer and makes no judgement: the parent treats all that it
sends as the student's own words.
"""
