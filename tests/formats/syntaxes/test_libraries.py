"""Each syntax, judged by the library that reads it."""

import gettext
import io
import json
import re
import subprocess

import pytest
from docutils import nodes
from docutils.frontend import get_default_settings
from docutils.parsers.rst import Parser
from docutils.utils import new_document

from dragoman.formats.gettext.po_file import spell_field
from dragoman.formats.plurals import SAMPLE_NUMBERS
from dragoman.formats.syntaxes.form_rules import laravel_forms, polyglot_forms, symfony_forms
from tests.support.catalogs import PO_HEADER, assert_compiles, catalog, fill
from tests.support.debian import debian_program
from tests.support.node import run_node
from tests.support.replies import accepted, awkward_replies, filled_in

pytestmark = pytest.mark.slow

PACKAGES = [
    *["vue-i18n@11.1.12", "vue-i18n-9@npm:vue-i18n@9.14.5", "vue@3.5.22"],
    *["use-intl@4.3.12", "react@19.1.1", "i18next@21.10.0", "node-polyglot@2.6.0"],
]
OLD_VUE = ["vue-i18n@8.28.2", "vue@2.7.16"]
SHOW = """
import {readFileSync} from "node:fs";
const {library, values, locale, count} = JSON.parse(readFileSync(0, "utf8"));
const args = {name: "Ada", count};
const vue = async (name) => {
  const {createI18n} = await import(name);
  return (m) => createI18n({legacy: false, locale, warnHtmlMessage: false,
    messages: {[locale]: {m, brand: "Ferry"}}}).global.t("m", args);
};
const show = await {
  "vue-11": () => vue("vue-i18n"),
  "vue-9": () => vue("vue-i18n-9"),
  "vue-8": async () => {
    const [Vue, I18n] = [(await import("vue")).default, (await import("vue-i18n")).default];
    Vue.use(I18n);
    return (m) => new I18n({locale, messages: {[locale]: {m, brand: "Ferry"}}})
      .tc("m", count, args);
  },
  "next-intl": async () => {
    const {createTranslator} = await import("use-intl/core");
    return (m) => createTranslator({locale, messages: {m}, onError(error) { throw error; }})
      .markup("m", {...args, b: (text) => `⟦${text}⟧`});
  },
  i18next: async () => {
    const i18next = (await import("i18next")).default;
    return (m) => {
      const app = i18next.createInstance();
      app.init({lng: locale, resources: {[locale]: {translation: {m, brand: "Ferry"}}}});
      return app.t("m", args);
    };
  },
}[library]();
console.log(JSON.stringify(values.map((value) => {
  try { return show(value); } catch (error) { return `threw ${error.message}`; }
})));
"""
LARAVEL = """
require "Illuminate/Translation/autoload.php";
$given = json_decode(file_get_contents("php://stdin"), true);
echo json_encode(array_map(function ($case) {
    [$locale, $value, $numbers] = $case;
    $loader = new Illuminate\\Translation\\ArrayLoader;
    $loader->addMessages($locale, "app", ["m" => $value]);
    $translator = new Illuminate\\Translation\\Translator($loader, $locale);
    return array_map(fn ($n) => $translator->choice("app.m", $n, ["name" => "Ada"]), $numbers);
}, $given));
"""
ARGUMENTS = {"{{name}}": "Ada", "{name}": "Ada", "@:brand": "Ferry", "$t(brand)": "Ferry"}


def shown(library, values, count=1):
    given = {"library": library, "values": values, "locale": "de", "count": count}
    return run_node(SHOW, OLD_VUE if library == "vue-8" else PACKAGES, given)


def shown_by_laravel(cases):
    return run_php(LARAVEL, cases)


