"""Repositories of documents, and timed runs of `dragoman translate` in them."""

import json
import re
import resource
import subprocess
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from dragoman.formats.registry import extensions
from dragoman.translation.meaning import process as meaning_process
from tests.support.checkouts import git
from tests.support.folders import Folder
from tests.support.processes import DRAGOMAN, clean_env

LOCALES = ("de", "fr")
# Every other setting is the default, so the model has to be a `WordForWordModel`.
L10N = f"""---
source_language: en
targets: [{", ".join(LOCALES)}]
sources: {{"en/**/*": "{{locale}}/{{relpath}}"}}
---
"""


@dataclass(frozen=True)
class Run:
    seconds: float
    # In seconds, of the command and of the servers that it started.
    processor: float
    # The most that the command held, in MB, without the servers.
    memory: float
    requests: list


def read_documents(folder):
    pages = extensions(has_keys=False)
    paths = sorted(
        path for path in folder.rglob("*") if path.suffix.lower() in pages and path.is_file()
    )
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def source_files(documents):
    return {f"en/{path}": data for path, data in documents.items()}


class Repository(Folder):
    """Its home is its own, so its first run also creates the embedded servers' databases."""

    def __init__(self, folder, documents):
        super().__init__(folder / "repository")
        self.home = folder / "home"
        self.write({"L10N.md": L10N} | source_files(documents)).commit()

    def commit(self):
        git(self.root, "add", "--all")
        git(self.root, "commit", "--message", "Change files")

    def translate(self, model, concurrency=16, codes=(0,)):
        command = [DRAGOMAN, "translate", "--json", "--model", model.name]
        command += ["--concurrency", str(concurrency)]
        env = clean_env(model.environment | {"DRAGOMAN_HOME": self.home})
        earlier, peaks, start = len(model.requests), [0.0], time.monotonic()
        used = _processor_time()
        with subprocess.Popen(command, cwd=self.root, env=env, stdout=subprocess.PIPE) as process:
            threading.Thread(target=_watch_memory, args=(process.pid, peaks), daemon=True).start()
            output, _ = process.communicate()
        seconds = time.monotonic() - start
        report = json.loads(output)
        assert process.returncode in codes, [each["error"] for each in (report, *report["items"])]
        return Run(seconds, _processor_time() - used, max(peaks), model.requests[earlier:])


def _processor_time():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def peak_memory(pid):
    """In MB, with the process that makes its checks of meaning. None once it has ended."""
    own = _own_peak(pid)
    return own and own + sum(filter(None, map(_own_peak, _checkers(pid))))


def _own_peak(pid):
    found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return found and int(found[1]) * 1024 / 1e6


def _checkers(pid):
    for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
        with suppress(OSError):
            if meaning_process.__name__ in Path(f"/proc/{child}/cmdline").read_text():
                yield child


def _watch_memory(pid, peaks):
    """The operating system's figure for a child would count the servers that it starts."""
    with suppress(OSError):
        while peak := peak_memory(pid):
            peaks.append(peak)
            time.sleep(0.1)
