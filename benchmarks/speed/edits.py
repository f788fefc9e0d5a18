"""One edit in a very large page, and one in a very large catalog, on the command line."""

import re
import statistics
import time
from itertools import count

from markdown_it import MarkdownIt

from benchmarks.speed.catalogs import catalog
from benchmarks.speed.figures import Figure
from benchmarks.speed.repositories import Repository, read_documents
from tests.support.catalog_projects import as_files
from tests.support.model import StandInModel
from tests.support.trees import MemoryTree, l10n, translate_tree

PAGE_BYTES = 2_000_000
KEYS = 50_000
REPEATS = 3
# What the edited text says in turn. The translations are real, since their meaning is checked.
SENTENCE = "The server keeps your changes for {} days before it deletes them."
TRANSLATION = "Der Server behält deine Änderungen {} Tage lang, bevor er sie löscht."
_PLAIN_WORD = re.compile(r"(?<= )[a-z]+(?= )")


def measure(options, folder):
    page = large_page(read_documents(options.documents), PAGE_BYTES)
    least = time_edits(folder / "line", {"en/page.md": SENTENCE.format(10)})
    in_page = time_edits(folder / "page", {"en/page.md": page})
    parse = statistics.median(time_parse(page) for _ in range(REPEATS))
    in_catalog = time_edits(folder / "catalog", large_catalog(KEYS))
    yield Figure("One edit in a page of one line, in processor time", least, "s")
    yield Figure(f"  in a page of {PAGE_BYTES / 1e6:g} MB", in_page, "s")
    yield Figure(f"    against a parse by markdown-it of {parse:.2f} s", in_page / parse, "×", 6)
    yield Figure(f"  among {KEYS:,} keys", in_catalog, "s", 3)


def large_page(documents, size):
    """The documents in a row. No two copies are alike, so that no cache stands in for the work."""
    texts = [data.decode() for path, data in documents.items() if path.endswith(".md")]
    copies = (_PLAIN_WORD.sub(r"\g<0>" + "e" * copy, text) for copy in count() for text in texts)
    parts = []
    while size > 0:
        parts.append(next(copies))
        size -= len(parts[-1].encode())
    parts.insert(len(parts) // 2, SENTENCE.format(10))
    return "\n\n".join(parts)


def large_catalog(keys):
    tree = catalog(keys, "en")
    tree[f"screen{len(tree) // 2}"]["edited"] = SENTENCE.format(10)
    return as_files({"en/app.json": tree})


def translated_repository(folder, files):
    """Only the edits are checked for meaning, since all else is in no real language."""
    tree = MemoryTree({"L10N.md": l10n("anchors: pin"), **files})
    translate_tree(tree)
    tree["L10N.md"] = l10n("anchors: pin", "meaning_checks: true")
    repository = Repository(folder, {})
    repository.write(tree.files).commit()
    return repository


def time_edits(folder, files):
    """With the servers' share. An earlier edit creates their databases and fills the memory."""
    repository, [path], times = translated_repository(folder, files), files, []
    with StandInModel() as model:
        model.translate = lambda text: TRANSLATION.format(re.search(r"\d+", text)[0])
        for days in range(11, 12 + REPEATS):
            repository.write({path: files[path].replace(*map(SENTENCE.format, (10, days)))})
            run = repository.translate(model)
            assert [request.strings for request in run.requests] == [[SENTENCE.format(days)]]
            assert TRANSLATION.format(days) in repository.read(path.replace("en/", "de/"))
            repository.commit()
            times.append(run.processor)
    return statistics.median(times[1:])


def time_parse(page):
    start = time.process_time()
    MarkdownIt().enable("table").parse(page)
    return time.process_time() - start
