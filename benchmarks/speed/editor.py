"""How long the dashboard takes to answer for a project with many keys and pages."""

import statistics
import time
from functools import partial

from benchmarks.speed.catalogs import LOCALES, as_json
from benchmarks.speed.figures import Figure
from benchmarks.speed.service import serving
from dragoman.service.store.database import open_database
from dragoman.settings import Settings
from tests.support.catalog_projects import l10n
from tests.support.dashboard import FormClient, page_of
from tests.support.waiting import run_blocking, wait_until
from worker.embedded.servers import embedded_servers

KEYS = 50_000
PAGES = 2000
BLOCKS = 40
REPEATS = 5
TARGET = 0.2
PAGE = "docs/0.md"

# One page is imported, and the others are copies of its rows, with a model's text.
_COPY_PAGES = f"""
INSERT INTO catalogs (project_id, path, source_locale, content, fingerprint, is_page)
SELECT project_id, 'docs/' || n || '.md', source_locale, content, fingerprint, true
FROM catalogs, generate_series(1, {PAGES - 1}) n WHERE is_page;

INSERT INTO catalog_targets (catalog_id, locale, spelling, path, fingerprint)
SELECT c.id, g.locale, g.spelling, g.spelling || '/' || c.path, ''
FROM catalogs c, catalog_targets g JOIN catalogs own ON own.id = g.catalog_id
WHERE own.path = '{PAGE}' AND c.is_page AND c.id <> own.id;

INSERT INTO keys (catalog_id, name, source, note, place, nests_forms, position)
SELECT c.id, k.name, k.source, '', k.place, false, k.position
FROM catalogs c, keys k JOIN catalogs own ON own.id = k.catalog_id
WHERE own.path = '{PAGE}' AND c.is_page AND c.id <> own.id ORDER BY c.id, k.position;

INSERT INTO translations (key_id, locale, value, stage, author, source_digest, made_for, edited,
                          base, proposed_by_model, in_flight)
SELECT k.id, g.locale, k.source, 'machine', 'model', k.source_digest,
       CASE WHEN k.id % 100 = 0 THEN '' ELSE k.source_digest END, false, k.source, false, '[]'
FROM keys k JOIN catalogs c ON c.id = k.catalog_id JOIN catalog_targets g USING (catalog_id)
WHERE c.is_page AND c.path <> '{PAGE}' ORDER BY g.locale, k.id;
"""


def measure(options, folder):
    page = "".join(f"Paragraph {n} of a page, which says a few things.\n\n" for n in range(BLOCKS))
    sources = {"en.json": "{locale}.json", "docs/*.md": "{locale}/{relpath}"}
    files = as_json(KEYS) | {"L10N.md": l10n(targets=LOCALES, sources=sources), PAGE: page}
    with serving(folder) as service:
        project = service.create_project(files, automatic_sessions=False)
        wait_until(lambda: project.jobs()[-1]["finished_at"], 900, 1)
        run_blocking(copy_pages(Settings(home=service.env["DRAGOMAN_HOME"])))
        yield from time_pages(project)


async def copy_pages(settings):
    async with (
        embedded_servers(settings) as running,
        open_database(running.database_url.get_secret_value()) as database,
    ):
        await database.execute(_COPY_PAGES, timeout=900)
        await database.execute("VACUUM ANALYZE", timeout=900)


def time_pages(project):
    client = FormClient(project.service.url, project.service.admin_token)
    size = f"{KEYS:,} keys and {PAGES:,} pages in {len(LOCALES)} languages"

    def listing(**query):
        return partial(client.get, page_of(project, "/editor"), params={"locale": "de", **query})

    overview = partial(client.get, page_of(project))
    last = f"number {KEYS - 1} "
    yield Figure(f"Editor, {size}: a process's first list", seconds_for(listing()), "s")
    yield Figure("  its first overview", seconds_for(overview), "s")
    yield Figure("  its first search", seconds_for(listing(view="queue", q=last)), "s")
    [key] = project.get("/keys", locale="de", q=last)["items"]
    first, *_ = project.get("/keys", locale="de", file=PAGE)["items"]
    row, block = (page_of(project, f"/editor/de/keys/{each['id']}") for each in (key, first))
    yield Figure("  opening the first key", seconds_for(partial(client.get, row)), "s")
    matches = partial(client.get, f"{row}/matches")
    yield Figure("  its matches in the memory, which follow", seconds_for(matches), "s")

    def save(address):
        return client.submit(address, category="", text=f"Um {time.time()}")

    requests = {
        "opening a further key": partial(client.get, row),
        "saving a key": partial(save, row),
        "saving a block": partial(save, block),
        "the list of keys": listing(),
        "the list of pages": listing(view="pages"),
        "one page": listing(file=f"docs/{PAGES - 1}.md"),
        "the queue": listing(view="queue"),
        "a search for the last key": listing(q=last),
        "a search that every key matches": listing(q="message"),
        "a search of the queue": listing(view="queue", q="paragraph 39"),
        "the project's overview": overview,
    }
    for name, request in requests.items():
        median = statistics.median(seconds_for(request) for _ in range(REPEATS))
        yield Figure(f"  {name}", median, "s", TARGET)
    for name in ("the queue", "a search for the last key", "the project's overview"):
        seconds = [save(row) and seconds_for(requests[name]) for _ in range(REPEATS)]
        yield Figure(f"  {name}, after an edit", statistics.median(seconds), "s", TARGET)


def seconds_for(request):
    start = time.monotonic()
    request().raise_for_status()
    return time.monotonic() - start
