import os

import pytest

from dragoman.config.loading import load_config
from dragoman.model.failures import ConfigError
from dragoman.repository.working_tree import WorkingTree
from tests.support.folders import l10n
from tests.support.trees import MemoryTree

BELOW = '{"docs/**/*.md": "docs/{locale}/{relpath}"}'
BESIDE = '{"docs/*.md": "docs/*.{locale}.md"}'


def warnings(document, paths):
    tree = MemoryTree({"L10N.md": document} | dict.fromkeys(["docs/a.md", *paths], "Text"))
    return [f"{warning.path} {warning.message}" for warning in load_config(tree).warnings]


@pytest.mark.parametrize(
    ("document", "paths", "expected"),
    [
        (l10n(targets="[de, jp]"), [], "`jp` is no known language"),
        (l10n(), ["L10N/german.md"], "L10N/german.md it is ignored"),
        (l10n("exclude: [NEWS.md]"), ["docs/NEWS.md"], "does not cover docs/NEWS.md"),
        (l10n("exclude: [Docs/old]"), ["docs/old/a.md"], "`Docs/old` matches no file"),
        (l10n(sources=BELOW), ["docs/fr/a.md"], "docs/fr/a.md is a source, but"),
        (l10n(sources=BESIDE), ["docs/a.pt-BR.md"], "files in pt-BR, such as docs/a.pt-BR.md"),
    ],
)
def test_a_likely_slip_is_named(document, paths, expected):
    (warning,) = warnings(document, paths)
    assert expected in warning


@pytest.mark.parametrize(
    ("document", "paths"),
    [
        (l10n(targets="{tlh: Klingon, zh-Hant-TW: '', no: ''}"), []),
        (l10n(targets="[pt_BR]"), ["L10N/pt-BR.md", "L10N/README.md"]),
        (l10n("exclude: [./NEWS.md, node_modules, '**/build']"), ["docs/NEWS.md"]),
        (l10n(sources=BELOW), ["docs/js/a.md", "docs/os/linux.md", "docs/de/a.md"]),
    ],
)
def test_what_is_meant_draws_no_warning(document, paths):
    assert warnings(document, paths) == []


def test_a_symbolic_link_among_the_sources_is_named(folder):
    folder.write({"L10N.md": l10n("exclude: [docs/meant.md]"), "docs/a.md": "Text"})
    for link in ("docs/index.md", "docs/shared", "docs/logo.png", "docs/meant.md", "other.md"):
        (folder.root / link).symlink_to("a.md")
    messages = [warning.message for warning in load_config(WorkingTree(folder.root)).warnings]
    assert [message.partition(",")[0] for message in messages] == [
        "docs/index.md is a symbolic link",
        "docs/shared is a symbolic link",
    ]


def test_a_linked_root_document_is_not_said_to_be_missing(folder):
    (folder.write({"settings.md": l10n()}).root / "L10N.md").symlink_to("settings.md")
    with pytest.raises(ConfigError, match="it is a symbolic link"):
        load_config(WorkingTree(folder.root))


def test_a_target_in_another_format_is_refused():
    tree = MemoryTree({"L10N.md": l10n(sources='{"a.json": "{locale}.yml"}'), "a.json": "{}"})
    with pytest.raises(ConfigError, match="has the extension of another format"):
        load_config(tree)


def test_a_name_that_is_not_utf_8_stops_nothing(folder):
    folder.write({"L10N.md": l10n(), "docs/a.md": "Text", os.fsdecode(b"caf\xe9.png"): ""})
    assert [item.source for item in load_config(WorkingTree(folder.root)).items] == ["docs/a.md"]


def sources_among(document, paths):
    tree = MemoryTree({"L10N.md": document} | dict.fromkeys(["docs/a.md", *paths], "Text"))
    return {item.source for item in load_config(tree).items}


def test_a_language_that_is_no_target_does_not_become_a_source():
    assert sources_among(l10n(sources=BESIDE), ["docs/a.fr.md", "docs/a.it.md"]) == {"docs/a.md"}
    pages = ["docs/b.md", "docs/fr/a.md", "docs/fr/b.md", "docs/fr/old.md"]
    assert sources_among(l10n(sources=BELOW), pages) == {"docs/a.md", "docs/b.md"}


@pytest.mark.parametrize(
    ("sources", "others"),
    [
        (BELOW, [".dragoman/docs/de/cs/a.md.lock"]),
        (BELOW, ["docs/cs/linq.md", "docs/cs/tasks.md"]),
        ('{"docs/cs/*.md": "docs/{locale}/cs/", "docs/**/*.md": "docs/{locale}/{relpath}"}', []),
    ],
)
def test_a_folder_that_is_only_named_like_a_language_stays_a_source(sources, others):
    pages = ["docs/b.md", "docs/cs/a.md", "docs/cs/b.md"]
    assert sources_among(l10n(sources=sources), [*pages, *others]) >= set(pages)
