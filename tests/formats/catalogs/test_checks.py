import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dragoman.formats.checks import check_phrase, fit_phrase
from dragoman.formats.syntaxes.phrases import make_phrase
from dragoman.formats.syntaxes.registry import guess_syntax
from dragoman.model.units import Phrase
from tests.support.catalogs import catalog, faults

SYNTAXES = [None, "c", "python", "brace", "qt", "ruby c", "shell", "lisp", "java", "chrome dollar"]
PIECES = [*"%{}$<>()@:.|/'\" 1sdt~", "$t(", "{{", "}}", "%(", "%<", "<b>", "</b>", "name", "é"]


def phrase(text, syntax=None):
    return make_phrase(text, syntax or guess_syntax(text), "")


@pytest.mark.parametrize(
    ("text", "placeholders"),
    [
        ("Now 20% savings, 50%off, 5 % more", ()),
        ("Only $5 or $1.50, mail me@example.com", ("me@example.com",)),
        ("See /a%2Fb, <no title>, a < b > c, and {two words}", ()),
        ("%s of %1$d, %.2f, %ld, %@ and %(n)s", ("%s", "%1$d", "%.2f", "%ld", "%@", "%(n)s")),
        ("%{club} owes %<amount>.2f", ("%{club}", "%<amount>.2f")),
        (
            "{{a}}, {{- b}}, {{c, number}}, {{{d}}}",
            ("{{a}}", "{{- b}}", "{{c, number}}", "{{{d}}}"),
        ),
        ("{0}, {name}, {} and ${price}", ("{0}", "{name}", "{}", "${price}")),
        ("See @:menu.open. @.lower:(a.b) {'@'}", ("@:menu.open", "@.lower:(a.b)", "{'@'}")),
        ("no cars | one car | {n} cars", ("{n}", "|")),
        ("$1 met $2 and $USER$", ("$1", "$2", "$USER$")),
        ("%1 of %2", ("%1", "%2")),
        ("Hello %name%", ("%name%",)),
        (
            "The :attribute has :min-:max|<b>:n_left</b>",
            (":attribute", ":min", ":max", "<b>", ":n_left", "</b>", "|"),
        ),
        ("Note: see https://a.example at 9:am, Foo::bar :D", ("https://a.example",)),
        (
            '<0>Go</0><br><a href="{{u}}">on</a>',
            ("<0>", "</0>", "<br>", '<a href="{{u}}">', "</a>"),
        ),
    ],
)
def test_placeholders_are_recognised_and_prose_is_not(text, placeholders):
    assert phrase(text).placeholders == placeholders


@pytest.mark.parametrize(
    ("syntax", "text", "translation"),
    [
        (None, "20% savings", "%20 indirim"),
        (None, "{share}% done", "%{share} tamam"),
        (None, "{{ name }} and {{ name }}", "{{name}}"),
        (None, "The :attribute is due", ":Attributeは必須"),
        (None, "<no title>", "<ohne Titel>"),
        (None, '<img alt="Cat" src="a">', '<img alt="Katze" src="a">'),
        (None, "<b>a</b> <i>b</i>", "<i>b</i> <b>a</b>"),
        ("c", "%s has %d", "%2$d hat %1$s"),
        ("c", "%d percent", "%d %%"),
        ("c", "%<PRIu64> bytes", "%<PRIu64> Bytes"),
        ("python", "%(a)s {b}", "{c} %(a)s"),
        ("brace", "{} of {}", "{1} von {0}"),
        ("qt", "%1 of %L2", "%L2 von %1"),
    ],
)
def test_sound_translations_pass(syntax, text, translation):
    assert check_phrase(phrase(text, syntax), translation) is None


