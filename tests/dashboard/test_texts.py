import pytest
from hypothesis import given
from hypothesis import strategies as st

from api.dashboard.links import web_link
from api.dashboard.texts import MOST_COMPARED_WORDS, MOST_MARKED, changed_from, with_placeholders
from api.dashboard.wording import sentence, words
from dragoman.model.failures import FailureKind


def joined(pieces, *kinds):
    return "".join(piece.text for piece in pieces if piece.kind in kinds)


@given(st.text("ab .\n語"), st.text("ab .\n語"))
def test_a_difference_holds_both_texts_whole(before, after):
    pieces = changed_from(after, before, "")
    assert joined(pieces, "plain", "removed") == before
    assert joined(pieces, "plain", "added") == after


def test_a_difference_marks_words_and_gives_up_on_long_texts():
    pieces = changed_from("2 Tage frei", {"other": "2 Nächte frei"}, "other")
    assert (joined(pieces, "removed"), joined(pieces, "added")) == ("Nächte", "Tage")
    long = "word " * MOST_COMPARED_WORDS
    assert changed_from(f"{long}!", long, "") == [(long, "removed"), (f"{long}!", "added")]


@pytest.mark.parametrize(
    ("text", "marked"),
    [
        ("Hi {{name}}, <b>%d</b> left", "{{name}}<b>%d</b>"),
        ("%{count} of {total}", "%{count}{total}"),
        ("{g, select, male {He} other {They}} met {name}", "{name}"),
        ("{n, plural, one {Cut} other {sho…", ""),
        ("Save 20% if a < b", ""),
    ],
)
def test_placeholders_are_marked(text, marked):
    pieces = with_placeholders(text)
    assert joined(pieces, "placeholder") == marked
    assert joined(pieces, "plain", "placeholder") == text


def test_a_text_with_too_many_placeholders_is_shown_whole_and_unmarked():
    text = " ".join(f"{{name{number}}}" for number in range(MOST_MARKED + 1))
    assert with_placeholders(text) == [(text, "plain")]


def test_only_web_addresses_become_links():
    assert web_link("https://example.com/pull/1") == "https://example.com/pull/1"
    for address in ("javascript:alert(1)//https://a", " https://a", "//a", "git@a:b", "/srv", None):
        assert web_link(address) is None


def test_failures_are_named_in_words_and_names_keep_their_case():
    assert all(len(words(kind).split()) > 1 for kind in FailureKind)
    assert sentence("there is no key") == "There is no key"
    assert sentence("docs/a.md: it is broken") == "docs/a.md: it is broken"


def test_a_brief_difference_keeps_only_the_words_near_a_change():
    words = [f"w{number}" for number in range(60)]
    new = " ".join([*words[:30], "new", *words[31:]])
    assert [piece.text for piece in changed_from(new, " ".join(words), "", is_brief=True)] == [
        "…w24 w25 w26 w27 w28 w29 ",
        "w30",
        "new",
        " w31 w32 w33 w34 w35 w36…",
    ]
