"""What a model is sent, what is made of its reply, and what is said of a person's text."""

import json
from random import Random

import pytest

from dragoman.formats.checks import check_phrase
from dragoman.formats.gettext.po_file import spell_field
from dragoman.formats.libraries import LIBRARIES
from dragoman.formats.syntaxes.dates import is_date_pattern
from dragoman.providers.pseudo import accent
from tests.support.catalogs import PO_HEADER, catalog, faults
from tests.support.replies import awkward_replies

VUE = {"libraries": ("vue-i18n",)}
NEXT = {"libraries": ("formatjs",)}
LARAVEL = {"libraries": ("laravel",)}
PO = {"name": "a.pot"}
FILES = "{n, plural, one {# file} other {# files}}"
RANGES = "{0} None|[1,*] :count loaves"
GUIDE = "Read the [guide](/docs/setup) first"
ROLE = "See :ref:`water` and ``brew()``."


def opened_with(text, name="a.json", **settings):
    entry = "\n".join([PO_HEADER, *spell_field("msgid", text), 'msgstr ""\n'])
    opened = catalog(name, entry if name == "a.pot" else json.dumps({"m": text}), **settings)
    return opened, opened.units[0]


@pytest.mark.parametrize(
    ("settings", "source", "reply", "value"),
    [
        (VUE, "Welcome", "Bienvenid@ | {hola", "Bienvenid{'@'} {'|'} {'{'}hola"),
        (VUE, "Mail a{'@'}b", "Schreib a@b", "Schreib a{'@'}b"),
        (VUE, "Open @:app.name now", "打开@:app.name。", "打开@:{'app.name'}。"),
        (VUE, "{n} percent", "%{n}", "{'%'}{n}"),
        ({"syntax": "vue-i18n-8"}, "Open @:app now", "Öffne @:app. @", "Öffne @:(app). @"),
        (NEXT, "The <b>app</b>", "L'<b>appli</b>", "L’<b>appli</b>"),
        ({"syntax": "plain"}, "Use {braces} or %s", "Nimm {Klammern}", "Nimm {Klammern}"),
        (LARAVEL, "The :attribute field", "Kentän :attributen", "Kentän :attributen"),
        (LARAVEL, RANGES, "{0} Keine | [1,*] :count Brote", "{0} Keine|[1,*] :count Brote"),
        (PO, "_Open Recent", "Zuletzt geöffnet", "_Zuletzt geöffnet"),
        (PO, "Save _As…", "Speichern als…", "Speichern _als…"),
        (PO, "Save _As…", "另存为…", "另存为(_A)…"),
        (PO, "&Save and quit", "&Sichern & beenden", "&Sichern && beenden"),
        (PO, "_Open %(file_name)s", "%(file_name)s öffnen", "%(file_name)s _öffnen"),
        (PO, "Set user_name", "Namen setzen", "Namen setzen"),
        (PO, ROLE, "见:ref:`water`和``brew()``。", "见\\ :ref:`water`\\ 和\\ ``brew()``。"),
        (PO, "See :ref:`water`", "1. :ref:`Wasser <water>` *", "\\1. :ref:`Wasser <water>` \\*"),
        ({}, "MMM d 'at' HH:mm", "d MMM 'um' HH:mm", "d MMM 'um' HH:mm"),
    ],
)
def test_a_reply_is_escaped(settings, source, reply, value):
    opened, unit = opened_with(source, **settings)
    assert check_phrase(unit.phrases[0], reply) is None
    assert opened.compose(unit, [reply]) == value
    assert list(opened.check(unit, value, strict=True)) == []
    # A model may give back a text that it was shown, escapes and all.
    assert opened.compose(unit, [value]) == value


