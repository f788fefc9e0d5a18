"""Keeps the memos of large files in DRAGOMAN_HOME, where no repository can write."""

import marshal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, cached_property
from pathlib import Path
from zlib import crc32

import dragoman
from dragoman.model.digests import digest
from dragoman.model.failures import ConfigError
from dragoman.model.memos import MOST_MEMOS, Memos, stored_in

_KEPT_SECONDS = 30 * 24 * 3600
_SEAL_BYTES = 24


@contextmanager
def keeping_memos(root: Path) -> Iterator[None]:
    """For a run in this working tree."""
    files = _MemoFiles(root)
    with stored_in(files):
        yield
    files.close()


class _MemoFiles:
    """A run goes on without a file that cannot be read or written."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._unwritten: dict[str, Memos] = {}
        self._lock = threading.Lock()

    def load(self, name: str) -> Memos:
        with suppress(OSError, ConfigError):
            data = memoryview(self._path(name).read_bytes())
            if data[:_SEAL_BYTES] == _seal(data[_SEAL_BYTES:]):
                memos: Memos = marshal.loads(data[_SEAL_BYTES:])
                return memos
        return {}

    def save(self, name: str, memos: Memos) -> None:
        with self._lock:
            self._unwritten[name] = memos
            while sum(map(len, self._unwritten.values())) > 2 * MOST_MEMOS:
                self._write(next(iter(self._unwritten)))

    def close(self) -> None:
        if not self._unwritten:
            return
        with self._lock:
            for name in [*self._unwritten]:
                self._write(name)
        with suppress(OSError, ConfigError):
            for path in self._folder.iterdir():
                if path.stat().st_mtime < time.time() - _KEPT_SECONDS:
                    path.unlink()

    def _write(self, name: str) -> None:
        data = marshal.dumps(self._unwritten.pop(name))
        with suppress(OSError, ConfigError):
            self._folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._folder.mkdir(mode=0o700, exist_ok=True)
            with self._path(name).open("wb") as file:
                file.writelines((_seal(data), data))

    def _path(self, name: str) -> Path:
        return self._folder / digest(str(self._root), name)

    @cached_property
    def _folder(self) -> Path:
        from dragoman.settings import load_settings

        return load_settings().home / "memos"


def _seal(data: bytes | memoryview) -> bytes:
    """Differs for a file that was cut short, or written by other code."""
    return f"{_installation()}{crc32(data):08x}".encode()


@cache
def _installation() -> str:
    """Installing or removing any package changes the time of its folder."""
    code = Path(dragoman.__file__).parent.rglob("*.py")
    packages = (Path(folder) for folder in sys.path if folder.endswith("-packages"))
    paths = [path for path in (*sorted(code), *packages) if path.exists()]
    return digest(sys.version, *(f"{path} {path.stat().st_mtime_ns}" for path in paths))
