"""These workflows move to new code in mid-run, so that code must replay the old."""

from pathlib import Path

import pytest

from tests.support.replaying import replay_failure
from workflows.releases import RecoveryWorkflow, RunnerWorkflow


@pytest.mark.parametrize("name", ["runner", "recovery"])
async def test_saved_histories_replay(name):
    saved = Path(__file__).with_name("histories") / f"{name}.json"
    assert await replay_failure(saved, RunnerWorkflow, RecoveryWorkflow) is None
