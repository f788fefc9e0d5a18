"""What the commands cost before any work: imports, embedded servers and workers."""

import statistics
import time

from benchmarks.speed.figures import Figure
from benchmarks.speed.languages import WordForWordModel
from benchmarks.speed.repositories import Repository
from benchmarks.speed.service import serving

RUNS = 5


def measure(options, folder):
    repository = Repository(folder, {})
    with WordForWordModel() as model:
        runs = [time_translate(repository, model, number) for number in range(1 + RUNS)]
    yield Figure("`translate` of one line, in an empty home", runs[0], "s")
    yield Figure("  later", statistics.median(runs[1:]), "s")
    runs = [time_serve(folder / "service") for _ in range(1 + RUNS)]
    yield Figure("`serve` until it is ready, in an empty home", runs[0], "s")
    yield Figure("  later", statistics.median(runs[1:]), "s")


def time_translate(repository, model, number):
    return repository.write({"en/page.md": f"Line {number}.\n"}).translate(model).seconds


def time_serve(folder):
    folder.mkdir(exist_ok=True)
    start = time.monotonic()
    with serving(folder):
        return time.monotonic() - start
