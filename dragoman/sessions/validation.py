"""Runs a repository's validation command on a candidate translation."""

import contextlib
import os
import signal
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryFile
from threading import Event
from typing import IO

from dragoman.model.failures import FailureKind, FileError
from dragoman.model.items import Item, Validation
from dragoman.repository.scratch import scratch_copy
from dragoman.repository.tree import Changes, Tree
from dragoman.repository.working_tree import WorkingTree

OUTPUT_LIMIT = 4000
_WATCH_INTERVAL = 0.1

# Any other variable might be a secret, so only what programs need to be found and run is passed.
_PASSED_ON = frozenset(
    {"PATH", "HOME", "USER", "LOGNAME", "LANG", "LANGUAGE", "LC_ALL", "LC_CTYPE", "TZ", "TMPDIR"}
    | {"CI", "VIRTUAL_ENV", "CONDA_PREFIX", "NODE_PATH", "JAVA_HOME", "GEM_HOME", "GEM_PATH"}
    | {"CARGO_HOME", "RUSTUP_HOME", "GOPATH", "GOROOT", "PYENV_ROOT", "PYENV_VERSION"}
)


def run_validation(
    tree: Tree, item: Item, validation: Validation, changes: Changes, timeout: float, stop: Event
) -> str | None:
    """Why the command rejects the item with these changes, or None if it accepts it.

    A command that cannot start, does not end or meets `stop` judges nothing: that is a `FileError`.
    """
    with scratch_copy(tree) as root:
        WorkingTree(root).apply(changes)
        document = root / validation.declared_in
        environment = {name: value for name, value in os.environ.items() if name in _PASSED_ON} | {
            "L10N_SOURCE_PATH": str(root / item.source),
            "L10N_TARGET_PATH": str(root / item.target),
            "L10N_DOC_PATH": str(document),
            "L10N_LOCALE": item.locale,
        }
        status, output = _run(validation, document.parent, environment, timeout, stop)
    if status == 0:
        return None
    said = output.replace(f"{root}/", "") or "it printed nothing"
    return f"the validation command `{validation.command[0]}` exited with {status}: {said}"


def _run(
    validation: Validation, folder: Path, environment: dict[str, str], timeout: float, stop: Event
) -> tuple[int, str]:
    def failure(cause: str) -> FileError:
        cause = f"the validation command `{validation.command[0]}` {cause}"
        return FileError(FailureKind.VALIDATION_COMMAND, validation.declared_in, None, cause)

    with TemporaryFile() as stdout, TemporaryFile() as stderr:
        try:
            process = subprocess.Popen(
                validation.command,
                cwd=folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
                start_new_session=True,
            )
        except OSError as error:
            raise failure(f"cannot be started: {error.strerror}") from error
        try:
            deadline = time.monotonic() + timeout
            while time.monotonic() < deadline and not stop.is_set():
                with contextlib.suppress(subprocess.TimeoutExpired):
                    return process.wait(_WATCH_INTERVAL), _head(stderr) or _head(stdout)
            raise failure(
                "was stopped" if stop.is_set() else f"did not end within {timeout:g} seconds"
            )
        finally:
            # macOS answers "not permitted" for a group whose processes have all ended.
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


def _head(output: IO[bytes]) -> str:
    output.seek(0)
    return output.read(OUTPUT_LIMIT).decode(errors="replace").strip()
