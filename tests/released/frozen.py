"""The folders that hold what each release stored."""

import gzip
import json
from pathlib import Path

from temporalio.client import WorkflowHistory

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/service.json"))

SLUG = "acme/shop"
# Stands in the dump for the address of the project's repository.
REPOSITORY = "https://git.example/acme/shop"
# Unsaved progress is reused only with the same credential, and its address is part of that.
MODEL_PORT = 21414


def read(path):
    return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()


def read_json(path):
    return json.loads(read(path))


def read_files(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


def read_history(path):
    return WorkflowHistory.from_json(path.name, read_json(path))


def run_id_of(history):
    return history.events[0].workflow_execution_started_event_attributes.original_execution_run_id