@pytest.mark.parametrize(
    ("syntax", "text", "translation", "fault"),
    [
        (None, "Hello", " \n", "it is empty"),
        (None, "Hello", "Hal\0lo", "it holds the control character U+0000"),
        (None, "Hello", "Hallo \ud800", "it holds the control character U+D800"),
        (None, "Hello", "Hallo {name}", "it invented {name}"),
        (None, "Hello", "<img src=x onerror=y>", "it invented or repeated <img src=x onerror=y>"),
        (None, "{{name}}", "{name}", "it lost {{name}}"),
        (None, "%{name}", "#{name}", "it lost %{name}"),
        (None, "Hello :name", "Hallo :Vorname", "it lost :name"),
        (None, "car|cars", "Autos", "it must have 2 parts with | between them"),
        (None, "%s and %s", "%s", "it lost %s"),
        (None, "a | b | c", "a | b", "it must have 3 parts with | between them"),
        (None, '<a href="/a">x</a>', '<a href="/b">x</a>', 'it lost <a href="/a">'),
        (None, "<b>x</b>", "</b>x<b>", "its tags are not properly nested"),
        ("c", "%s has %d", "%s hat %2$d", "it mixes numbered and unnumbered placeholders"),
        ("c", "%d percent", "%d %.", "it has a lone %, which must be written %%"),
        ("python", "%s has %d", "%2$d hat %1$s", "it lost %s, %d"),
        ("brace", "{a}", "{a} }", "it has a lone }, which must be written }}"),
        ("shell", "In $HOME", "In $HEIM", "it lost $HOME"),
        ("lisp", "~a files", "Dateien", "it lost ~a"),
        ("markdown", "<g1>a</g1>", "a", "it lost <g1>, </g1>"),
    ],
    ids=ascii,
)
def test_faults_are_named(syntax, text, translation, fault):
    assert check_phrase(phrase(text, syntax), translation) == fault


@pytest.mark.parametrize(
    ("text", "translation", "wanted"),
    [
        ("Sign in.<br>It is free.", "Melde dich an. Es ist gratis.", []),
        ("<b>Sign in</b> now", "<b>Jetzt<br/>anmelden</b>", []),
        ("<b>Sign in</b><br>now", "Jetzt anmelden", ["a: it lost <b>, </b>, <br>"]),
        ("Sign in now", "Jetzt<br>anmelden", ["a: it invented or repeated <br>"]),
    ],
)
def test_only_a_person_chooses_where_lines_break(text, translation, wanted):
    assert faults(catalog("en.json", f'{{"a": "{text}"}}'), "a", translation) == wanted
    assert "<br" in check_phrase(phrase(text), translation)


@pytest.mark.parametrize("start", ["", "{n, plural, other {#}} "])
def test_only_a_file_may_lead_a_link_to_another_address(start):
    def linked(address):
        return f'{start}<a href="{address}" target="_blank">Help</a>'

    opened = catalog("en.json", json.dumps({"a": linked("https://example.org/en/help")}))
    own = linked("https://example.org/de/hilfe")
    assert faults(opened, "a", own) == []
    assert faults(opened, "a", own, strict=True)
    assert faults(opened, "a", own.replace("</a>", ""))
    assert faults(opened, "a", linked("javascript:run()"))


def test_a_tag_is_the_same_in_either_kind_of_quotes():
    linked = phrase("Shared with <a href='/about' title='Team'>us</a>")
    assert check_phrase(linked, 'Mit <a href="/about" title="Team">uns</a> geteilt') is None
    assert check_phrase(linked, """Avec <a href='/about' title="L'équipe">nous</a>""") is None
    assert "it lost" in check_phrase(linked, 'Mit <a href="/other" title="Team">uns</a> geteilt')


def test_white_space_at_the_edges_follows_the_source():
    assert fit_phrase(Phrase("\n Name: "), "Nom :\n") == "\n Nom : "
    assert fit_phrase(Phrase("Name"), " Nom ") == "Nom"


@given(st.sampled_from(SYNTAXES), st.lists(st.sampled_from(PIECES), min_size=1).map("".join))
def test_any_text_is_a_sound_translation_of_itself(syntax, text):
    made = phrase(f"a {text}", syntax)
    assert check_phrase(made, made.text) is None
    assert all(placeholder in made.text for placeholder in made.placeholders)


@pytest.mark.parametrize(
    ("translation", "reason"),
    [
        ("Hallo {name}, %s", "it invented %s"),
        ("Hallo {name}, %(who)s", "it invented %(who)s"),
        ("Hallo {name}, 100%sicher, %50'si", None),
        ("\u200b", "it is empty"),
    ],
)
def test_a_plain_source_is_no_licence(translation, reason):
    assert check_phrase(phrase("Hello {name}"), translation) == reason


@pytest.mark.parametrize(
    ("text", "translation", "reason"),
    [
        ("Run <g1/> before you go on.", "<g1/>", "it has no words"),
        ("Run it before you go on.", "…", "it has no words"),
        ("<g1/> and <g2/>", "<g1/>、<g2/>", None),
    ],
)
def test_a_sentence_does_not_vanish(text, translation, reason):
    assert check_phrase(phrase(text, "markdown"), translation) == reason
