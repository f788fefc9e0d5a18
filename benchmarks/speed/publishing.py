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
        first, *later = (time_publishing(project, number) for number in range(1 + REPEATS))
    name = f"Publishing one key among {KEYS:,} in {len(LOCALES)} languages"
    yield Figure(name, statistics.median(later), "s", 2)
    yield Figure("  the first time, which also writes the target's lockfile", first, "s")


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
    project.wait_for_jobs()
    return seconds
