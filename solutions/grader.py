"""Not part of the answer: lets `import grader` in this folder find the package in the folder above."""

import importlib
import os
import sys

sys.path.insert(0, os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
del sys.modules["grader"]
importlib.import_module("grader")
sys.path.pop(0)
