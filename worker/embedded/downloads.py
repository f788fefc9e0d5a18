"""Installs a conda-forge package, showing its progress on stderr."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import cast

import rattler
from rattler.install import InstallerReporter
from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TaskID

from dragoman.model.failures import UnavailableError

# Packages that are fetched at the same time share one display.
_progress = Progress(
    "{task.description}",
    BarColumn(),
    DownloadColumn(),
    console=Console(stderr=True),
    transient=True,
)


async def install_package(package: str, prefix: Path, cache: Path) -> None:
    with _shown(package) as task:
        try:
            records = await rattler.solve(
                ["conda-forge"],
                [package],
                gateway=rattler.Gateway(cache_dir=cache / "index"),
                virtual_packages=rattler.VirtualPackage.detect(),
            )
            _progress.update(task, total=sum(record.size or 0 for record in records))
            await rattler.install(
                records,
                target_prefix=prefix,
                cache_dir=cache / "packages",
                show_progress=False,
                reporter=cast(InstallerReporter, _Downloads(task)),
            )
        # Rattler's errors have no base class of their own.
        except Exception as error:
            cause = " ".join(str(error).split())
            raise UnavailableError(f"cannot fetch {package} from conda-forge: {cause}") from error


@contextmanager
def _shown(package: str) -> Iterator[TaskID]:
    _progress.console.print(f"Fetching {package} from conda-forge, once.", highlight=False)
    task = _progress.add_task(package, total=None)
    if _progress.console.is_terminal:
        _progress.start()
    try:
        yield task
    finally:
        _progress.remove_task(task)
        if _progress.live.is_started and not _progress.tasks:
            _progress.stop()


class _Downloads:
    """Rattler calls whichever of a reporter's methods exist."""

    def __init__(self, task: TaskID) -> None:
        self._task = task
        self._bytes: dict[int, int] = {}

    def on_populate_cache_start(self, operation: int, package_name: str) -> int:
        return operation

    def on_download_start(self, cache_entry: int) -> int:
        return cache_entry

    def on_download_progress(self, download_idx: int, progress: int, total: int | None) -> None:
        if self._task in _progress.task_ids:
            _progress.advance(self._task, progress - self._bytes.get(download_idx, 0))
        self._bytes[download_idx] = progress
