"""Replays saved histories in Temporal's sandbox, which also refuses I/O, clocks and chance."""

from temporalio.client import WorkflowHistory
from temporalio.contrib.pydantic import pydantic_data_converter
from temporalio.worker import Replayer
from temporalio.worker.workflow_sandbox import SandboxedWorkflowRunner, SandboxRestrictions

# Workflows use only the pure parts of these.
RESTRICTIONS = SandboxRestrictions.default.with_passthrough_modules(
    "activities", "annotated_types", "dragoman", "pydantic", "pydantic_core"
)


async def replay_failure(path, *workflows):
    replayer = Replayer(
        workflows=workflows,
        data_converter=pydantic_data_converter,
        workflow_runner=SandboxedWorkflowRunner(restrictions=RESTRICTIONS),
    )
    history = WorkflowHistory.from_json(path.stem, path.read_text())
    return (await replayer.replay_workflow(history, raise_on_replay_failure=False)).replay_failure