@pytest.mark.parametrize(
    ("settings", "source", "reply", "reason"),
    [
        ({}, "a | {n} b", "@ | {n} b", "vue-i18n reads @ as syntax"),
        (VUE, "one | {n} seats", "{n} Platz | Plätze", "its part 2 lost {n}"),
        (VUE, "one | {n} seats", " | {n} Plätze", "its part 1 is empty"),
        (NEXT, "Less than one", "Weniger <als eins", "start of a tag"),
        (LARAVEL, RANGES, "[1,*] :count Brote|{0} Keine", "its part 1"),
        ({"locale": "cs"}, ":count a|:count b", ":count a|:count b", "it must have 3 parts"),
        ({}, GUIDE, "Lies die [Anleitung](/doku/setup)", "it lost /docs/setup"),
        ({}, "See https://a.example/help.", "Siehe https://a.example/hilfe.", "it lost https"),
        (NEXT, "Mail help@a.example", "Schreib hilfe@a.example", "it lost help@a.example"),
        ({}, "Run `make all` now", "Starte `mach alles`", "it lost `make all`"),
        ({}, "This is **bold** text", "Das ist ** fett **", "it lost bold text"),
        ({}, "MMM d 'at' HH:mm", "T. MMM 'um' HH:mm", "it changed the letters"),
        (PO, ROLE, "Siehe :ref:`water` und ``brauen()``.", "it lost or changed ``brew()``"),
    ],
)
def test_a_reply_is_asked_for_again(settings, source, reply, reason):
    _, unit = opened_with(source, **settings)
    assert reason in check_phrase(unit.phrases[0], reply)


@pytest.mark.parametrize(
    ("settings", "source", "value", "verdict"),
    [
        (VUE, "Welcome", "Bienvenid@", "error"),
        (VUE, "Open @:app now", "Öffne @:app!", "error"),
        (VUE, "Open @:app now", "Öffne @.lower:{'app'}!", "fine"),
        (VUE, "Open @:app now", "Öffne die Fähre", "fine"),
        (VUE, "Open @:app now", "Öffne @:anwendung", "error"),
        (VUE, "Ready.", "तैयार हैं |", "error"),
        (VUE, "one | {n} seats", "0 | 1 | {count} miejsca | {count} miejsc", "fine"),
        ({}, "Open $t(app) now", "Öffne die Fähre", "fine"),
        ({}, "Open $t(app) for {{name}}", "Öffne die Fähre", "error"),
        ({"locale": "cs"}, ":count a|:count b", ":count a|:count b", "warning"),
        ({"locale": "ja"}, "One a|:count b", "一つ|:count 個", "warning"),
        ({"locale": "cs"}, RANGES, "{0} Nic|{1} Chléb|[2,4] :count a|[5,*] :count b", "fine"),
        ({"locale": "zh"}, RANGES, "{0} 没有|[1，*] :count 个", "error"),
        (NEXT, "The <b>app</b>", "L'<b>appli</b>", "error"),
        (NEXT, "Pay ${sum}", "Zahle {sum} $", "fine"),
        ({}, FILES, "{n, plural, one {} other {# Dateien}}", "error"),
        ({}, FILES, "{n} Datei{n, plural, one {} other {en}}", "fine"),
        ({}, FILES, "Dateien", "error"),
        ({}, FILES, "{n} Dateien", "refused when typed"),
        ({"locale": "ja"}, FILES, "{n} 個", "fine"),
        ({"locale": "fr"}, FILES, "{n, plural, one {# a} other {# b}}", "fine"),
        ({"locale": "pl"}, FILES, "{n, plural, one {# a} few {# b} other {# c}}", "fine"),
        ({}, GUIDE, "Lies die [Anleitung](/de/docs/setup)", "fine"),
        ({}, GUIDE, "Lies die [Anleitung] (/docs/setup)", "refused when typed"),
        ({}, "DD/MM/YYYY", "TT.MM.JJJJ", "fine"),
        (PO, "_Open", "Öffnen", "warning"),
        (PO, ROLE, "Siehe :ref: `water` und ``brew()``.", "error"),
        (PO, ROLE, "见:ref:`water`和``brew()``。", "error"),
        (PO, ROLE, "Siehe :ref:`Wasser<water>` und ``brew()``.", "fine"),
        (PO, ROLE, "Siehe :ref:`wasser` und ``brew()``.", "warning"),
    ],
)
def test_a_persons_text(settings, source, value, verdict):
    opened, unit = opened_with(source, **settings)
    findings = [finding.is_error for finding in opened.check(unit, value)]
    is_refused = bool(faults(opened, unit.key, value, strict=True))
    found = "refused when typed" if is_refused else "warning" if findings else "fine"
    assert ("error" if any(findings) else found) == verdict


@pytest.mark.parametrize(
    ("locale", "sent"),
    [
        ("de", "One shelf|:count shelves"),
        ("cs", "One shelf|:count shelves|:count shelves"),
        ("ru", ":count shelves|:count shelves|:count shelves"),
        ("ja", ":count shelves"),
    ],
)
def test_laravel_gets_a_part_for_each_form(locale, sent):
    _, unit = opened_with("One shelf|:count shelves", locale=locale)
    assert (unit.source, unit.phrases[0].text) == ("One shelf|:count shelves", sent)


