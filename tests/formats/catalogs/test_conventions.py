"""Notes, limits and old plurals in catalogs, and files that are not quite JSON."""

import json
import re
import subprocess
from random import Random

import pytest

from dragoman.formats.checks import check_phrase
from tests.support.catalogs import PO_HEADER, catalog, faults, fill, filled, texts
from tests.support.programs import program

OLD_PLURAL = '{"a": "A", "n": "One file", "n_plural": "{{count}} files"}'
COMMENTED = """\
// The shop
{
  /* On a button */
  "a": "Open", // a verb
  "b": "See https://a.example/*", // last
}
"""


@pytest.mark.parametrize("comment", ['"On a door"', '{"description": "On a door"}'])
def test_a_key_with_an_at_sign_is_a_note_if_it_describes_another(comment):
    source = f'{{"m": {{"open": "Open", "@open": {comment}}}, "@me": "Mentions"}}'
    opened = catalog("a.json", source)
    assert texts(opened) == {"m.open": ["Open"], "@me": ["Mentions"]}
    assert "On a door" in opened.units[0].phrases[0].note
    target = filled("a.json", source)
    assert target == source.replace('"Open"', '"«Open»"').replace("Mentions", "«Mentions»")
    assert catalog("a.json", '{"@me": "x"}', target).values.keys() == {"m.open", "@me"}
    assert filled("a.json", '{"@me": "x"}', target, drop=["m.open"]).count("open") == 0


def test_docusaurus_keeps_its_descriptions_and_counts_its_forms():
    source = '{"blog.posts": {"message": "One post|{count} posts", "description": "A label"}}'
    assert texts(catalog("code.json", source, locale="ja")) == {
        "blog.posts.message": ["{count} posts"]
    }
    assert '"A label"' in filled("code.json", source)
    toast = '{"saved": {"message": "Saved", "description": "All is well"}}'
    assert len(catalog("en.json", toast).units) == 2
    assert len(catalog("en.json", toast, syntax="docusaurus").units) == 1
    assert len(catalog("code.json", source, syntax="i18next").units) == 2


def test_only_the_entries_of_a_manual_are_restructuredtext():
    entries = {"app.py:1": "See :class:`Cup`", "app.py:2": "Tea", "docs/index.rst:3": "Milk"}
    source = "".join(f'#: {at}\nmsgid "{text}"\nmsgstr ""\n\n' for at, text in entries.items())
    opened = catalog("a.pot", source)
    assert [opened.compose(unit, ["a | b"]) for unit in opened.units] == [
        "a \\| b",
        "a | b",
        "a \\| b",
    ]


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.arb", '{"Save": "Save", "@Save": {"maxLength": 6}}'),
        ("a.json", '{"Save": "Save", "@Save": {"x-max-length": "6"}}'),
        ("a.json", '{\n// max 6 characters\n"Save": "Save"}'),
        ("a.yml", "# max-length: 6\nSave: Save\n"),
        ("a.pot", '#, max-length:6\nmsgid "Save"\nmsgstr ""\n'),
    ],
)
def test_a_length_limit_is_told_and_checked(name, source):
    opened = catalog(name, source)
    (phrase,) = opened.units[0].phrases
    assert phrase.note.endswith("At most 6 characters.")
    assert check_phrase(phrase, "Sichre") is None
    assert check_phrase(phrase, "Sichern") == "it has 7 characters, over the limit of 6"
    assert [(f.code, f.is_error) for f in opened.check(opened.units[0], "Sichern")] == [
        ("length", False)
    ]
    assert faults(opened, "Save", "Sichern", strict=True)


def test_a_limit_holds_for_each_form_of_a_plural():
    opened = catalog("a.arb", '{"n": "{n, plural, other {# x}}", "@n": {"maxLength": 9}}')
    value = "{n, plural, one {{n} Datei} other {{n} %s}}"
    assert not faults(opened, "n", value % "Dateien", strict=True)
    assert faults(opened, "n", value % "Dokumente", strict=True)


