"""Dragoman and Lingo.dev in turns, on the same documents and against the same slow model."""

import json
import subprocess
import sys
from pathlib import Path

from benchmarks.speed.figures import Figure
from benchmarks.speed.lingo import CONCURRENCY, WritingModel
from benchmarks.speed.repositories import Repository, read_documents, source_files
from tests.support.folders import Folder

# A network of its own, with nothing but loopback.
ISOLATED = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && "$@"', "sh"]


def measure(options, folder):
    documents = {
        path: data
        for path, data in read_documents(options.documents).items()
        if not options.peer_folders or any(map(Path(path).is_relative_to, options.peer_folders))
    }
    with WritingModel() as model:
        ours = Repository(folder / "dragoman", documents).translate(model, CONCURRENCY)
    theirs = run_lingo(options.lingo, folder / "lingo", documents)
    yield Figure(f"{len(documents)} pages in {len(ours.requests)} requests", ours.seconds, "s")
    yield Figure(f"  Lingo.dev, in {theirs['requests']} requests", theirs["seconds"], "s")
    yield Figure("  Dragoman against Lingo.dev", ours.seconds / theirs["seconds"], "×", 0.55)
    yield Figure("  Lingo.dev with nothing to do", theirs["idle"], "s")


def run_lingo(executable, folder, documents):
    Folder(folder).write(source_files(documents))
    command = [sys.executable, "-m", "benchmarks.speed.lingo", executable.absolute(), folder]
    return json.loads(subprocess.check_output([*ISOLATED, *command]))
