"""How long catalogs take from git to the database and the CDN."""

import statistics
import time

from benchmarks.speed.figures import Figure
from benchmarks.speed.service import serving
from tests.support.catalog_projects import as_files, l10n
from tests.support.service import ProjectClient, Service, answer
from tests.support.waiting import wait_until

LOCALES = ["de", "fr", "es", "it", "pt-BR", "pl", "ja", "ko"]
KEYS = 5000
REPEATS = 3
POLL = 0.05
TARGETS = {
    "import": 3,
    "one translation to the CDN": 2,
    "one source text to the CDN": 2,
    "one new key to the CDN": 2,
}


def measure(options, folder):
    with serving(folder) as service:
        # The first project also pays for importing modules and preparing statements.
        time_import(service, 25)
        few, many = medians(service, KEYS, REPEATS), medians(service, 10 * KEYS, 1)
    for name, seconds in few.items():
        yield Figure(
            f"{KEYS:,} keys in {len(LOCALES)} languages: {name}", seconds, "s", TARGETS.get(name)
        )
        yield Figure("  with ten times the keys", many[name] / seconds, "×", 12)


def medians(service, keys, repeats):
    runs = []
    for _ in range(repeats):
        imported, project = time_import(service, keys)
        runs.append(
            {
                "import": imported,
                "one translation to the CDN": time_push(project, keys, "de", "key1"),
                "one source text to the CDN": time_push(project, keys, "en", "key1"),
                "one new key to the CDN": time_push(project, keys, "en", "key1", "added"),
                "first page of keys": time_search(project, ""),
                "search for the last key": time_search(project, f"number {keys - 1} "),
            }
        )
    return {name: statistics.median(run[name] for run in runs) for name in runs[0]}


def catalog(keys: int, locale: str, *changed: str) -> dict[str, dict[str, str]]:
    tree: dict[str, dict[str, str]] = {}
    for number in range(keys):
        name = " for {{name}}" if number % 5 == 0 else ""
        text = f"Message number {number} of the {locale} catalog{name}"
        tree.setdefault(f"screen{number // 25}", {})[f"key{number}"] = text
    tree["screen0"] |= dict.fromkeys(changed, "Changed")
    return tree


def time_import(service: Service, keys: int) -> tuple[float, ProjectClient]:
    """From creating the project until its keys are in the database and on the CDN."""
    files = {f"{locale}.json": catalog(keys, locale) for locale in ("en", *LOCALES)}
    remote = service.new_remote(as_files({"L10N.md": l10n(targets=LOCALES), **files}))
    start = time.monotonic()
    project = service.create_project(remote, cdn=True)
    wait_until(lambda: project.jobs()[-1]["finished_at"], 600, POLL)
    seconds = time.monotonic() - start
    assert all(job["status"] == "succeeded" for job in project.wait_for_jobs())
    assert [row["approved"] for row in project.get("/coverage")["items"]] == [keys] * len(LOCALES)
    return seconds, project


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
