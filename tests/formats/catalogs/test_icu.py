import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyicumessageformat import Parser

from dragoman.formats.checks import check_phrase
from tests.support.catalogs import catalog, echo, faults, refusal, translate_unit

FILES = "{n, plural, one {# file} other {# files}}"
NESTED = (
    "On {day, date}, {who, select, her {she has {n, plural, =0 {none} one {a file} "
    "other {# files}}} other {they won't}} in <b>all</b>."
)


def opened(message, locale="de", name="a.json"):
    return catalog(name, json.dumps({"m": message, "typed": "{n, number}"}), locale=locale)


def value(message, locale="de", name="a.json", **options):
    messages = opened(message, locale, name)
    return translate_unit(messages, messages.units[0], **options)


@pytest.mark.parametrize(
    "message",
    [
        FILES,
        NESTED,
        "{n,plural,other{# x}one{# y}}",
        "{n, plural,\n  =1 {One}\n  other {# more}\n}",
        "It''s '{'quoted'}' and '{n}' by {name}'s dog #1",
        "{n, plural, one {} other {s}}",
    ],
)
def test_an_echo_gives_the_source(message):
    assert value(message, model=echo) == message


def test_a_model_sees_words_and_placeholders_but_no_keywords():
    phrases = opened(NESTED).units[0].phrases
    assert [phrase.text for phrase in phrases] == [
        "On {day, date}, {who_select} in <b>all</b>.",
        "she has {n_plural}",
        *("none", "a file", "# files", "they won't"),
    ]
    assert phrases[0].placeholders == ("{day, date}", "{who_select}", "<b>", "</b>")
    assert phrases[3].note.startswith("Plural form for n = 1 only. For who = her.")
    assert all(NESTED in phrase.note for phrase in phrases)


def test_a_choice_moves_with_its_placeholder():
    replies = {"I sent {n_plural} today": "Heute {n_plural} gesendet"}
    translated = value(f"I sent {FILES} today", model=lambda text: replies.get(text, text))
    assert translated == f"Heute {FILES} gesendet"


@pytest.mark.parametrize(
    ("locale", "message", "expected"),
    [
        ("ru", "one {A} other {# B}", "one {# B} few {# B} many {# B} other {# B}"),
        ("pl", "=1 {A} other {# B}", "=1 {A} one {A} few {# B} many {# B} other {# B}"),
        ("de", "other {# B}", "one {# B} other {# B}"),
        ("ja", "=0 {Z} one {A} other {# B}", "=0 {Z} other {# B}"),
        ("ar", "one {A} other {B}", "zero {B} one {A} two {B} few {B} many {B} other {B}"),
    ],
)
def test_a_plural_gets_the_locales_categories(locale, message, expected):
    assert value(f"{{n, plural, {message}}}", locale, model=echo) == f"{{n, plural, {expected}}}"


def test_a_plural_that_a_translator_added_is_checked_for_their_locale():
    source, value = '{"a": "Files: {n}"}', "{n, plural, one{{n} a} other{{n} b}}"
    assert faults(catalog("a.arb", source, locale="de"), "a", value) == []
    assert "no branch for few" in faults(catalog("a.arb", source, locale="pl"), "a", value)[0]


def test_an_ordinal_gets_the_ordinal_categories():
    message = "{n, selectordinal, one {#st} two {#nd} few {#rd} other {#th}}"
    assert value(message, "fr", model=echo) == "{n, selectordinal, one {#st} other {#th}}"


def test_flutter_keeps_zero_and_reads_apostrophes_as_letters():
    message = "{n, plural, zero{No '{x}'} other{{n} of '{x}'}}"
    assert value(message, "ja", "a.arb") == "{n, plural, zero{«No ‘{x}’»} other{«{n} of ‘{x}’»}}"
    assert value("Water", "fr", "a.arb", model=lambda _: "L'eau") == "L'eau"


@pytest.mark.parametrize(
    ("locale", "message", "expected"),
    [
        ("de", "=1{A} other{{n} B}", "=1{A} other{{n} B}"),
        ("ja", "=1{A} other{{n} B}", "=1{A} other{{n} B}"),
        ("pl", "=1{A} other{{n} B}", "=1{A} few{{n} B} many{{n} B} other{{n} B}"),
        ("ru", "=1{A} other{{n} B}", "one{{n} B} few{{n} B} many{{n} B} other{{n} B}"),
        ("hi", "=1{A} other{{n} B}", "one{{n} B} other{{n} B}"),
        ("hi", "=0{Z} =1{A} other{{n} B}", "=0{Z} =1{A} other{{n} B}"),
        ("lv", "=0{Z} other{{n} B}", "zero{{n} B} one{{n} B} other{{n} B}"),
        ("ar", "=0{Z} =1{A} =2{T} other{B}", "=0{Z} =1{A} =2{T} few{B} many{B} other{B}"),
    ],
)
def test_flutter_gets_one_branch_for_a_number_and_its_category(locale, message, expected):
    written = value(f"{{n, plural, {message}}}", locale, "a.arb", model=echo)
    assert written == f"{{n, plural, {expected}}}"


