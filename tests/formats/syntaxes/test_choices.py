"""Syntaxes with words inside their brackets: MediaWiki's, typesafe-i18n's, intervals and styles."""

import json

import pytest

from dragoman.formats.checks import check_phrase
from dragoman.providers.pseudo import accent
from tests.support.catalogs import catalog, faults
from tests.support.node import run_node
from tests.support.replies import accepted, awkward_replies

WIKI = {"syntax": "mediawiki"}
TYPESAFE = {"libraries": ("typesafe-i18n",)}
PAGES = "$2 {{GENDER:$3|moved}} {{PLURAL:$1|a page|$1 pages}}"
LINKS = "See [[Special:Log|the log]] of {{SITENAME}}, or [$1 ask us]"
OWNER = "Show {who|{me: my, *: their}} files"
SEATS = "(1)[One seat];(2-inf)[{{count}} seats];"
COLOURED = {"a": "<gold>Welcome", "b": "<red>Stop", "c": "§aReady"}
DRUPAL = {"a": "@count comments"}
PACKAGES = ["banana-i18n@2.4.0", "typesafe-i18n@5.26.2"]
SHOW = """
import {readFileSync} from "node:fs";
import Banana from "banana-i18n";
import {i18nString} from "typesafe-i18n";
const show = {
  wiki: (locale, m, n) => new Banana(locale, {messages: {m}, wikilinks: true}).i18n("m", n),
  typesafe: (locale, m, n) => i18nString(locale)(m, {n}),
};
console.log(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map(([library, ...rest]) => {
  try { return show[library](...rest); } catch (error) { return `threw ${error.message}`; }
})));
"""


def opened_with(text, others=(), **settings):
    opened = catalog("a.json", json.dumps({"m": text, **dict(others)}), **settings)
    return opened, opened.units[0]


@pytest.mark.parametrize(
    ("settings", "locale", "source", "sent"),
    [
        ({}, "de", PAGES, PAGES),
        ({}, "fr", "{{PLURAL:$1|A page|$1 pages}}", "{{PLURAL:$1|$1 pages|$1 pages}}"),
        ({}, "cs", "{{PLURAL:$1|A page|$1 pages}}", "{{PLURAL:$1|A page|$1 pages|$1 pages}}"),
        ({}, "ru", "$1 {{plural:$1|page|pages}}", "$1 {{plural:$1|page|pages|pages}}"),
        ({}, "ja", "{{PLURAL:$1|0=None|A page|$1 pages}}", "{{PLURAL:$1|$1 pages|0=None}}"),
        ({}, "de", "{{PLURAL:$1|[[A|one]]}}", "{{PLURAL:$1|[[A|one]]|[[A|one]]}}"),
        (TYPESAFE, "de", "{n:number} file{{s}}", "{n} {{file|files}}"),
        (TYPESAFE, "de", "Hi {name?:string|upper}, {who?}", "Hi {name|upper}, {who}"),
        (TYPESAFE, "ja", "{n} cit{{y|ies}}", "{n} {{city|cities}}"),
        (TYPESAFE, "fr", "{{n:A file|?? files}}", "{{n:?? files|?? files}}"),
        (TYPESAFE, "fr", "{{No file|A file|?? files}}", "{{No file|?? files|?? files}}"),
        (TYPESAFE, "pl", "{n} file{{s}}", "{n} {{|file||files|files|files}}"),
        (TYPESAFE, "de", OWNER, OWNER),
    ],
)
def test_a_plural_gets_a_part_for_each_form(settings, locale, source, sent):
    _, unit = opened_with(source, locale=locale, **settings)
    assert [phrase.text for phrase in unit.phrases] == [sent]


