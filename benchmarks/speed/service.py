"""How quickly `dragoman serve` answers webhooks, and gets a push onto the branch."""

import secrets
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.speed.figures import Figure
from tests.support.checkouts import BRANCH
from tests.support.model import StandInModel
from tests.support.service import answer, run_service
from tests.support.waiting import wait_until

RATE = 20
SECONDS = 30
PAGES = 50
PUSHES = 10
L10N = (
    "---\nsource_language: en\ntargets: [de]\nmeaning_checks: false\n"
    "sources:\n  docs/*.md: '{locale}/{relpath}'\n---\n"
)


def measure(options, folder):
    with StandInModel() as model, serving(folder) as service:
        files = {"L10N.md": L10N} | {f"docs/{n}.md": page(n) for n in range(PAGES)}
        project = service.create_project(files, model)
        project.wait_for_session(status="succeeded")
        pushes = [time_push(project, edit) for edit in range(1, PUSHES + 1)]
        percentiles = statistics.quantiles(time_webhooks(project), n=100)
    yield Figure(f"Webhooks at {RATE} a second: the median", 1000 * percentiles[49], "ms")
    yield Figure("  the 99th percentile", 1000 * percentiles[98], "ms", 100)
    yield Figure("One paragraph from push to branch: the median", statistics.median(pushes), "s", 3)
    yield Figure(f"  the slowest of {PUSHES}", max(pushes), "s", 3)


def serving(folder):
    """With embedded servers and the default timing, as a user runs it."""
    env = {"DRAGOMAN_HOME": folder / "home", "DRAGOMAN_ADMIN_TOKEN": secrets.token_hex()}
    return run_service(env | {"DRAGOMAN_TIMING": "{}"}, folder)


def page(number, edit=0):
    paragraphs = [f"Paragraph {each} of page {number}." for each in range(10)]
    return "\n\n".join([*paragraphs, f"Edit {edit}."]) + "\n"


def time_webhooks(project):
    """Deliveries go out on schedule, however slowly the ones before them are answered."""

    def deliver(due):
        time.sleep(max(0, due - time.monotonic()))
        answer(project.deliver(), 202)
        return time.monotonic() - due

    start = time.monotonic()
    with ThreadPoolExecutor(RATE) as senders:
        return list(senders.map(deliver, [start + n / RATE for n in range(RATE * SECONDS)]))


def time_push(project, edit):
    tip = Path(project.remote.url, "refs/heads", BRANCH)
    before = tip.read_text()
    commit = project.remote.push({"docs/0.md": page(0, edit)})
    start = time.monotonic()
    answer(project.deliver(), 202)
    wait_until(lambda: tip.read_text() != before, interval=0.01)
    elapsed = time.monotonic() - start
    project.wait_for_session(commit, "succeeded")
    return elapsed