@pytest.mark.parametrize(
    ("one", "found"),
    [
        ("=1{{n} a}", []),
        ("=1{a}", [("the branch one lost the number n", True)]),
        ("=1{a} one{{n} a}", [("Flutter reads =1 and one as one branch", False)]),
    ],
)
def test_a_persons_message_is_checked_as_flutter_reads_it(one, found):
    messages = opened("{n, plural, =1{A} other{{n} B}}", "ru", "a.arb")
    text = f"{{n, plural, {one} few{{{{n}} b}} many{{{{n}} c}} other{{{{n}} d}}}}"
    findings = list(messages.check(messages.units[0], text))
    assert len(findings) == len(found)
    for finding, (words, is_error) in zip(findings, found, strict=True):
        assert words in finding.message
        assert finding.is_error == is_error


@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        ("Dateien", "it lost #"),
        ("# {Dateien}", "it invented {Dateien}"),
        ("<b>#</b>", "it invented"),
    ],
)
def test_a_reply_is_checked_branch_by_branch(reply, fault):
    assert check_phrase(opened(FILES).units[0].phrases[1], reply).startswith(fault)


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("{n, plural, =1 {Plik} few {# pliki} many {{n} plików} other {# pliku}}", None),
        ("{n, plural, one {# plik} many {# plików} other {# pliku}}", "no branch for few"),
        ("{n, plural, one {#} few {pliki} many {#} other {#}}", "few lost the number"),
        ("{n, plural, jeden {#} one {#} few {#} many {#} other {#}}", "jeden is no plural"),
        ("{liczba, number}", "it lost {n}"),
        ("{n, plural, one {#} one {#} other {#}}", "two branches"),
        ("{n, plural, other {#}", "not a valid ICU message"),
        ("{n, liczba}", "no known type"),
    ],
)
def test_a_persons_message_is_checked_whole(text, fault):
    found = faults(opened(FILES, "pl"), "m", text)
    assert [fault in message for message in found] == ([True] if fault else [])


def test_fewer_genders_are_no_error_but_a_translated_selector_is():
    messages = opened("{g, select, her {She} other {They}}")
    assert faults(messages, "m", "{g, select, other {O}}") == []
    assert faults(messages, "m", "{g, select, sie {Sie} other {O}}")


@pytest.mark.parametrize(("depth", "limit"), [(60, "50 levels"), (20, "2000 branches")])
def test_nesting_has_limits(depth, limit):
    message = "{n, plural, other {" * depth + "x" + "}}" * depth
    assert limit in refusal("a.json", json.dumps({"m": message}), locale="ar").cause


@pytest.mark.parametrize("name", ["a.json", "a.arb"])
@given(
    st.lists(st.sampled_from(["'", "''", "{", "}", "#", "|", "<", " ", "é"]), max_size=8), st.data()
)
def test_any_accepted_reply_leaves_the_arguments_alive(name, noise, data):
    messages = opened(
        "{n, plural, other {Hi {who} '{'}}"
        if name == "a.json"
        else "{n, plural, other {Hi {who}}}",
        "ja",
        name,
    )
    unit = messages.units[0]
    reply = "".join(data.draw(st.permutations([*noise, *unit.phrases[0].placeholders])))
    if check_phrase(unit.phrases[0], reply) is None:
        (plural,) = Parser().parse(messages.compose(unit, [reply]))
        names = [part["name"] for part in plural["options"]["other"] if isinstance(part, dict)]
        assert [each for each in names if each != "n"] == ["who"]


@pytest.mark.parametrize(
    ("locale", "name", "is_shown"),
    [("de", "a.json", False), ("fr", "a.json", True), ("de", "a.arb", True)],
)
def test_an_empty_branch_is_a_fault_only_if_some_number_reaches_it(locale, name, is_shown):
    messages = opened(FILES, locale, name)
    text = "{n, plural, =1 {1 Datei} one {} other {# Dateien}}"
    codes = [finding.code for finding in messages.check(messages.units[0], text)]
    assert ("empty" in codes) == is_shown


# Lingui numbers the values and tags of each branch anew.
NUMBERED = "{0, plural, one {<0>Page {1}</0> has # row} other {<1>Page {2}</1> has # rows}}"


@pytest.mark.parametrize("locale", ["de", "ja", "ru", "fr", "ar"])
def test_what_only_an_unused_branch_of_the_source_has_is_not_lost(locale):
    text = value(NUMBERED, locale)
    assert faults(opened(NUMBERED, locale), "m", text, strict=True) == []


@pytest.mark.parametrize(
    ("locale", "text", "lost"),
    [
        ("de", "{0, plural, one {<0>S.</0>: # Zeile} other {<1>S. {2}</1>: # Zeilen}}", "{1}"),
        ("ja", "{0, plural, other {<1>ページ</1> # 行}}", "{2}"),
    ],
)
def test_what_a_used_branch_has_is_lost(locale, text, lost):
    assert faults(opened(NUMBERED, locale), "m", text) == [f"m: it lost {lost}"]
