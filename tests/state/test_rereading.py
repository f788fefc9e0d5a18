"""Lockfiles from a release that split pages into other blocks."""

from dataclasses import replace

import pytest

from dragoman.check.repository import check_repository
from dragoman.config.loading import load_config
from dragoman.model.plans import Redo
from dragoman.state.files import target_file_digest
from dragoman.state.lockfile import read_lockfile, write_lockfile
from tests.support.model import scramble
from tests.support.trees import l10n, translate_tree, translated_tree

PAGE = "# Title\n\nAlpha is here.\n\nBravo is here.\n\n```\ncode\n```\n\nCharlie is here.\n"
LOCKFILE = ".dragoman/de/a.md.lock"


def other_edges(row, *sides):
    digests = {side: getattr(row.records[0], side)[::-1] for side in sides}
    return replace(row, records=(row.records[0]._replace(**digests),))


READINGS = {
    "source": lambda rows: [other_edges(rows[0], "source"), *rows[1:]],
    "both": lambda rows: [other_edges(row, "source", "target") for row in rows],
    "fewer": lambda rows: [other_edges(rows[0], "source", "target"), *rows[2:]],
    "more": lambda rows: [*rows, other_edges(rows[1], "source", "target")],
}


def read_otherwise(tree, reading):
    """Changes the entries for Alpha, Bravo and the code."""
    lockfile = read_lockfile(LOCKFILE, tree.read(LOCKFILE))
    title, *rows, last = lockfile.rows
    tree[LOCKFILE] = write_lockfile(replace(lockfile, rows=[title, *reading(rows), last]))


@pytest.fixture(params=READINGS)
def tree(request):
    tree = translated_tree({"en/a.md": PAGE})
    tree.edit("de/a.md", scramble("Charlie is here."), "Karl ist da.")
    translate_tree(tree)
    read_otherwise(tree, READINGS[request.param])
    return tree


def test_untouched_machine_text_stays_current_and_the_machines(tree):
    check = check_repository(tree, load_config(tree))
    assert check.has_passed
    assert check.coverage["de"].human_units == 1

    tree["L10N.md"] = l10n(body="Be brief.")
    assert translate_tree(tree, Redo.REFRESH).sent == ["Title", "Alpha is here.", "Bravo is here."]


def test_a_changed_source_still_reaches_the_target(tree):
    before = tree["de/a.md"]
    tree.edit("en/a.md", "Alpha is here", "Alpha was here")
    run = translate_tree(tree)
    assert tree["de/a.md"] == before.replace(scramble("Alpha is"), scramble("Alpha was"))
    assert run.findings == run.replacements == []


def test_what_was_misread_in_a_nested_component_is_made_anew():
    page = "::group\n  :::card\n  ---\n  icon: star\n  ---\n  Alpha is here.\n  :::\n::\n"
    tree = translated_tree({"en/a.md": page})
    wanted, lockfile = tree["de/a.md"], read_lockfile(LOCKFILE, tree.read(LOCKFILE))
    tree["de/a.md"] = page.replace("icon: star", scramble("icon: star"))
    rows = [other_edges(row, "source", "target") for row in lockfile.rows]
    written = target_file_digest(load_config(tree).items[0], tree.read("de/a.md"))
    summary = replace(lockfile.summary, target_digest=written, reading=0)
    tree[LOCKFILE] = write_lockfile(replace(lockfile, rows=rows, summary=summary))
    assert translate_tree(tree).sent == ["Alpha is here."]
    assert tree["de/a.md"] == wanted


def test_human_text_that_is_read_otherwise_stays_human():
    tree = translated_tree({"en/a.md": PAGE})
    tree.edit("de/a.md", scramble("Alpha is here."), "Anton ist da.")
    translate_tree(tree)
    read_otherwise(tree, READINGS["both"])
    tree["L10N.md"] = l10n(body="Be brief.")
    translate_tree(tree, Redo.REFRESH)
    assert "Anton ist da." in tree["de/a.md"]
