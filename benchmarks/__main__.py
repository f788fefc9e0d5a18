"""Measures Dragoman's speed, and prints each figure beside its target."""

import argparse
import os
import sys
import tempfile
from contextlib import redirect_stdout
from pathlib import Path

from benchmarks.speed import (
    editor,
    edits,
    fairness,
    growth,
    history,
    memory,
    peer,
    publishing,
    service,
    startup,
    sync,
    throughput,
)
from benchmarks.speed.figures import print_table
from benchmarks.speed.repositories import read_documents
from tests.support.programs import program

SCENARIOS = {
    "throughput": throughput.measure,
    "peer": peer.measure,
    "growth": growth.measure,
    "service-growth": growth.measure_service,
    "edits": edits.measure,
    "history": history.measure,
    "fairness": fairness.measure,
    "startup": startup.measure,
    "service": service.measure,
    "sync": sync.measure,
    "publishing": publishing.measure,
    "memory": memory.measure,
    "editor": editor.measure,
}


def parse_options():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("documents", type=Path, help="a folder of Markdown and MDX files")
    parser.add_argument("--only", nargs="+", choices=SCENARIOS, metavar="NAME", help="%(choices)s")
    parser.add_argument("--latency", type=float, default=2.0, help="seconds, for `throughput`")
    parser.add_argument("--lingo", type=Path, help="Lingo.dev's executable, for `peer`")
    parser.add_argument("--peer-folders", nargs="+", default=[], help="subfolders, for `peer`")
    options = parser.parse_args()
    for folder in [options.documents, *(options.documents / name for name in options.peer_folders)]:
        if not read_documents(folder):
            parser.error(f"{folder} holds no Markdown or MDX file")
    if options.lingo and not options.lingo.is_file():
        parser.error(f"{options.lingo} is not a file")
    if not options.lingo and "peer" in (options.only or ()):
        parser.error("`peer` needs --lingo")
    options.only = options.only or [name for name in SCENARIOS if name != "peer" or options.lingo]
    return options


def main():
    options = parse_options()
    # Downloading is not measured.
    program("temporal"), program("postgres")
    figures = []
    for name in options.only:
        print(f"{name}: {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}", file=sys.stderr)
        with tempfile.TemporaryDirectory() as folder, redirect_stdout(sys.stderr):
            figures += SCENARIOS[name](options, Path(folder))
    print_table(figures)
    sys.exit(not all(figure.holds for figure in figures))


if __name__ == "__main__":
    main()
