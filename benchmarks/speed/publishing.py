"""Publishing one key of a very large catalog, from the request to the branch and the CDN."""

import json
import statistics
import time

from benchmarks.speed.catalogs import LOCALES, as_json
from benchmarks.speed.figures import Figure
from benchmarks.speed.service import serving
from benchmarks.speed.sync import POLL, time_import
from tests.support.checkouts import BRANCH
from tests.support.service import answer
from tests.support.waiting import wait_until

KEYS = 50_000
REPEATS = 3


def measure(options, folder):
    with serving(folder) as service:
        *_, project = time_import(service, as_json(KEYS))
        runs = [(time_publishing(project, n), time_sync(project)) for n in range(1 + REPEATS)]
    (first, *later), syncs = zip(*runs, strict=True)
    name = f"Publishing one key among {KEYS:,} in {len(LOCALES)} languages"
    yield Figure(name, statistics.median(later), "s", 2)
    yield Figure("  the first time, which also writes the target's lockfile", first, "s", 2)
    yield Figure("  the sync that the push to the branch sets off", statistics.median(syncs), "s")


def time_publishing(project, number):
    """The key is one of the first screen's, and has no placeholder."""
    name, text = f"key{number + 1}", f"Die Nachricht mit der Nummer {number + 1}"
    [key] = project.get("/keys", locale="de", q=f"number {number + 1} of the de")["items"]
    project.put(f"/keys/{key['id']}/translations/de", value=text, state="approved")
    start = time.monotonic()
    job = project.post("/jobs", type="publish", locale="de")["id"]
    wait_until(lambda: project.get(f"/jobs/{job}")["finished_at"], 600, POLL)
    seconds = time.monotonic() - start
    served = answer(project.service.http.get(f"/cdn/{project.slug}/de/translations.json"))
    pushed = json.loads(project.remote.read("de.json", BRANCH))
    assert served["screen0"][name] == pushed["screen0"][name] == text
    return seconds


def time_sync(project):
    start = time.monotonic()
    answer(project.deliver(BRANCH), 202)
    wait_until(lambda: all(job["finished_at"] for job in project.jobs()), 600, POLL)
    assert project.jobs()[0]["type"] == "incremental_sync"
    return time.monotonic() - start
