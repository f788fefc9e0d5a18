"""What a project holds once it is at rest, in each of its three places."""

import re
from dataclasses import dataclass

from benchmarks.faults.catalogs import catalog_of
from benchmarks.faults.script import LOCALES
from tests.support.processes import run_dragoman
from tests.support.service import answer


@dataclass(frozen=True)
class Outcome:
    # On main, once everything is merged.
    files: dict[str, str]
    # What `dragoman check` says of those files, unless all is current.
    complaint: str
    # Each by locale and source text.
    repository: dict[tuple[str, str], str]
    database: dict[tuple[str, str], tuple[str, str]]
    cdn: dict[tuple[str, str], str]


def read_outcome(people):
    checkout = people.repository
    checkout.switch("main")
    paths = checkout.git("ls-files").splitlines()
    files = {path: (checkout.folder / path).read_bytes().decode() for path in paths}
    files |= {path: _without_link_check(files[path]) for path in paths if path.endswith(".lock")}
    checked = run_dragoman("check", checkout.folder)
    sources = {
        key: text
        for path, catalog in _catalogs(files)
        for key, text in catalog.read(files[path], "en").items()
    }

    def by_source(read):
        return {
            (locale, sources.get(key, key)): value
            for locale in LOCALES
            for key, value in read(locale).items()
        }

    return Outcome(
        files,
        checked.stdout + checked.stderr if checked.returncode else "",
        repository=by_source(lambda locale: _in_files(files, locale)),
        database=by_source(lambda locale: _in_database(people, locale)),
        cdn=by_source(lambda locale: _on_cdn(people.project, locale)),
    )


def _without_link_check(lockfile):
    """That the links of an edited page were checked is noted only along with some other change."""
    return re.sub(r'(?m)^item \w+ (.*"links":")[\w-]+"', r'item \1"', lockfile)


def _catalogs(files):
    return [(path, catalog) for path in files if (catalog := catalog_of(path))]


def _in_files(files, locale):
    return {
        key: text
        for path, catalog in _catalogs(files)
        for key, text in catalog.read(files[catalog.target_of(path, locale)], locale).items()
    }


def _in_database(people, locale):
    keys = people.list_all("/keys", locale=locale)
    return {key["key"]: (key["state"], key["value"]) for key in keys}


def _on_cdn(project, locale):
    bundle = answer(project.service.http.get(f"/cdn/{project.slug}/{locale}/translations.json"))
    return {key: value for namespace in bundle.values() for key, value in namespace.items()}
