#!/usr/bin/env bash
# Gradescope runs this once, when it builds the image.
set -euo pipefail
cd "${AUTOGRADER:-/autograder}/source"
source options.sh
export DEBIAN_FRONTEND=noninteractive

install_python() {
  apt-get install --yes software-properties-common
  add-apt-repository --yes ppa:deadsnakes/ppa
  apt-get install --yes "$1"
}

find_python() {
  for python in python3 python3.13 python3.12 python3.11; do
    "$python" -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11) or sys.version_info[3] != "final")' \
      2>/dev/null && return
  done
  return 1
}

if ! find_python; then
  apt-get update
  apt-get install --yes python3-venv
fi
if ! find_python; then  # Ubuntu 22.04 has only 3.10, and a release candidate of 3.11
  install_python python3.12-venv
  find_python
fi
if [[ $course_python ]] && ! command -v "python$course_python" >/dev/null; then
  apt-get update
  install_python "python$course_python"
fi
if ! command -v bwrap >/dev/null; then
  { apt-get update && apt-get install --yes bubblewrap; } || echo "Going on without bubblewrap."
fi

"$python" -m venv venv
venv/bin/python -m pip install --quiet --disable-pip-version-check -r requirements.txt -c constraints.txt
# WebAssembly is built into the image, since the container that marks may allow less than this one.
venv/bin/python -c 'from grader.marking.sandbox.wasm.build import built; built()'
