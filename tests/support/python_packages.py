"""Python programs whose dependencies must not mix with ours, installed once into the cache."""

import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from dragoman.model.digests import digest
from tests.support.programs import CACHE


def installed(packages):
    """The folder to put on PYTHONPATH."""
    folder = CACHE / "python" / digest(sys.version, *packages)
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            fresh = Path(scratch) / "packages"
            pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-compile"]
            done = subprocess.run([*pip, "--target", fresh, *packages], capture_output=True)
            assert done.returncode == 0, done.stderr
            # Another test process may have been quicker.
            with suppress(OSError):
                fresh.rename(folder)
    return folder
