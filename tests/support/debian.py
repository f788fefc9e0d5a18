"""Programs that conda-forge lacks. `python -m tests.support.debian` installs the missing ones."""

import fcntl
import os
import shutil
import subprocess
from functools import cache
from pathlib import Path

from tests.support.programs import CACHE

# By program, its Debian package. A library, or a program outside PATH, has its whole path.
PACKAGES = {
    "aapt2": "aapt",
    "plparse": "gnustep-base-runtime",
    "/usr/lib/qt6/bin/lrelease": "qt6-l10n-tools",
    "php": "php-cli",
    "/usr/share/php/Illuminate/Translation/autoload.php": "php-illuminate-translation",
    "/usr/share/php/Symfony/Contracts/Translation/autoload.php": (
        "php-symfony-translation-contracts"
    ),
    "plget": "gnustep-base-runtime",
}


@cache
def debian_program(name: str) -> Path:
    """Mark a test that calls this as slow."""
    install([name])
    return Path(shutil.which(name) or name)


def install(names):
    CACHE.mkdir(parents=True, exist_ok=True)
    # apt refuses to run twice at once.
    with (CACHE / "apt.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if _missing(names) and shutil.which("apt-get") and os.geteuid() == 0:
            _apt("update")
            _apt("install", "--yes", "--no-install-recommends", *_missing(names))
    assert not _missing(names), f"Install these Debian packages: {' '.join(_missing(names))}"


def _missing(names):
    return sorted({PACKAGES[name] for name in names if not _is_installed(name)})


def _is_installed(name):
    return Path(name).exists() if name.startswith("/") else shutil.which(name) is not None


def _apt(*arguments):
    env = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
    subprocess.run(["apt-get", "-qq", *arguments], env=env, stdout=subprocess.DEVNULL, check=False)


if __name__ == "__main__":
    install(PACKAGES)
