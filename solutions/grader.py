"""Not part of the answer: lets `import grader` in this folder find the package in the folder above."""

import importlib
import os
import sys

sys.path.insert(0, os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
sys.modules.pop("grader", None)
importlib.import_module("grader")
sys.path.pop(0)

if __name__ == "__main__":
    sys.exit(importlib.import_module("grader.__main__").main(sys.argv[1:]))
