"""Running JavaScript against real npm packages, which are installed once into the cache."""

import json
import os
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

from dragoman.model.digests import digest
from tests.support.programs import CACHE, program


def run_node(script, packages, given):
    """Runs an ES module with `given` as JSON on stdin, and gives the JSON that it prints."""
    command = [program("node"), "--input-type=module", "--eval", script]
    return json.loads(_run(command, installed(packages), json.dumps(given)))


def installed(packages):
    folder = CACHE / "npm" / digest(*packages)
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            fresh = Path(scratch) / "packages"
            fresh.mkdir()
            quiet = ["--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier"]
            npm = program("node").with_name("npm")
            _run([npm, "install", "--prefix", fresh, *quiet, *packages], fresh)
            # Another test process may have been quicker.
            with suppress(OSError):
                fresh.rename(folder)
    return folder


def _run(command, folder, stdin=""):
    env = os.environ | {"PATH": f"{program('node').parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(command, cwd=folder, env=env, input=stdin, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout
