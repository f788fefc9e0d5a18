"""How long the dashboard takes to answer for a project with many keys."""

import statistics
import time

from benchmarks.speed.catalogs import LOCALES, as_json
from benchmarks.speed.figures import Figure
from benchmarks.speed.service import serving
from benchmarks.speed.sync import time_import
from tests.support.dashboard import FormClient, page_of

KEYS = 50_000
REPEATS = 5


def measure(options, folder):
    with serving(folder) as service:
        yield from time_pages(time_import(service, as_json(KEYS))[-1])


def time_pages(project):
    client = FormClient(project.service.url, project.service.admin_token)
    last = f"number {KEYS - 1} "
    [key] = project.get("/keys", locale="de", q=last)["items"]
    editor, row = page_of(project, "/editor"), page_of(project, f"/editor/de/keys/{key['id']}")
    name = f"Editor, {KEYS:,} keys in {len(LOCALES)} languages: opening the first key"
    yield Figure(name, seconds_for(lambda: client.get(row)), "s")

    def save():
        return client.submit(row, category="", text=str(time.time()))

    requests = {
        "opening a further key": lambda: client.get(row),
        "saving a key": save,
        "the list": lambda: client.get(editor, params={"locale": "de"}),
        "a search for the last key": lambda: client.get(editor, params={"locale": "de", "q": last}),
        "the project's overview": lambda: client.get(page_of(project)),
    }
    for name, request in requests.items():
        median = statistics.median(seconds_for(request) for _ in range(REPEATS))
        yield Figure(f"  {name}", median, "s")
    save()
    yield Figure("    after an edit", seconds_for(requests["the project's overview"]), "s")


def seconds_for(request):
    start = time.monotonic()
    request().raise_for_status()
    return time.monotonic() - start