@pytest.mark.parametrize(
    ("locale", "target", "keys"),
    [
        ("de", None, ["a", "n", "n_plural"]),
        ("ja", None, ["a", "n_0"]),
        ("pl", None, ["a", "n_0", "n_1", "n_2"]),
        ("pl", '{"n": "Plik", "n_0": "Plik"}', ["a", "n_0", "n_1", "n_2", "n"]),
        ("pl", '{"n": "Plik", "n_plural": "{{count}} pliki"}', ["a", "n", "n_plural"]),
        ("ja", '{"n": "ファイル"}', ["a", "n"]),
    ],
)
def test_old_plural_keys_are_numbered_unless_the_target_has_them(locale, target, keys):
    written = filled("a.json", OLD_PLURAL, target, locale)
    assert sorted(json.loads(written)) == sorted(keys)
    opened = catalog("a.json", OLD_PLURAL, written, locale)
    assert opened.values.keys() == {unit.key for unit in opened.units}
    warnings = [f for unit in opened.units for f in opened.check(unit, opened.values[unit.key])]
    assert [f.is_error for f in warnings] == [False] * (locale == "pl" and "n_plural" in keys)


def test_a_space_for_a_joining_word_is_a_translators_choice():
    written = filled("a.json", '{"a": "with", "b": "Save"}', '{"a": " ", "b": " "}')
    assert json.loads(written) == {"a": " ", "b": "«Save»"}


def test_comments_in_json_are_kept_and_are_context():
    assert filled("a.json", COMMENTED, model=str) == COMMENTED
    assert [key.note for key in catalog("a.json", COMMENTED).keys] == ["On a button a verb", "last"]


@pytest.mark.parametrize(
    ("target", "drop", "result"),
    [
        ('{\n  "a": "1" // one\n}', [], '{\n  "a": "1", // one\n  "b": "«B»"\n}'),
        ('{\n  "a": "1", // one\n}', [], '{\n  "a": "1", // one\n  "b": "«B»",\n}'),
        ('{ // all\n  "b": "2"\n}', [], '{ // all\n  "a": "«A»",\n  "b": "2"\n}'),
        ('{\n  "a": "1",\n}', [], '{\n  "a": "1",\n  "b": "«B»",\n}'),
        ("{\n  // none\n}", [], '{\n  // none\n"a": "«A»", "b": "«B»"}'),
        (
            '{\n  "a": "1",\n  "b": "2", // two\n  "c": "3" // three\n}',
            ["c"],
            '{\n  "a": "1",\n  "b": "2" // two\n}',
        ),
    ],
)
def test_a_comment_stays_with_its_member(target, drop, result):
    assert filled("a.json", '{"a": "A", "b": "B"}', target, drop=drop) == result


def test_any_commented_target_stays_valid():
    rng = Random(1)
    for _ in range(300):
        gap = lambda: rng.choice(["", " ", "\n  ", " /* x */ ", " // y\n", "\r\n// z\r\n"])  # noqa: E731
        held = rng.sample("abcde", rng.randint(0, 5))
        members = ",".join(f'{gap()}"{key}":{gap()}"old"{gap()}' for key in held)
        target = f"{{{members}{rng.choice(['', ','] if held else [''])}{gap()}}}"
        drop = [key for key in held if key in "de" and rng.random() < 0.7]
        written = filled("a.json", '{"a": "N", "b": "N", "c": "N"}', target, drop=drop)
        plain = re.sub(r",\s*}", "}", re.sub(r"//.*|/\*.*?\*/", "", written))
        kept = {key: "old" for key in held if key not in drop}
        assert json.loads(plain) == dict.fromkeys("abc", "«N»") | kept, target


@pytest.mark.parametrize("option", ["--width=79", "--width=76", "--width=120", "--no-wrap"])
def test_new_gettext_entries_are_wrapped_like_their_neighbours(option):
    rng = Random(2)

    def sentence(words, gap=" "):
        return gap.join(rng.choice(words) for _ in range(rng.randint(12, 45)))

    def formatted(text, option):
        command = [program("msgfmt").with_name("msgcat"), option, "-"]
        return subprocess.run(command, input=text, capture_output=True, check=True).stdout

    words = ["a", "the", "Größe", "file,", "e-mail", "overwrite", "of"]
    entries = [f'\nmsgid "{sentence(words)}"\nmsgstr ""\n' for _ in range(40)]
    source = formatted(
        (PO_HEADER + "".join(entries)).encode(),
        "--no-wrap" if "wrap" not in option else "--width=79",
    )
    target = formatted((PO_HEADER + "".join(entries[:30])).encode(), option)
    written = fill("a.pot", source, target, model=lambda _: sentence(words))
    assert written.decode() == formatted(written, option).decode()
