"""How long catalogs take from git to the database and the CDN."""

import statistics
import time

from benchmarks.speed.catalogs import LOCALES, as_gettext, as_json, as_namespaces, as_yaml, catalog
from benchmarks.speed.figures import Figure
from benchmarks.speed.repositories import peak_memory
from benchmarks.speed.service import serving
from tests.support.catalog_projects import as_files
from tests.support.service import ProjectClient, Service, answer
from tests.support.waiting import wait_until

KEYS = 5000
REPEATS = 3
POLL = 0.05
ENDED = ("succeeded", "failed")
SHAPES = {"in 20 files a language": as_namespaces, "in YAML": as_yaml, "in gettext": as_gettext}
TARGETS = {
    "import": 3,
    "one translation to the CDN": 2,
    "one source text to the CDN": 2,
    "one new key to the CDN": 2,
}


def measure(options, folder):
    with serving(folder) as service:
        # The first project also pays for importing modules and preparing statements.
        time_import(service, as_json(25))
        few = medians(service, KEYS, REPEATS)
        others = {name: time_import(service, shape(KEYS))[0] for name, shape in SHAPES.items()}
        many = medians(service, 10 * KEYS, 1)
        memory = peak_memory(service.process.pid)
    for name, seconds in few.items():
        yield Figure(
            f"{KEYS:,} keys in {len(LOCALES)} languages: {name}", seconds, "s", TARGETS.get(name)
        )
        yield Figure("  with ten times the keys", many[name] / seconds, "×", 12)
    for name, seconds in others.items():
        yield Figure(f"The import of {KEYS:,} keys {name}", seconds, "s", TARGETS["import"])
    yield Figure("Peak memory of the service", memory, "MB")


def medians(service, keys, repeats):
    runs = []
    for _ in range(repeats):
        imported, served, project = time_import(service, as_json(keys))
        assert {row["approved"] for row in project.get("/coverage")["items"]} == {keys}
        runs.append(
            {
                "import": imported,
                "import, and all to the CDN": served,
                "one translation to the CDN": time_push(project, keys, "de", "key1"),
                "one source text to the CDN": time_push(project, keys, "en", "key1"),
                "one new key to the CDN": time_push(project, keys, "en", "key1", "added"),
                "first page of keys": time_search(project, ""),
                "search for the last key": time_search(project, f"number {keys - 1} "),
            }
        )
    return {name: statistics.median(run[name] for run in runs) for name in runs[0]}


def time_import(service: Service, files: dict) -> tuple[float, float, ProjectClient]:
    """From creating the project until its keys are in the database, and until they are served."""
    remote = service.new_remote(files)
    start = time.monotonic()
    project = service.create_project(remote, cdn=True)
    wait_until(lambda: project.jobs()[-1]["messages"][0]["status"] in ENDED, 600, POLL)
    imported = time.monotonic() - start
    wait_until(lambda: project.jobs()[-1]["finished_at"], 600, POLL)
    served = time.monotonic() - start
    assert all(job["status"] == "succeeded" for job in project.wait_for_jobs())
    assert all(row["approved"] == row["total"] > 0 for row in project.get("/coverage")["items"])
    return imported, served, project


def time_push(project: ProjectClient, keys: int, locale: str, *changed: str) -> float:
    """From the webhook until the CDN serves the changed key."""
    http, url = project.service.http, f"/cdn/{project.slug}/{locale}/translations.json"
    known = {"If-None-Match": http.get(url).headers["etag"]}
    project.remote.push(as_files({f"{locale}.json": catalog(keys, locale, *changed)}))
    start = time.monotonic()
    answer(project.deliver(), 202)
    wait_until(lambda: http.head(url, headers=known).status_code == 200, 600, POLL)
    seconds = time.monotonic() - start
    assert answer(http.get(url))["screen0"][changed[-1]] == "Changed"
    project.wait_for_jobs()
    return seconds


def time_search(project: ProjectClient, text: str) -> float:
    start = time.monotonic()
    assert project.get("/keys", locale="de", q=text)["items"]
    return time.monotonic() - start