@pytest.mark.parametrize(
    ("settings", "source", "value"),
    [
        ({}, PAGES, "$2 {{GENDER:$3|ɱóṽéð}} {{PLURAL:$1|á þáĝé|$1 þáĝéš}}"),
        ({}, LINKS, "Šéé [[Special:Log|ţĥé ļóĝ]] óƒ {{SITENAME}}, óŕ [$1 ášķ úš]"),
        (WIKI, "{{GRAMMAR:genitive|{{SITENAME}}}} x", "{{GRAMMAR:genitive|{{SITENAME}}}} ẋ"),
        (WIKI, "[{{fullurl:$1|a=$2}} Go] [[$3]]", "[{{fullurl:$1|a=$2}} Ĝó] [[$3]]"),
        (TYPESAFE, "{n:number} file{{s}}", "{n} {{ƒíļé|ƒíļéš}}"),
        (TYPESAFE, "{a:string} {b:Date|short}", "{a} {b|short}"),
        (TYPESAFE, OWNER, "Šĥóŵ {who|{me: ɱý, *: ţĥéíŕ}} ƒíļéš"),
        ({}, SEATS, "(1)[Óñé šéáţ];(2-inf)[{{count}} šéáţš];"),
        ({}, "[color=red]Hot[/color] [sic]", "[color=red]Ĥóţ[/color] [šíç]"),
        ({"others": COLOURED}, "Use /<command> <red> <name>", "Úšé /<command> <red> <ñáɱé>"),
        ({}, "<color=red>Hot</color> <a=b>", "<color=red>Ĥóţ</color> <á=ƀ>"),
        ({}, "\x1b[31mEnds\x1b[0m <t:1:R> <!here>", "\x1b[31mÉñðš\x1b[0m <t:1:R> <!here>"),
        ({}, "^[%lld day](inflect: true)", "^[%lld ðáý](inflect: true)"),
        ({"others": DRUPAL}, "Saved %site-name by @user", "Šáṽéð %site-name ƀý @user"),
        ({}, "Moored on $DATE for $5", "Ṁóóŕéð óñ $DATE ƒóŕ $5"),
        ({"others": {"a": "$ship of $port"}}, "Hail $name", "Ĥáíļ $name"),
        ({}, "Save $money", "Šáṽé $ɱóñéý"),
        ({}, "Allow @mentions", "Áļļóŵ @ɱéñţíóñš"),
        ({}, "Pick <red> by §1", "Þíçķ <ŕéð> ƀý §1"),
        ({}, "{#link to=|/a|}Go{/link} {#icon/}", "{#link to=|/a|}Ĝó{/link} {#icon/}"),
        ({"libraries": ("slang",)}, "See ${tap(the terms)}", "Šéé ${tap(ţĥé ţéŕɱš)}"),
        ({}, "See [%key:common::host%]", "Šéé [%key:common::host%]"),
        ({}, "{% if a %}Yes{% endif %}", "{% if a %}Ýéš{% endif %}"),
        ({}, "=> core.ref.log_in", "=> core.ref.log_in"),
    ],
)
def test_only_words_are_translated(settings, source, value):
    opened, unit = opened_with(source, **settings)
    replies = [accent(phrase) for phrase in unit.phrases]
    assert not any(map(check_phrase, unit.phrases, replies))
    assert opened.compose(unit, replies) == value
    assert list(opened.check(unit, value, strict=True)) == []


@pytest.mark.parametrize(
    ("settings", "source", "reply", "reason"),
    [
        ({}, PAGES, "$2 verschob {{PLURAL:$1|eine|$1 Seiten}}", "it lost {{GENDER:$3|"),
        ({}, PAGES, "$2 {{GENDER:$3|a}} {{PLURAL:$1|$1 Seiten}}", "must have 2 parts"),
        ({}, PAGES, "$2 {{GENDER:$3|a}} {{PLURAL:$1|$1 a|Seiten}}", "part 2 of {{PLURAL:$1|"),
        ({}, PAGES, "$2 {{GENDER:$3|a} {{PLURAL:$1|b|$1 c}}", "do not match"),
        ({}, LINKS, "[[Spezial:Log|a]] {{SITENAME}} [$1 b]", "it lost [[Special:Log|"),
        ({}, LINKS, "[[Special:Log|a]] {{SITENAME}} [$1 b", "it has a ]"),
        (WIKI, "Welcome", "Willkommen {hier}", "it has a {"),
        (TYPESAFE, "{n} file{{s}}", "{n} {{Datei|Dateien: alle}}", "a colon"),
        (TYPESAFE, "{n} file{{s}}", "{n} Dateien", "it lost {{"),
        (TYPESAFE, "{day|short} due", "{day} fällig", "it lost {day|short}"),
        (TYPESAFE, OWNER, "{who|{ich: meine, *: ihre}} Dateien", "it changed the cases"),
        ({}, SEATS, "(1)[Ein Platz; frei];(2-inf)[{{count}} Plätze];", "no ; in its words"),
        ({}, SEATS, "(1)[Ein Platz];(2-unendlich)[{{count}} Plätze];", "it changed the ranges"),
        ({}, "<color=red>Hot</color>", "<color=rot>Heiß</color>", "it lost <color=red>"),
        ({"others": DRUPAL}, "Saved %site", "%seite gespeichert", "it lost %site"),
        ({}, "Ends <t:{at}:R>", "Endet <z:{at}:R>", "it lost <t:{at}:R>"),
        ({}, "[b]Hot[/b]", "[fett]Heiß[/fett]", "it lost [b], [/b]"),
        ({"others": COLOURED}, "<red>Hot", "<rot>Heiß", "it lost <red>"),
    ],
)
def test_a_reply_is_asked_for_again(settings, source, reply, reason):
    _, unit = opened_with(source, **settings)
    assert reason in check_phrase(unit.phrases[0], reply)


