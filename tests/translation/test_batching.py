from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dragoman.model.items import Item, Term
from dragoman.model.plans import Plan
from dragoman.model.units import Phrase
from dragoman.translation.batching import make_batches
from dragoman.translation.excerpts import size_of
from dragoman.translation.resending import with_recent
from tests.support.batches import batch, need

ITEM = Item("a.md", "de/a.md", "de")


def page(paragraphs, stale=None, line_end="\n"):
    """The batches for the paragraphs at the `stale` indexes. The others are translated."""
    stale = range(len(paragraphs)) if stale is None else stale
    needs = [need(paragraphs[n], 2 * n + 1) for n in stale]
    settled = [(2 * n + 1, p, p.upper()) for n, p in enumerate(paragraphs) if n not in stale]
    return make_batches(Plan(needs, settled), ITEM, (line_end * 2).join(paragraphs), None)


def numbered(count, length=0):
    return [f"Paragraph {n}.".ljust(length, "x") for n in range(count)]


def sizes(batches):
    return [len(each.needs) for each in batches]


@pytest.mark.parametrize(
    ("paragraphs", "expected"),
    [
        (numbered(0), []),
        (numbered(40), [40]),
        (numbered(41), [21, 20]),
        (numbered(10, length=1000), [5, 5]),
        (["ü" * 2500, "ö" * 2500], [1, 1]),
        (["a", "b" * 20_000, "c"], [1, 1, 1]),
    ],
)
def test_a_document_is_divided_evenly_by_units_and_bytes(paragraphs, expected):
    assert sizes(page(paragraphs)) == expected


@pytest.mark.parametrize(
    ("model", "batch_size", "expected"),
    [("", None, [8] * 15), ("", 100, [60, 60]), ("deepl/default", 100, [40, 40, 40])],
)
def test_a_catalog_goes_eight_strings_at_a_time_unless_told(model, batch_size, expected):
    plan = Plan([need(Phrase(text, "plain")) for text in numbered(120)])
    batches = make_batches(plan, Item("a.po", "de.po", "de", model=model), "source", batch_size)

    assert sizes(batches) == expected
    assert not any(each.context for each in batches)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_an_edited_paragraph_comes_with_its_neighbours(line_end):
    [only] = page(numbered(1000), stale=[500], line_end=line_end)

    assert "Paragraph 499.\n[…]\nParagraph 501." in only.context
    assert 1900 < size_of(only.context) <= 2000
    assert only.recent[-1] == ("Paragraph 499.", "PARAGRAPH 499.")


def test_a_long_edited_paragraph_takes_room_from_the_context():
    paragraphs = numbered(100, length=600)
    plan = Plan([need(paragraphs[50], 101, previous="y" * 600)])

    [only] = make_batches(plan, ITEM, "\n\n".join(paragraphs), None)

    assert 700 < size_of(only.context) <= 800


def test_the_first_paragraph_is_given_the_translations_below_it():
    assert page(numbered(3), stale=[0])[0].recent[-1] == ("Paragraph 1.", "PARAGRAPH 1.")


def test_earlier_translations_are_shown_without_escapes_but_in_code():
    settled = [(1, "Note: `&lt;`", r"Note&nbsp;: 1\. `&lt;`")]
    [only] = make_batches(Plan([need("Done.", 3)], settled), ITEM, "", None)
    assert only.recent == [("Note: `&lt;`", "Note\u00a0: 1. `&lt;`")]


def test_code_between_the_strings_is_context_but_the_strings_are_not():
    source = "Run this\ncommand:\n\n    make all\n\nDone.\n"
    plan = Plan([need("Run this command:", 1), need("Done.", 6)])

    assert make_batches(plan, ITEM, source, None)[0].context == "[…]\nmake all\n[…]"
    assert page(numbered(5))[0].context == ""


def test_a_batch_carries_only_the_terms_that_occur_in_it():
    item = Item("a.po", "de.po", "de", glossary=(Term("file", "Datei"), Term("tab", "Reiter")))
    plan = Plan([need("Open a file"), need("A table")])

    assert [each.terms for each in make_batches(plan, item, "", 1)] == [[item.glossary[0]], []]


def test_newer_translations_push_older_ones_out():
    pairs = [(letter * 150, letter.upper() * 150) for letter in "abc"]

    assert with_recent(batch("x", recent=pairs[:1]), pairs[1:]).recent == pairs[1:]


@given(st.lists(st.tuples(st.integers(1, 3000), st.booleans()), max_size=100))
def test_every_need_is_sent_once_in_order_and_within_the_limits(shape):
    paragraphs = [f"[{n}]" + "語" * length for n, (length, _) in enumerate(shape)]
    stale = [n for n, (_, is_stale) in enumerate(shape) if is_stale]

    batches = page(paragraphs, stale)

    assert [n.id for each in batches for n in each.needs] == [paragraphs[n] for n in stale]
    for each in batches:
        assert len(each.needs) == 1 or sum(size_of(n.id) for n in each.needs) <= 8000
        assert size_of(each.context) <= 2000
        assert sum(size_of(source + target) for source, target in each.recent) <= 800
        assert not any(n.id.rstrip("語") in each.context for n in each.needs)


def test_a_batch_for_ollama_fits_its_default_context():
    plan = Plan([need(text, line) for line, text in enumerate(numbered(40, 200), 1)])

    assert sizes(make_batches(plan, replace(ITEM, model="ollama/m"), "", None)) == [14, 14, 12]
