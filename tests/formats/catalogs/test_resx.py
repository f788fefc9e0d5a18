""".NET's resources."""

import pytest

from dragoman.formats.checks import check_phrase
from tests.support.catalogs import catalog, faults, filled, texts


def resx(*entries):
    return "<root>\n{}</root>\n".format("".join(f"  {entry}\n" for entry in entries))


def data(name, value, rest="", attributes=""):
    return f'<data name="{name}"{attributes}><value>{value}</value>{rest}</data>'


def test_a_form_gives_a_target_its_strings_and_nothing_of_its_layout():
    source = resx(
        '<metadata name="menu.TrayLocation"><value>17, 17</value></metadata>',
        data("ok.Size", "75, 23", attributes=' type="System.Drawing.Size, System.Drawing"'),
        data("$this.Icon", "AAAB", attributes=' mimetype="application/x-microsoft.net.object"'),
        data("ok.Text", "&amp;Accept"),
        data("&gt;&gt;ok.Name", "ok"),
        data("brand", "Acme", "<comment>{Locked}</comment>"),
        data("hex.Text", "FF00AA", "<comment>@Invariant</comment>"),
    )
    assert filled("a.resx", source) == resx(data("ok.Text", "«&amp;Accept»"))


def test_a_target_keeps_its_own_layout_and_attributes():
    size = data("ok.Size", "90, 23", attributes=' type="System.Drawing.Size"')
    target = resx(size, '<data name="a" mine="1"><value /></data>')
    assert filled("a.resx", resx(data("a", "Open")), target) == resx(
        size, data("a", "«Open»", attributes=' mine="1"')
    )


def test_a_comment_is_a_note_and_may_set_a_limit():
    opened = catalog("a.resx", resx(data("a", "Open", "<comment>A verb. {MaxLength=8}</comment>")))
    assert (opened.keys[0].note, opened.keys[0].max_length) == ("A verb. {MaxLength=8}", 8)


@pytest.mark.parametrize(
    ("value", "fault"),
    [
        ("{1:dd.MM.} {{ {0,-5}", None),
        ("{0] {1}", "it lost {0}"),
        ("{0} {1} {2}", "it invented {2}"),
        ("{0} {1} }", "it has a lone }, which must be written }}"),
    ],
)
def test_what_string_format_would_throw_for(value, fault):
    opened = catalog("a.resx", resx(data("a", "{0} on {1:d}")))
    assert faults(opened, "a", value) == ([f"a: {fault}"] if fault else [])


def test_the_forms_of_a_smart_format_plural_are_prose():
    opened = catalog("a.resx", resx(data("a", "{0:p:One file|{0} files}")))
    assert texts(opened) == {"a": ["{0:p:One file|{0} files}"]}
    (phrase,) = opened.units[0].phrases
    assert check_phrase(phrase, "{0:p:Plik|{0} pliki|{0} plików}") is None
    assert check_phrase(phrase, "{0:p:Plik|{0} pliki") == "its braces do not match"


@pytest.mark.parametrize(("locale", "parts"), [("pl", 3), ("ru", 3), ("sl", 4), ("ar", 6)])
def test_a_smart_format_plural_needs_a_part_for_each_form(locale, parts):
    source = resx(data("a", "{0:plural:file|{0} files}"), data("b", "{0:cond:on|off}"))
    # Another locale's reading of the same source does not stand in.
    assert faults(catalog("a.resx", source), "a", "{0:plural:Datei|{0} Dateien}") == []
    opened = catalog("a.resx", source, locale=locale)
    (phrase,) = opened.units[0].phrases
    enough, too_few = ("{0:plural:x" + "|{0} y" * (n - 1) + "}" for n in (parts, parts - 1))
    reason = f"each plural needs {parts} parts between bars"
    assert check_phrase(phrase, enough) is None
    assert check_phrase(phrase, too_few) == reason
    assert faults(opened, "a", too_few) == [f"a: {reason}"]
    assert faults(opened, "b", "{0:cond:x|y}") == []


def test_a_reply_must_keep_locked_words():
    opened = catalog("a.resx", resx(data("a", "Open Acme", '<comment>{Locked="Acme"}</comment>')))
    (phrase,) = opened.units[0].phrases
    assert check_phrase(phrase, "Acme öffnen") is None
    assert "Acme" in check_phrase(phrase, "Gipfel öffnen")
