"""Programs from conda-forge, fetched once into the cache."""

import shutil
from pathlib import Path

from dragoman.model.failures import ConfigError
from worker.embedded.locks import locked

# Conda writes a program's folder into the program, where there is room for 255 bytes.
LONGEST_CACHE_PATH = 220
_COMPLETE = ".complete"


async def fetch_package(cache: Path, package: str) -> Path:
    """The folder with the programs of a package such as `postgresql=18`."""
    prefix = _prefix(cache, package)
    if not is_fetched(cache, package):
        if len(bytes(cache)) > LONGEST_CACHE_PATH:
            raise ConfigError(f"set DRAGOMAN_CACHE to a path of at most {LONGEST_CACHE_PATH} bytes")
        prefix.parent.mkdir(parents=True, exist_ok=True)
        async with locked(prefix.with_name(f"{prefix.name}.lock")):
            if not is_fetched(cache, package):
                from worker.embedded.downloads import install_package

                shutil.rmtree(prefix, ignore_errors=True)
                await install_package(package, prefix, cache / "conda")
                (prefix / _COMPLETE).touch()
    return prefix / "bin"


def is_fetched(cache: Path, package: str) -> bool:
    return (_prefix(cache, package) / _COMPLETE).exists()


def _prefix(cache: Path, package: str) -> Path:
    return cache / "programs" / package.replace("=", "-")
