"""Publishing one key of a very large catalog, from the request to the branch and the CDN."""

import json
import statistics
import time

from benchmarks.speed.catalogs import LOCALES, as_json
from benchmarks.speed.figures import Figure
from benchmarks.speed.service import serving
from benchmarks.speed.sync import POLL, time_import
from dragoman.model.items import Item
from dragoman.state.files import Files
from tests.support.checkouts import BRANCH
from tests.support.service import answer
from tests.support.waiting import wait_until

KEYS = 50_000
REPEATS = 3


def measure(options, folder):
    with serving(folder) as service:
        *_, project = time_import(service, with_lockfile(as_json(KEYS), "de"))
        runs = [(time_publishing(project, "de", n), time_sync(project)) for n in range(1 + REPEATS)]
        adopting = time_publishing(project, "fr", 0)
    (first, *later), syncs = zip(*runs, strict=True)
    name = f"Publishing one key among {KEYS:,} in {len(LOCALES)} languages"
    yield Figure(name, statistics.median(later), "s", 2)
    yield Figure("  the first time, which checks all of the language's values", first, "s", 2)
    yield Figure("  into a target that has yet to get a lockfile", adopting, "s", 2)
    yield Figure("  the sync that the push to the branch sets off", statistics.median(syncs), "s")


def with_lockfile(files, locale):
    """As a session leaves it. Only such a target is checked for the pull request's coverage."""
    item = Item("en.json", f"{locale}.json", locale)
    held = Files(item, files[item.source].encode(), files[item.target].encode(), None)
    return files | {item.lockfile: held.lock(held.target, held.open().observed(), is_complete=True)}


def time_publishing(project, locale, number):
    """The key is one of the first screen's, and has no placeholder."""
    name, text = f"key{number + 1}", f"Another message with the number {number + 1}"
    [key] = project.get("/keys", locale=locale, q=f"number {number + 1} of the {locale}")["items"]
    project.put(f"/keys/{key['id']}/translations/{locale}", value=text, state="approved")
    start = time.monotonic()
    job = project.post("/jobs", type="publish", locale=locale)["id"]
    wait_until(lambda: project.get(f"/jobs/{job}")["finished_at"], 600, POLL)
    seconds = time.monotonic() - start
    served = answer(project.service.http.get(f"/cdn/{project.slug}/{locale}/translations.json"))
    pushed = json.loads(project.remote.read(f"{locale}.json", BRANCH))
    assert served["screen0"][name] == pushed["screen0"][name] == text
    return seconds


def time_sync(project):
    start = time.monotonic()
    answer(project.deliver(BRANCH), 202)
    wait_until(lambda: all(job["finished_at"] for job in project.jobs()), 600, POLL)
    assert project.jobs()[0]["type"] == "incremental_sync"
    return time.monotonic() - start
