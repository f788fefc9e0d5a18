"""Saves histories of the project workflow as it is today, for the replay test.

    pytest tests/service/save_histories.py

Run it after changing the workflow. Keep the older files for as long as a deployed workflow may
have begun under their code: they are what proves that the change is safe.
"""

import inspect
import json
import re
from pathlib import Path

from activities.projects.data import Chore
from activities.projects.notifying import notify
from dragoman.model.digests import digest
from dragoman.model.failures import DragomanError, UnavailableError
from dragoman.service.types.jobs import JobType, MessageType
from tests.support.workshop import open_workshop
from workflows.project import ProjectWorkflow

FOLDER = Path(__file__).parent / "histories"


async def act_out(workshop, closed_url):
    """Retries, a failure, follow-ups, chores that wait for git, and continue-as-new."""
    bench = await workshop.new_project(closed_url, automatic_sessions=True)
    faults = [DragomanError("refused"), UnavailableError("down")]

    async def flaky(message):
        if faults:
            raise faults.pop()

    bench.handlers[MessageType.PUBLISH_BATCH] = flaky
    await notify(bench.context, bench.project, Chore.FOLLOW_DEFAULT_BRANCH)
    publishing = await bench.start(JobType.BATCH_PUBLISH, "de", "fr")
    await bench.run(JobType.INITIAL_IMPORT)
    await bench.wait_for(publishing)
    while len(histories := await bench.histories()) < 3:
        await bench.run(JobType.GLOSSARY_SYNC)
    return histories[:2]


async def test_save_histories(servers, tmp_path, closed_url):
    async with open_workshop(servers, tmp_path) as workshop:
        histories = await act_out(workshop, f"{closed_url}/app.git")
    version = digest(inspect.getsource(ProjectWorkflow), length=8)
    for number, history in enumerate(histories, 1):
        # Workers are named after the machine that they ran on.
        text = re.sub(r'"\d+@[^"]*"', '"worker"', history.to_json())
        (FOLDER / f"{version}-{number}.json").write_text(json.dumps(json.loads(text)) + "\n")