@pytest.mark.parametrize(
    ("locale", "source", "sent"),
    [
        ("pl", "Apple|Apples", "Apple|Apples|Apples"),
        ("ja", "{0} None|One apple|%count% apples", "{0} None|%count% apples"),
        ("ja", "Yes|No", "Yes|No"),
        ("ja", "Apples | Apple shop", "Apples | Apple shop"),
    ],
)
def test_symfony_gets_a_part_for_each_form(locale, source, sent):
    _, unit = opened_with(source, locale=locale, libraries=("symfony",))
    assert unit.phrases[0].text == sent


def test_symfonys_ranges_are_no_words():
    _, unit = opened_with("{1} One tag|]1,Inf[ Many tags")
    assert "]1,Inf[" in unit.phrases[0].placeholders
    assert "]1,Inf[" in check_phrase(unit.phrases[0], "{1} Ein Tag|]1,Unendlich[ Viele Tags")


SONGS = "One song |||| %{smart_count} songs"


@pytest.mark.parametrize(
    ("locale", "source", "sent"),
    [
        ("de", SONGS, SONGS),
        ("pl", "Song||||Songs", "Song||||Songs||||Songs"),
        ("ru", SONGS, " |||| ".join(["%{smart_count} songs"] * 3)),
        ("ja", SONGS, "%{smart_count} songs"),
        ("ja", "| Song |||| Album |", "| Song |||| Album |"),
    ],
)
def test_polyglot_gets_a_part_for_each_form(locale, source, sent):
    _, unit = opened_with(source, locale=locale)
    assert unit.phrases[0].text == sent


@pytest.mark.parametrize(
    ("text", "reason", "finding"),
    [
        ("a |||| %{smart_count} b", "it must have 3 parts with ||||", "the language needs 3"),
        ("a |||| %{smart_count} b ||||| %{smart_count} c", "3 parts", "a bar that would be shown"),
        ("a |||| %{smart_count} b |||| c", "its part 3 lost %{smart_count}", ""),
    ],
)
def test_a_polyglot_plural_needs_each_form(text, reason, finding):
    opened, unit = opened_with(SONGS, locale="pl")
    assert reason in check_phrase(unit.phrases[0], text)
    found = [each.message for each in opened.check(unit, text)]
    assert [finding in message for message in found] == [True] * bool(finding)


def test_each_part_between_four_bars_keeps_a_name_in_plain_braces():
    _, unit = opened_with("{n} song |||| {n} songs")
    assert check_phrase(unit.phrases[0], "{n} Lied |||| Lieder") == "its part 2 lost {n}"


def test_three_bars_for_polyglots_four_are_an_error():
    opened, unit = opened_with(SONGS)
    assert [each.is_error for each in opened.check(unit, "a ||| %{smart_count} b")] == [True]


@pytest.mark.parametrize(
    "kept", ["%userName%", "%APPDATA%", "<%= user.name %>", "$(PRODUCT_NAME)", "{$a->name}"]
)
def test_a_name_within_a_placeholder_is_no_word(kept):
    _, unit = opened_with(f"Hello {kept} there")
    assert unit.phrases[0].placeholders == (kept,)
    assert check_phrase(unit.phrases[0], f"Hallo {kept} dort") is None
    assert "it lost" in check_phrase(
        unit.phrases[0], f"Hallo {kept.replace('A', 'Ä').replace('a', 'ä')}"
    )


@pytest.mark.parametrize(
    ("other", "kept"), [("Of __total_size__", ("__name__",)), ("It is __not safe__", ())]
)
def test_a_file_tells_names_between_underscores_from_bold_text(other, kept):
    texts = {"a": "Hello __name__", "b": "Open __appName__ or __file__", "c": other}
    assert catalog("a.json", json.dumps(texts)).units[0].phrases[0].placeholders == kept


@pytest.mark.parametrize(
    ("key", "reply", "value"),
    [
        ("a", "%[2]q hat %[1]s", "%[2]q hat %[1]s"),
        ("a", "%[2]q hat jemand", None),
        ("b", "%[2]d von %[1]s", "%[2]d von %[1]s"),
        ("b", "%2$d von %1$s", "%[2]d von %[1]s"),
        ("b", "%d von %s", None),
    ],
)
def test_go_numbers_its_arguments_in_brackets(key, reply, value):
    opened = catalog("a.json", json.dumps({"a": "%[1]s has %[2]q", "b": "%s has %d"}))
    [unit] = (each for each in opened.units if each.key == key)
    assert bool(check_phrase(unit.phrases[0], reply)) == (value is None)
    assert value is None or opened.compose(unit, [reply]) == value
    assert bool(list(opened.check(unit, reply))) == (value != reply)


