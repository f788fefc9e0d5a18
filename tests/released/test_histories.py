"""Every workflow but a session moves to new code in mid-run, so that code must replay the old."""

import pytest

from tests.released.frozen import RELEASES, read_history
from tests.support.replaying import replay_failure
from worker.service import CONTROL_WORKFLOWS

UPGRADING = [
    path
    for release in RELEASES
    for path in sorted(release.glob("histories/*"))
    if not path.name.startswith("Session")
]


@pytest.mark.parametrize("path", UPGRADING, ids=lambda path: f"{path.parts[-3]}-{path.name}")
async def test_it_replays(path):
    assert await replay_failure(read_history(path), *CONTROL_WORKFLOWS) is None


def test_each_upgrading_workflow_has_a_history():
    started = (read_history(path).events[0] for path in UPGRADING)
    types = {
        each.workflow_execution_started_event_attributes.workflow_type.name for each in started
    }
    assert len(types) == len(CONTROL_WORKFLOWS)
