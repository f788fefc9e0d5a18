"""Every workflow but a session moves to new code in mid-run, so that code must replay the old."""

import json
import sys

import pytest
from temporalio.contrib.pydantic import pydantic_data_converter

from activities.interfaces import Backlog, ProjectActivities, TaskBatch
from tests.released.frozen import RELEASES, read_history
from tests.support.replaying import replay_failure
from worker.service import CONTROL_WORKFLOWS

UPGRADING = [
    path
    for release in RELEASES
    for path in sorted(release.glob("histories/*"))
    if not path.name.startswith("Session")
]
# Recorded on Python 3.11, it has a timer and an activity that end in one task, and later Pythons
# resume those in the other order. Such a workflow fails, and is started anew.
REPLAYABLE = [
    path for path in UPGRADING if sys.version_info < (3, 12) or "Project-retrying" not in path.name
]


@pytest.mark.parametrize("path", REPLAYABLE, ids=lambda path: f"{path.parts[-3]}-{path.name}")
async def test_it_replays(path):
    assert await replay_failure(read_history(path), *CONTROL_WORKFLOWS) is None


def test_each_upgrading_workflow_has_a_history():
    started = (read_history(path).events[0] for path in UPGRADING)
    types = {
        each.workflow_execution_started_event_attributes.workflow_type.name for each in started
    }
    assert len(types) == len(CONTROL_WORKFLOWS)


def test_signals_and_tasks_are_still_written_as_an_older_worker_reads_them():
    converter = pydantic_data_converter.payload_converter
    shapes = set()
    for event in (event for path in UPGRADING for event in read_history(path).events):
        scheduled = event.activity_task_scheduled_event_attributes
        payloads, shape = event.workflow_execution_signaled_event_attributes.input.payloads, Backlog
        if scheduled.activity_type.name == ProjectActivities.do_chores.__name__:
            payloads, shape = scheduled.input.payloads, TaskBatch
        for then in payloads:
            now = converter.to_payload(converter.from_payload(then, shape))
            assert json.loads(now.data).items() >= json.loads(then.data).items()
            shapes.add(shape)
    assert shapes == {Backlog, TaskBatch}