PLATFORMS = {
    "_locales/en/messages.json": '{"a": {"message": "%s"}}',
    "a.strings": '"a" = "%s";',
    "values/strings.xml": '<resources><string name="a">%s</string></resources>',
    "a.ts": "<TS><context><name>a</name><message><source>%s</source></message></context></TS>",
}


@pytest.mark.parametrize("name", PLATFORMS)
def test_an_app_may_fill_in_names_that_its_platform_does_not_know(name):
    [unit] = catalog(name, PLATFORMS[name] % "{{#all}}All {{count}} of {kind}{{/all}}").units
    assert unit.phrases[0].placeholders == ("{{#all}}", "{{count}}", "{kind}", "{{/all}}")


@pytest.mark.parametrize("name", ["a.strings", "values/strings.xml"])
def test_an_icu_message_on_a_phone_gets_the_forms_of_the_language(name):
    opened = catalog(name, PLATFORMS[name] % FILES, locale="pl")
    [unit] = opened.units
    value = opened.compose(unit, ["# plik", "# pliki", "# plików", "# pliku"])
    assert value == "{n, plural, one {# plik} few {# pliki} many {# plików} other {# pliku}}"
    assert catalog(name, PLATFORMS[name] % "Type {n, plural, and more").units


def test_a_bar_in_a_title_is_no_plural():
    _, unit = opened_with("Help | Acme", locale="cs", **LARAVEL)
    assert unit.phrases[0].text == "Help | Acme"


@pytest.mark.parametrize(
    ("one", "other", "kept"),
    [
        ("{{count}} file", "{{count}} files", ""),
        ("{{amount}} file", "{{amount}} files", ""),
        ("{{user}} has {{amount}} file", "{{user}} has {{amount}} files", "{{user}}"),
        ("%(minutes)d min in %(room)s", "%(minutes)d mins in %(room)s", "%(room)s"),
        ("%(size)s byte", "%(size)s bytes", ""),
    ],
)
def test_arabic_needs_no_digit_for_zero_one_and_two(one, other, kept):
    entry = f'msgid "{one}"\nmsgid_plural "{other}"\nmsgstr[0] ""\nmsgstr[1] ""\n'
    tree = json.dumps({"n_one": one, "n_other": other})
    for opened in (catalog("a.pot", entry, locale="ar"), catalog("a.json", tree, locale="ar")):
        refused = [bool(faults(opened, u.key, f"ملفان {kept}", strict=True)) for u in opened.units]
        assert refused == [False] * 3 + [True] * 3
        assert bool(faults(opened, opened.units[1].key, "ملف")) == bool(kept)


@pytest.mark.parametrize("syntax", ["", *LIBRARIES])
def test_an_awkward_source_can_be_translated(syntax):
    kept = ["{name}", ":count", "@:a.b", "https://a.example/x", "[a](/b)", ":ref:`a <b>`", "`c`"]
    rng = Random(1)
    sources = [
        text.replace("\0", rng.choice(kept)) for text in awkward_replies(["\0"], seed=9, count=50)
    ]
    opened = catalog("a.json", json.dumps(dict(enumerate(sources))), syntax=syntax, locale="cs")
    phrases = [phrase for unit in opened.units for phrase in unit.phrases]
    assert [p.text for p in phrases if check_phrase(p, p.text)] == []
    assert sum(bool(check_phrase(p, accent(p))) for p in phrases) <= len(phrases) // 20


def test_date_patterns_are_told_from_words():
    patterns = "MMM d, yyyy|dd/MM/yy|h:mm a|EEEE|MMMM Do YYYY|F j, Y|Y-m-d H:i|yyyyMMdd|M/d"
    words = "Add|Mild|Y/N|N/A|A-Z|a.m.|Hmm|mm|MM|X|Do|I'd|[Draft]|Ms. M|Small, Medium|S/M/L|km/h"
    assert [text for text in patterns.split("|") if not is_date_pattern(text)] == []
    assert [text for text in words.split("|") if is_date_pattern(text)] == []
    assert not any(map(is_date_pattern, ["Add a (small) file", "Adding: all", "and so on"]))
