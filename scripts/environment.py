"""The checkout's own Python environment, in `.venv`, made from the pinned versions when they change."""

import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
RUNTIME, DEVELOPMENT = "requirements.txt", "requirements-dev.txt"


def install(*pin_files):
    if sys.version_info < (3, 11):  # noqa: UP036 - any Python can start this script
        sys.exit("Small Hours needs Python 3.11 or later, and this is " + sys.version.split()[0] + ".")
    stamps = {VENV / name: (ROOT / name).read_bytes() for name in pin_files}
    if PYTHON.exists() and all(stamp.exists() and stamp.read_bytes() == pins for stamp, pins in stamps.items()):
        return
    print(f"Installing libraries into {VENV}, once. This can take a minute.", file=sys.stderr, flush=True)
    pip = [PYTHON, "-m", "pip", "--disable-pip-version-check"]
    if not PYTHON.exists() or subprocess.run([*pip, "--version"], capture_output=True).returncode:
        try:
            venv.create(VENV, clear=not PYTHON.exists(), symlinks=os.name != "nt", with_pip=True)
        except (OSError, subprocess.CalledProcessError) as error:
            sys.exit(f"Cannot make a Python environment in {VENV}: {error}")
    requirements = [f"--requirement={ROOT / name}" for name in pin_files]
    if subprocess.call([*pip, "install", "--quiet", "--no-deps", *requirements]):
        sys.exit("The libraries could not be installed; pip says why above.")
    for stamp, pins in stamps.items():
        stamp.write_bytes(pins)


def become(module, *arguments):
    """Hand this process over to a module of the checkout, so that signals reach it."""
    os.environ["PYTHONPATH"] = str(ROOT)
    command = [str(PYTHON), "-P", "-m", module, *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)
    # Windows has no exec. There Ctrl+C reaches both processes, and this one waits for the other.
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call(command))
