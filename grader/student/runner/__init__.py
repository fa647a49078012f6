"""The program that runs inside the child process, beside the student's code.

It imports nothing from `grader`, knows no answer and makes no judgement: the parent treats all that it
sends as the student's own words.

A request is a line of JSON whose "do" is one of:
    find    import a problem's file, and say which of some functions it defines
    play    call the student's function on a case file, as core/link.py's `Call` describes
    probe   run a lab's glue on one case
    seat    have a lab's glue make a player, and keep it
    call    call a method of that player
The reply has an "outcome", and any "value" is in the form that plain.py describes.
"""
