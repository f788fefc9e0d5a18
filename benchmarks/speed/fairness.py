"""Fifty projects pushed at once to two workers. One has all the documents, the others one page."""

import statistics
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

from benchmarks.speed.figures import Figure
from benchmarks.speed.languages import WordForWordModel
from benchmarks.speed.repositories import L10N, read_documents, source_files
from benchmarks.speed.service import serving
from tests.support.folders import page
from tests.support.processes import DRAGOMAN, background
from tests.support.service import answer
from tests.support.waiting import wait_until

PROJECTS = 50
LATENCY = 1.0


def measure(options, folder):
    contents = [source_files(read_documents(options.documents))]
    contents += [{"en/page.md": page(f"project {n}", 10)} for n in range(PROJECTS - 1)]
    with (
        WordForWordModel() as model,
        serving(folder) as service,
        background([DRAGOMAN, "worker"], log=folder / "worker.log", env=service.env) as worker,
    ):
        model.latency = LATENCY
        worker.wait_until(lambda: "is working" in worker.output())
        projects = [service.create_project({"L10N.md": L10N}, model) for _ in contents]
        for project, files in zip(projects, contents, strict=True):
            project.wait_for_session(status="succeeded")
            project.wait_for_jobs()
            project.remote.push(files)

        start = datetime.now(UTC)
        # The large one goes first, which is the worst order for the others.
        answer(projects[0].deliver(), 202)
        with ThreadPoolExecutor(PROJECTS) as senders:
            list(senders.map(lambda project: answer(project.deliver(), 202), projects[1:]))
        sessions = [second_session(project) for project in projects]

    failed = sum(session["status"] != "succeeded" for session in sessions)
    large, *small = [
        (datetime.fromisoformat(session["finished_at"]) - start).total_seconds()
        for session in sessions
    ]
    yield Figure(f"{PROJECTS} projects pushed at once: not finished", failed, "", 0)
    yield Figure("  the large one", large, "s")
    yield Figure("  the median one-page project", statistics.median(small), "s")
    yield Figure("  the last one-page project", max(small), "s", large)


def second_session(project):
    def ended():
        later = project.sessions()[:-1]
        return later and later[0]["finished_at"] and later[0]

    return wait_until(ended, timeout=1800, interval=1)
