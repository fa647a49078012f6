"""The labs, one to a folder, and the packages that they share. docs/labs.md says how a lab is made."""

import os

from grader.student.lab.importing import mount

mount(os.path.dirname(os.path.abspath(__file__)))
