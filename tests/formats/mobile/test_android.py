import re

import pytest

from dragoman.config.loading import load_config
from dragoman.formats.checks import check_phrase
from dragoman.formats.registry import locale_spelling
from dragoman.model.failures import FileError
from tests.support.android import compiled_resources, formatted, strings_in
from tests.support.catalogs import catalog, faults, filled, refusal, texts
from tests.support.folders import l10n
from tests.support.replies import accepted, awkward_replies, filled_in
from tests.support.trees import MemoryTree

NAME = "res/values/strings.xml"
NAMESPACES = (
    ' xmlns:tools="http://schemas.android.com/tools"'
    ' xmlns:xliff="urn:oasis:names:tc:xliff:document:1.2"'
)
PLURAL = """<plurals name="files">
        <item quantity="one">%1$d file of %2$s</item>
        <item quantity="other">%1$d files of %2$s</item>
    </plurals>"""
ARRAY = """<string-array name="sizes">
        <item>Small</item>
        <item>@string/brand</item>
        <item>Large</item>
    </string-array>"""
BRAND = '<string name="brand" translatable="false">Acme</string>'


def resources(*entries, namespaces=""):
    lines = "".join(f"    {entry}\n" for entry in entries)
    return f"<resources{namespaces}>\n{lines}</resources>\n"


def string(text, name="a"):
    return f'<string name="{name}">{text}</string>'


@pytest.mark.parametrize(
    ("spelled", "text"),
    [
        (r"It\'s \"on\"\n\@home\u2026", 'It\'s "on"\n@home…'),
        ('"It\'s  so "', "It's  so "),
        ("\n  Two\n  lines ", "Two lines"),
        ("A <a href='x'>link</a> &amp; more", 'A <a href="x">link</a> & more'),
        ("<![CDATA[<b>Bold</b> text]]>", "<b>Bold</b> text"),
        ('Hi <xliff:g id="n">%s</xliff:g>!', "Hi %s!"),
        (r"Smile \uD83D\uDE00", "Smile 😀"),
    ],
)
def test_a_text_is_read_as_the_app_gets_it(spelled, text):
    assert texts(catalog(NAME, resources(string(spelled)))) == {"a": [text]}


def test_only_what_is_to_be_translated_reaches_a_new_target():
    source = resources(
        BRAND,
        "<!-- Do not translate -->",
        string("Key", "b"),
        string("@string/brand", "c"),
        '<color name="d">#fff</color>',
        '<string-array name="theme_values"><item>dark</item></string-array>',
        string("Open"),
    )
    assert filled(NAME, source) == resources(string("«Open»"))
    assert catalog("res/values/donottranslate.xml", source).units == []


def test_comments_and_marked_parts_guide_the_model():
    text = '<xliff:g id="app">Acme</xliff:g> greets <xliff:g example="Ada">%s</xliff:g>'
    opened = catalog(NAME, resources("<!-- A title [CHAR LIMIT=30] -->", string(text)))
    (phrase,) = opened.units[0].phrases
    assert "A title" in phrase.note
    assert "%s is, for example, Ada." in phrase.note
    assert phrase.max_length == 30
    assert check_phrase(phrase, "Akme grüßt %s") == "it lost Acme"
    assert check_phrase(phrase, "Acme grüßt %1$s") is None


def test_a_plural_has_the_forms_of_its_language_and_keeps_a_persons():
    target = resources('<plurals name="files"><item quantity="one">Un de %2$s</item></plurals>')
    opened = catalog(NAME, resources(PLURAL), filled(NAME, resources(PLURAL), target, "fr"), "fr")
    assert opened.values == {
        "plurals/files_one": "Un de %2$s",
        "plurals/files_many": "«%1$d files of %2$s»",
        "plurals/files_other": "«%1$d files of %2$s»",
    }
    assert faults(opened, "plurals/files_one", "Un de %2$s") == []
    assert faults(opened, "plurals/files_other", "%1$d% de %2$s") == [
        "plurals/files_other: it has a lone %, which must be written %%"
    ]


def test_an_array_is_written_whole_though_only_a_part_is_translated():
    target = catalog(NAME, resources(ARRAY)).write({"array/sizes[0]": "Klein"}).decode()
    assert re.findall(r">([^<>\n]+)</item>", target) == ["Klein", "@string/brand", "Large"]
    assert "array/sizes[2]" not in catalog(NAME, resources(ARRAY), target).values
    whole = ARRAY.replace("Small", "Klein").replace("Large", "«Large»")
    assert filled(NAME, resources(ARRAY), target) == resources(whole)


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        (string("l'eau"), r"an apostrophe must be written \'"),
        (string(r"\u12"), r"\u must be followed by four hexadecimal digits"),
        (string(r"\uD83D"), "a string holds half of a surrogate pair"),
        ("<string>Open</string>", "this <string> has no name"),
        (PLURAL.replace("\n", "").replace('"one"', '"single"'), "each quantity must be another"),
    ],
)
def test_what_stops_the_build_is_refused_with_its_line(entry, cause):
    error = refusal(NAME, resources(string("Open")), resources(entry))
    assert error.line == 2
    assert cause in error.cause


