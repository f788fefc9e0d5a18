"""History is read only where it can tell something, and once in a run."""

import weakref
from collections import Counter
from itertools import pairwise
from random import Random

import pytest

from dragoman.config.loading import load_config
from dragoman.model.items import Item
from dragoman.model.plans import Redo
from dragoman.repository.tree import AmendedTree
from dragoman.repository.working_tree import WorkingTree
from dragoman.state import past_sources
from dragoman.state.evidence import losses, returning
from dragoman.state.files import read_files
from dragoman.state.pages import past_rows
from dragoman.state.pages.rows import keep_pages, open_page, release_pages
from dragoman.state.planning import plan_item
from tests.support.working_copies import TEXTS, WorkingCopy, content


@pytest.fixture
def site(tmp_path):
    site = WorkingCopy(tmp_path, {"en/a.md": content("a.md", TEXTS)})
    site.translate()
    return site


def calls_of(monkeypatch, module, name):
    calls, real = [], getattr(module, name)
    monkeypatch.setattr(module, name, lambda *given: calls.append(given) or real(*given))
    return calls


def test_an_edited_target_starts_no_search_for_texts(site, monkeypatch):
    walks = calls_of(monkeypatch, returning, "read_revisions")
    site.edit("de/a.md", "night", "Nacht")
    assert site.survey()[2].work
    assert walks == []


def test_a_second_survey_searches_again_only_if_a_file_has_changed(site, monkeypatch):
    site.edit("en/a.md", "thirty", "seven")
    site.translate()
    searches = calls_of(monkeypatch, returning, "with_returning_texts")

    def texts():
        return [one.text for work in site.survey()[2].work for one in work.returning.values()]

    site.edit("en/a.md", "seven", "thirty")
    assert texts() == texts() == [f"DE3 {TEXTS['old']}"]
    assert len(searches) == 1
    site.edit("en/a.md", "thirty", "eleven")
    assert texts() == []


@pytest.mark.parametrize("old", ["Wait 30 days.", "Wait 30 days by [policy]."])
def test_an_old_source_is_found_without_parsing_its_whole_page(site, monkeypatch, old):
    page = f"{content('a.md', TEXTS)}\n{old}\n\n[policy]: /policy\n"
    site.commit({"en/a.md": page})
    tree = WorkingTree(site.root)
    [item] = load_config(tree).items
    [digest] = [unit.digest for unit in read_files(tree, item).open().units if unit.source == old]
    site.commit({"en/a.md": page.replace("30", "7")})
    parsed = calls_of(monkeypatch, past_rows, "open_page")
    assert past_sources.find_past_sources(item, {digest}, tree.past()) == {digest: old}
    assert page.encode() not in [data for _, _, data in parsed]


def test_adoption_spares_the_search_for_an_old_source(tmp_path, monkeypatch):
    page = content("a.md", TEXTS | {"own": "Only this page has to wait for thirty hours."})
    site = WorkingCopy(tmp_path, {"en/a.md": page, "de/a.md": page.replace("e", "ä")})
    site.edit("en/a.md", "thirty hours", "seven hours")
    site.commit()
    tree, _, found, lockfiles = site.survey()
    [work] = found.work
    digests = set(plan_item(AmendedTree(tree, lockfiles), work, Redo.NOTHING).written_for.values())
    parsed = calls_of(monkeypatch, past_rows, "open_page")
    sources = past_sources.find_past_sources(work.item, digests, tree.past())
    assert (list(sources.values()), parsed) == (
        ["Only this page has to wait for thirty hours."],
        [],
    )


def test_a_kept_source_stays_parsed_until_its_last_locale_is_released():
    german, french = (Item("a.md", f"{code}/a.md", code) for code in ("de", "fr"))
    data = b"A page that is kept."
    keep_pages([(german, data), (french, data)])
    page = weakref.ref(open_page(german, "a.md", data))
    release_pages(german)
    assert page() is open_page(french, "a.md", data)
    release_pages(french)
    assert page() is None


def test_earlier_versions_are_read_once_and_their_texts_still_return(site, monkeypatch):
    monkeypatch.setattr(losses, "_LEAST_BYTES", 0)
    for old, new in pairwise(["thirty", "seven", "eight", "nine"]):
        site.edit("en/a.md", old, new)
        site.translate()
    compared = calls_of(monkeypatch, losses, "_loss")
    site.edit("en/a.md", "nine", "ten")
    site.survey()
    assert any(newer.commit for _, newer in compared)
    compared.clear()
    site.edit("en/a.md", "ten", "thirty")
    [work] = site.survey()[2].work
    assert [one.text for one in work.returning.values()] == [f"DE3 {TEXTS['old']}"]
    assert [newer.commit for _, newer in compared] == [""]


@pytest.mark.parametrize("order", [sorted, list])
def test_lockfiles_differ_by_just_the_lines_that_one_has_more_often(order):
    random = Random(0)
    for size in (0, 1, 5, 900, 900, 900):
        before = [b"key %d\n" % random.randrange(2000) for _ in range(size)]
        after = [line for line in before if random.random() > 0.01] + [b"key 7\n", b"doubt\n"]
        found = losses.differing_lines(b"".join(order(before)), b"".join(order(after)))
        lost, gained = (Counter(one.splitlines(keepends=True)) for one in found)
        assert lost - Counter([b"\n"]) == Counter(before) - Counter(after)
        assert gained == Counter(after) - Counter(before)
