import pytest
from temporalio import workflow
from temporalio.client import WorkflowFailureError
from temporalio.common import VersioningBehavior

from activities.interfaces import PROJECT_WORKFLOW, WORK_SIGNAL, Backlog, ProjectInput
from activities.queues import CONTROL
from dragoman.model.timing import WorkflowTiming
from worker.versioning import make_current, versioned_worker
from workflows.project import ProjectWorkflow


@workflow.defn(name=PROJECT_WORKFLOW, versioning_behavior=VersioningBehavior.AUTO_UPGRADE)
class OtherOrder:
    @workflow.run
    async def run(self, given: ProjectInput) -> None:
        await workflow.sleep(3600)

    @workflow.query
    def is_waiting(self) -> bool:
        return True


async def test_a_project_whose_history_does_not_replay_ends_so_that_it_can_start_anew(context):
    async with versioned_worker(context, CONTROL, [OtherOrder]):
        await make_current(context)
        handle = await context.temporal.start_workflow(
            OtherOrder.run, ProjectInput(1, WorkflowTiming()), id="project", task_queue=CONTROL
        )
        assert await handle.query(OtherOrder.is_waiting)
    async with versioned_worker(context, CONTROL, [ProjectWorkflow]):
        await handle.signal(WORK_SIGNAL, Backlog())
        with pytest.raises(WorkflowFailureError):
            await handle.result()