def test_compose_multiplatform_takes_quotes_as_they_are():
    name = "composeResources/values/strings.xml"
    assert filled(name, resources(string(r"It's\non"))) == resources(string(r"«It's\non»"))


@pytest.mark.parametrize(
    ("spelled", "written"),
    [
        ('It\'s "on"', r"It\'s \"on\""),
        (r"It\'s\non \@home", r"It\'s\non @home"),
        ("Two\n    lines", "Two lines"),
        ("Wide\u3000and  far, in C:\\Temp", "Wide\u3000and  far, in C:\\Temp"),
    ],
)
def test_moko_resources_has_few_escapes(spelled, written):
    name = "moko-resources/base/strings.xml"
    assert filled(name, resources(string(spelled))) == resources(string(f"«{written}»"))


def test_what_moko_resources_would_read_as_a_line_break_is_not_written():
    opened = catalog("moko-resources/base/strings.xml", resources(string("Open")))
    with pytest.raises(FileError):
        opened.write({"a": r"C:\neu"})


FOLDERS = {
    "pt-BR": "pt-rBR",
    "he": "iw",
    "id": "in",
    "sr-Latn": "b+sr+Latn",
    "es-419": "b+es+419",
    "zh-Hans": "b+zh+Hans",
    "fil": "fil",
}


@pytest.mark.parametrize(("locale", "folder"), FOLDERS.items())
def test_a_folder_is_named_as_android_does(locale, folder):
    spelling = locale_spelling(NAME)
    assert (spelling.spell(locale), spelling.read(folder)) == (folder, locale)


def test_an_existing_folder_is_used_in_whichever_spelling():
    config = l10n(targets=["he", "id", "zh-Hans"], sources={NAME: "res/values-{locale}/"})
    others = {"res/values-he/strings.xml": "", "res/values-zh-rCN/arrays.xml": ""}
    items = load_config(MemoryTree({"L10N.md": config, NAME: resources(), **others})).items
    assert [item.target.split("/")[1] for item in items] == [
        "values-he",
        "values-in",
        "values-zh-rCN",
    ]


def _build(folder, source, targets):
    for name, content in {"values": source, **targets}.items():
        (folder / "res" / name).mkdir(parents=True)
        (folder / "res" / name / "strings.xml").write_bytes(content.encode())
    return compiled_resources(folder)


@pytest.mark.slow
def test_aapt2_builds_every_locale(tmp_path):
    ignored = '<string name="a" tools:ignore="Typos">Open</string>'
    source = resources(BRAND, ignored, PLURAL, ARRAY, namespaces=NAMESPACES)
    held = "<resources/>"
    targets = {f"values-{f}": filled(NAME, source, held, code) for code, f in FOLDERS.items()}
    dump = _build(tmp_path, source, targets)
    assert dump.count('"«Open»"') == dump.count('"«Large»"') == len(FOLDERS)
    assert 'two="«%1$d files of %2$s»"' in dump


@pytest.mark.slow
def test_the_app_shows_each_reply_as_it_was_meant(tmp_path):
    kinds = {
        "Open it": [],
        "%1$s has %2$d": ["%1$s", "%2$d"],
        "<![CDATA[Open it]]>": [],
        "Open <b>it</b>": ["<b>", "</b>"],
    }
    sources, values, wanted = [], {}, {}
    for kind, kept in kinds.items():
        opened = catalog(NAME, resources(string(kind)))
        replies = awkward_replies(kept, seed=1, count=80)
        for reply, value in accepted(opened, opened.units[0], replies):
            name = f"{'f' if '%' in kind else 's'}{len(sources)}"
            sources.append(string(kind, name))
            values[name] = value
            arguments = {"%1$s": "Ada", "%2$d": "7", "%%": "%"} if "%" in kind else {}
            wanted[name] = filled_in(reply, arguments or dict.fromkeys(kept, ""))
    source = resources(*sources)
    target = catalog(NAME, source).write(values).decode()
    shown = strings_in(_build(tmp_path, source, {"values-de": target}), "de")
    names = [name for name in shown if name.startswith("f")]
    shown |= dict(zip(names, formatted(tmp_path, map(shown.get, names)), strict=True))
    assert [(text, wanted[name]) for name, text in shown.items() if text != wanted[name]] == []
    assert len(shown) == len(wanted)
