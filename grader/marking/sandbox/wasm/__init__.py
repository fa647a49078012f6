"""The level `wasm`: the runner inside CPython compiled to WebAssembly, which needs no help from the kernel.

build.py compiles guest.py and the runner, once. Each child is then host.py, which runs what was built.
"""

FOLDER = "/0/submission"  # what the code sees its scratch folder as