@pytest.mark.parametrize(
    ("settings", "source", "value", "verdict"),
    [
        ({}, PAGES, "$2 ($3) verschob $1 Seiten", "fine"),
        ({}, PAGES, "{{GENDER:$2|Er|Sie}} verschob $1 Seiten", "error"),
        ({}, PAGES, "$2 verschob {{PLURAL:$1|eine|$1 Seiten}", "error"),
        ({"locale": "pl"}, PAGES, "$2 {{PLURAL:$1|a|$1 b}}", "warning"),
        ({}, LINKS, "Siehe [[Spezial:Logbuch]], oder [$1 frag]", "fine"),
        ({}, "{{GENDER:$1|<b>Hi</b>}}", "{{GENDER:$1|<b>a</b>|<b>b</b>}}", "fine"),
        ({}, "Press <kbd>F1</kbd>", '<kbd dir="ltr">F1</kbd> לחצו', "fine"),
        (TYPESAFE, "{n:number} file{{s}}", "{n} Datei{{en}}", "fine"),
        (TYPESAFE, "{n:number} file{{s}}", "{anzahl} Dateien", "error"),
        (TYPESAFE, "{n} file{{s}}", "{n} {{|a||b|c}}", "warning"),
        (TYPESAFE, OWNER, "Dateien von {who}", "fine"),
        ({}, SEATS, "(1)[Místo];(2-4)[{{count}} místa];(5-inf)[{{count}} míst];", "fine"),
        ({}, SEATS, "(1)[Platz] (2-inf)[{{count}} Plätze", "error"),
        ({}, "[b]Hot[/b]", "Heiß", "fine"),
        ({}, "%d years %s", "%[2]s %[1]d Jahren", "fine"),
        ({}, "%d years %s", "%[2]s Jahren", "error"),
        ({}, "[b]Hot[/b]", "[fett]Heiß[/b]", "error"),
    ],
)
def test_a_persons_text(settings, source, value, verdict):
    opened, unit = opened_with(source, **settings)
    warned = "warning" if list(opened.check(unit, value)) else "fine"
    assert ("error" if faults(opened, unit.key, value) else warned) == verdict


def test_plurals_within_plurals_do_not_multiply_without_end():
    source = "{{PLURAL:$1|" * 40 + "page" + "}}" * 40
    _, unit = opened_with(source, locale="ar")
    assert len(unit.phrases[0].text) < 400 * len(source)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("library", "settings", "source"),
    [("wiki", WIKI, "{{PLURAL:$1|one|other}}"), ("typesafe", TYPESAFE, "{{n:one|other}}")],
)
def test_the_library_picks_the_part_that_the_model_is_told_of(library, settings, source):
    cases, expected = [], []
    for locale in ["de", "fr", "cs", "pl", "ru", "ar", "lt", "lv", "sl", "cy", "he", "ro", "ja"]:
        _, unit = opened_with(source, locale=locale, **settings)
        (phrase,) = unit.phrases
        told = phrase.note.split("Part ")[1:]
        head = source[: source.index("one")]
        value = (
            head
            + "|".join(f"p{index}" if "Leave" not in use else "" for index, use in enumerate(told))
            + "}}"
        )
        for index, use in enumerate(told):
            numbers = use.partition("n = ")[2].partition(".")[0].replace(",", " ").split()
            for number in filter(str.isdigit, numbers):
                cases.append([library, locale, value, int(number)])
                expected.append(f"p{index}")
    assert len(cases) > 150
    assert run_node(SHOW, PACKAGES, cases) == expected


@pytest.mark.slow
@pytest.mark.parametrize(
    ("library", "settings", "source", "count"),
    [("wiki", WIKI, "{{PLURAL:$1|a|$1 b}}", "$1"), ("typesafe", TYPESAFE, "{{n:a|?? b}}", "??")],
)
def test_the_library_shows_a_reply_as_it_was_meant(library, settings, source, count):
    opened, unit = opened_with(source, **settings)
    start = source[: source.index("a|") + 2]
    replies = (f"{start}{text}}}}}" for text in awkward_replies([count], seed=9))
    pairs = accepted(opened, unit, replies)
    shown = run_node(SHOW, PACKAGES, [[library, "de", value, 5] for _, value in pairs])
    meant = [reply[len(start) : -2].replace(count, "5").strip() for reply, _ in pairs]
    assert [text.strip() for text in shown] == meant