def run_php(script, cases):
    command = [debian_program("php"), "-d", "display_errors=stderr", "-r", script]
    for library in ("Illuminate", "Symfony/Contracts"):
        debian_program(f"/usr/share/php/{library}/Translation/autoload.php")
    done = subprocess.run(command, input=json.dumps(cases), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def written(source, replies, name="a.json", at_least=0.5, **settings):
    """Each reply that passes, with its value as the file gives it back."""
    opened = catalog(name, json.dumps({"m": source}), **settings)
    pairs = accepted(opened, opened.units[0], replies, at_least=at_least)
    return [(reply, json.loads(opened.write({"m": value}))["m"]) for reply, value in pairs]


def differences(pairs, texts, expect):
    found = zip(pairs, texts, strict=True)
    return [(reply, value, text) for (reply, value), text in found if text != expect(reply)]


def apart_from_link(reply):
    """`@:brand` and a letter is a link to another key, which is rightly asked for again."""
    return not re.search(r"@:brand[./]?[\w-]", reply, re.ASCII)


@pytest.mark.parametrize(
    ("libraries", "judges", "at_least"),
    [
        (("vue-i18n",), ["vue-11", "vue-9"], 0.9),
        (("vue-i18n-8",), ["vue-8"], 0.7),
        ((), ["vue-11", "vue-9", "vue-8"], 0.1),
    ],
    ids=["new", "old", "unknown"],
)
def test_vue_i18n(libraries, judges, at_least):
    replies = filter(apart_from_link, awkward_replies(["{name}", "@:brand"], seed=1))
    pairs = written("Hi {name}, open @:brand now", replies, at_least=at_least, libraries=libraries)
    for judge in judges:
        texts = shown(judge, [value for _, value in pairs])
        assert differences(pairs, texts, lambda reply: filled_in(reply, ARGUMENTS)) == []


def test_vue_i18n_plurals():
    replies = (f"eins | {text}" for text in awkward_replies(["{count}"], seed=2))
    pairs = written("one seat | {count} seats", replies, at_least=0.8, libraries=("vue-i18n",))
    texts = shown("vue-11", [value for _, value in pairs], count=5)
    assert not differences(pairs, texts, lambda r: r[6:].lstrip(" \n").replace("{count}", "5"))


def straight(text):
    """An apostrophe beside syntax is written as a typographic one, and two are one."""
    return re.sub("['‘’]+", "'", text)


@pytest.mark.parametrize(
    ("source", "kept"),
    [
        ("Hi {name}, start the <b>app</b>", ["{name}", "<b>", "App</b>"]),
        ("Start the app", []),
        ("{count, plural, other {# seats for {name}}}", ["#", "{name}"]),
    ],
)
def test_next_intl(source, kept):
    replies = [r for r in awkward_replies(kept, seed=3) if r.count("#") == 1 or "#" not in kept]
    pairs = written(source, replies, at_least=0.85, libraries=("formatjs",), locale="ja")
    arguments = {**ARGUMENTS, "<b>": "⟦", "</b>": "⟧", **({"#": "1"} if "#" in kept else {})}
    texts = map(straight, shown("next-intl", [value for _, value in pairs]))
    assert differences(pairs, texts, lambda reply: straight(filled_in(reply, arguments))) == []


def test_i18next():
    replies = awkward_replies(["{{name}}", "$t(brand)"], seed=4)
    pairs = written("Hi {{name}}, open $t(brand)", replies, at_least=0.85)
    texts = map(straight, shown("i18next", [value for _, value in pairs]))
    assert differences(pairs, texts, lambda reply: straight(filled_in(reply, ARGUMENTS))) == []


OLD_I18NEXT = """
import {readFileSync} from "node:fs";
import i18next from "i18next";
const {files, numbers} = JSON.parse(readFileSync(0, "utf8"));
console.log(JSON.stringify(Object.entries(files).map(([lng, translation]) => {
  const app = i18next.createInstance();
  app.init({lng, compatibilityJSON: "v3", resources: {[lng]: {translation}}});
  return numbers.map((count) => app.t("n", {count}));
})));
"""
LANGUAGES = [
    "ar",
    "az",
    "be",
    "bs",
    "cs",
    "cy",
    "de",
    "dz",
    "fa",
    "fr",
    "ga",
    "gd",
    "he",
    "hi",
    "hr",
    "hy",
    "id",
    "is",
    "ja",
    "jv",
    "ka",
    "km",
    "ko",
    "kw",
    "ky",
    "lt",
    "lv",
    "mk",
    "ms",
    "mt",
    "pl",
    "pt",
    "pt_BR",
    "ro",
    "ru",
    "sk",
    "sl",
    "sr",
    "th",
    "tr",
    "uk",
    "vi",
    "zh_CN",
]


def test_i18next_reads_the_numbered_form_that_was_made_for_each_number():
    source = json.dumps({"n": "{{count}} file", "n_plural": "{{count}} files"})
    files, notes = {}, {}
    for locale in LANGUAGES:
        opened = catalog("a.json", source, locale=locale)
        notes[locale] = {unit.key: unit.phrases[0].note for unit in opened.units}
        written = opened.write({unit.key: unit.key for unit in opened.units})
        files[locale.replace("_", "-")] = json.loads(written)
    read = run_node(OLD_I18NEXT, PACKAGES, {"files": files, "numbers": SAMPLE_NUMBERS})
    for locale, keys in zip(LANGUAGES, read, strict=True):
        assert set(keys) == notes[locale].keys(), locale
        for key in {*keys} - {"n", "n_plural"}:
            numbers = [str(n) for n, k in zip(SAMPLE_NUMBERS, keys, strict=True) if k == key]
            wanted = "every number" if len({*keys}) == 1 else ", ".join(numbers[:8])
            assert wanted in notes[locale][key], locale


def test_laravel_picks_the_forms_that_the_model_is_told_of():
    cases = [[locale, "0|1|2|3|4|5", SAMPLE_NUMBERS] for locale in [*LANGUAGES, "kk"]]
    for (locale, _, _), picked in zip(cases, shown_by_laravel(cases), strict=True):
        ours = {n: str(index) for index, form in enumerate(laravel_forms(locale)) for n in form}
        assert picked == [ours[number] for number in SAMPLE_NUMBERS], locale


@pytest.mark.parametrize(
    ("source", "start"),
    [
        (":count shelf|:count shelves of :name", ":count a|:count b :name|"),
        ("{0} None|[1,*] :count shelves of :name", "{0} Nic|[1,*] "),
    ],
)
def test_laravel(source, start):
    replies = (start + text for text in awkward_replies([":count", ":name"], seed=5))
    pairs = written(source, replies, at_least=0.8, locale="cs")
    texts = [text.strip() for (text,) in shown_by_laravel([["cs", v, [5]] for _, v in pairs])]
    arguments = {start: "", ":count": "5", ":name": "Ada"}
    assert differences(pairs, texts, lambda reply: filled_in(reply, arguments).strip()) == []


SYMFONY = """
require "Symfony/Contracts/Translation/autoload.php";
$app = new class { use Symfony\\Contracts\\Translation\\TranslatorTrait; };
echo json_encode(array_map(fn ($case) => array_map(function ($n) use ($app, $case) {
    try { return $app->trans($case[1], ["%count%" => $n], null, $case[0]); }
    catch (InvalidArgumentException) { return null; }
}, $case[2]), json_decode(file_get_contents("php://stdin"), true)));
"""
INTERVALS = "{0} None|{1} One shelf|]1,Inf[ %count% shelves"


def test_symfony_picks_the_forms_that_the_model_is_told_of():
    cases = [[locale, "0|1|2|3|4|5", SAMPLE_NUMBERS] for locale in [*LANGUAGES, "kk", "oc"]]
    for (locale, _, _), picked in zip(cases, run_php(SYMFONY, cases), strict=True):
        ours = {n: str(index) for index, form in enumerate(symfony_forms(locale)) for n in form}
        assert picked == [ours[number] for number in SAMPLE_NUMBERS], locale


@pytest.mark.parametrize(
    ("source", "start"),
    [
        (INTERVALS, "{0} Nic|{1} Jedna|]1,Inf[ "),
        ("One shelf|%count% shelves", "Jedna|%count% a|"),
        ("{0} None|One shelf|%count% shelves", "{0} Nic|Jedna|%count% a|"),
        ("%count% shelves", ""),
    ],
)
def test_symfony(source, start):
    replies = [start + text for text in [*awkward_replies(["%count%"], seed=9), "Ile: %count%"]]
    pairs = written(source, replies, locale="cs", libraries=("symfony",))
    texts = [text.strip() for (text,) in run_php(SYMFONY, [["cs", v, [5]] for _, v in pairs])]
    arguments = {start or "\0": "", "%count%": "5"}
    assert differences(pairs, texts, lambda reply: filled_in(reply, arguments).strip()) == []


def test_a_text_fails_its_check_where_symfony_throws():
    opened = catalog("a.json", json.dumps({"m": INTERVALS}), locale="pl")
    values = [
        *(INTERVALS.replace("]1,Inf[", each) for each in ("]1,Niesk[", "[2,Inf]", "[2,*]", "")),
        *("%count% a", "a|%count% b", "a|%count% b|%count% c", "{0,1} a| [2,4] b|]4,Inf[ %count%"),
        *("[0,2[ a|]2,+Inf[ %count% b", "{0} a|b|%count% c||d|%count% e", "{0} a|%count% b"),
    ]
    shown = run_php(SYMFONY, [["pl", value, SAMPLE_NUMBERS] for value in values])
    found = [any(f.code == "plural" for f in opened.check(opened.units[0], v)) for v in values]
    assert found == [None in texts for texts in shown]


POLYGLOT = """
import {readFileSync} from "node:fs";
import Polyglot from "node-polyglot";
console.log(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map(([locale, m, numbers]) =>
  numbers.map((n) => new Polyglot({locale, phrases: {m}}).t("m", {smart_count: n})))));
"""


def test_polyglot_picks_the_forms_that_the_model_is_told_of():
    locales = [code.replace("_", "-") for code in LANGUAGES]
    locales += ["is", "mk", "pt-br", "sl-SL", "sr-RS", "tl"]
    cases = [[locale, " |||| ".join("012345"), SAMPLE_NUMBERS] for locale in locales]
    for locale, picked in zip(locales, run_node(POLYGLOT, PACKAGES, cases), strict=True):
        ours = {n: str(index) for index, form in enumerate(polyglot_forms(locale)) for n in form}
        assert picked == [ours[number] for number in SAMPLE_NUMBERS], locale


def test_polyglot():
    start, source = "a |||| %{smart_count} b |||| ", "One shelf |||| %{smart_count} shelves"
    replies = (start + text for text in awkward_replies(["%{smart_count}"], seed=8))
    pairs = written(source, replies, locale="cs")
    shown = run_node(POLYGLOT, PACKAGES, [["cs", value, [5]] for _, value in pairs])
    texts, arguments = [text for (text,) in shown], {start: "", "%{smart_count}": "5"}
    assert differences(pairs, texts, lambda reply: filled_in(reply, arguments).strip()) == []


def po(text, flag=""):
    return "\n".join([PO_HEADER, flag, *spell_field("msgid", text), 'msgstr ""\n'])


def test_python_format_in_gettext():
    source = "Hi %(name)s, welcome"
    opened = catalog("a.pot", po(source, "#, python-format"))
    pairs = accepted(opened, opened.units[0], awkward_replies(["%(name)s"], seed=6), at_least=0.8)
    numbered = "".join(
        po(f"{n} {source}", "#, python-format")[len(PO_HEADER) :] for n in range(len(pairs))
    )
    opened = catalog("a.pot", PO_HEADER + numbered)
    target = opened.write({u.key: value for u, (_, value) in zip(opened.units, pairs, strict=True)})
    app = gettext.GNUTranslations(io.BytesIO(assert_compiles(target)))
    texts = [app.gettext(unit.source) % {"name": "Ada"} for unit in opened.units]
    assert not differences(pairs, texts, lambda r: filled_in(r, {"%(name)s": "Ada", "%%": "%"}))


@pytest.mark.parametrize("mark", "_&")
def test_access_keys_pass_msgfmt(mark, tmp_path):
    opened = catalog("a.pot", po(f"{mark}Open"))
    replies = [reply for reply in awkward_replies(seed=7) if "&amp;" not in reply]
    values = [value for _, value in accepted(opened, opened.units[0], replies, at_least=0.9)]
    source = PO_HEADER + "".join(
        f'\nmsgid "{mark}Open {n}"\nmsgstr ""\n' for n in range(len(values))
    )
    answers = iter(values)
    assert_compiles(
        fill("a.pot", source, model=lambda _: next(answers)), f"--check-accelerators={mark}"
    )


def parsed_rst(text):
    settings = get_default_settings(Parser)
    settings.warning_stream = io.StringIO()
    document = new_document("message", settings)
    Parser().parse(text, document)
    assert settings.warning_stream.getvalue() == "", text
    assert [type(node) for node in document.children] == [nodes.paragraph], text
    return document.children[0]


def test_restructuredtext():
    kept = [":code:`brew`", "``--hot``", "`Tee <https://example.org/tea>`__"]
    opened = catalog("a.pot", po("Call {} with {}, as {} says".format(*kept)))
    replies = (r for r in awkward_replies(kept, seed=8) if not re.search(r"\\[\s\\`*|_\d]", r))
    pairs = accepted(opened, opened.units[0], replies, at_least=0.7)
    for reply, value in pairs:
        paragraph = parsed_rst(value)
        wanted = filled_in(reply, dict(zip(kept, ["brew", "--hot", "Tee"], strict=True)))
        assert paragraph.astext().split() == wanted.split(), value
        assert [node.astext() for node in paragraph.findall(nodes.literal)] == ["brew", "--hot"]
        assert "https://example.org/tea" in [
            n["refuri"] for n in paragraph.findall(nodes.reference)
        ]
