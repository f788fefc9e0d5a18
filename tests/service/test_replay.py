"""A project's workflow moves to new code in mid-run, so that code must replay the old."""

from pathlib import Path

from tests.support.replaying import replay_failure
from workflows.project import ProjectWorkflow


async def test_saved_histories_replay():
    saved = list(Path(__file__).parent.glob("histories/*.json"))
    for kind in ("TIMER_FIRED", "WORKFLOW_EXECUTION_SIGNALED", "CONTINUED_AS_NEW"):
        assert any(kind in path.read_text() for path in saved)
    for path in saved:
        assert await replay_failure(path, ProjectWorkflow) is None
