"""Set up this checkout in .venv, if that is not done yet, and run something in it.

python run.py test [PYTEST OPTIONS]          the quick tests
python run.py test --all [PYTEST OPTIONS]    all of them
python run.py example                        or any other pacgrade command
"""

import hashlib
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
TESTS = "tests"  # in the stamp, once all that they need is installed


def set_up(for_tests: bool) -> None:
    """Install pacgrade at the pinned versions. What only the tests need waits until they are run."""
    inputs = [(ROOT / name).read_bytes() for name in ("requirements.lock", "pyproject.toml")]
    wanted = hashlib.sha256(b"".join([*inputs, bytes(ROOT), sys.version.encode()])).hexdigest()
    stamp = VENV / "installed.txt"
    installed = stamp.read_text().split() if stamp.exists() else []
    if wanted in installed and (TESTS in installed or not for_tests):
        return
    print(f"Setting up .venv{' for the tests' if for_tests else ''}; this is done once.", file=sys.stderr)
    if wanted not in installed:
        venv.create(VENV, with_pip=True, clear=stamp.exists())
    install = [str(PROGRAMS / "python"), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    pins = ["--requirement" if for_tests else "--constraint", "requirements.lock"]
    subprocess.run([*install, *pins, "--editable", "."], cwd=ROOT, check=True)
    stamp.write_text(f"{wanted} {TESTS}" if for_tests else wanted)


def main(arguments: list[str]) -> int:
    if not arguments:
        sys.exit(__doc__)
    if sys.version_info < (3, 11):
        sys.exit("The marker needs Python 3.11 or later. The starters run on 3.9 with nothing installed.")
    try:
        set_up(for_tests=arguments[0] == "test")
    except subprocess.CalledProcessError:
        sys.exit("Setting up .venv failed; the cause is above.")
    except KeyboardInterrupt:
        return 130
    if arguments[0] == "test":
        options = [each for each in arguments[1:] if each != "--all"]
        selection = [] if "--all" in arguments else ["-m", "not slow"]
        return subprocess.call([str(PROGRAMS / "pytest"), "-n", "auto", *selection, *options], cwd=ROOT)
    signal.signal(signal.SIGINT, lambda *_: None)  # pacgrade gets Ctrl-C too, and needs time to end well
    started_as = f"{'py' if os.name == 'nt' else 'python3'} {sys.argv[0]}"
    environment = {**os.environ, "PACGRADE_COMMAND": started_as}  # for the commands that it suggests
    return subprocess.call([str(PROGRAMS / "pacgrade"), *arguments], env=environment)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
