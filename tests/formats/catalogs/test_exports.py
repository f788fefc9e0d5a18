"""JSON in which a tool keeps ids, notes and plural rules beside the texts."""

import json

import pytest

from dragoman.check.repository import check_repository
from dragoman.config.loading import load_config
from dragoman.model.failures import FileError
from tests.support.catalogs import catalog, faults, filled, marked, texts
from tests.support.exports import (
    ENGLISH,
    MANY,
    NUMBERED,
    ONE,
    gettext_parser,
    go_message,
    go_plural,
    gotext,
    jed,
    lingui,
    nextcloud,
    po2json,
    poeditor,
    spelled,
    term,
)
from tests.support.model import scramble
from tests.support.node import run_node
from tests.support.trees import MemoryTree, l10n, translate_tree
from tests.support.working_copies import WorkingCopy

layouts = pytest.mark.parametrize("layout", [poeditor, gotext, lingui, *NUMBERED])
numbered = pytest.mark.parametrize("layout", NUMBERED)
SOURCE = {"Save it": "Save it", "Go back": "Go back", "Read more": "Read on"}


def tree_of(source, target=None, locale="de"):
    files = {f"{locale}/a.json": spelled(target)} if target is not None else {}
    return MemoryTree({"L10N.md": l10n(targets=[locale]), "en/a.json": spelled(source), **files})


def findings(tree):
    return [
        one for item in check_repository(tree, load_config(tree)).items for one in item.findings
    ]


def scrambled(messages):
    return {name: scramble(text) for name, text in messages.items()}


@layouts
def test_only_what_the_app_shows_is_translated(layout):
    tree = tree_of(layout(SOURCE))
    assert translate_tree(tree).sent == [*SOURCE.values()]
    assert tree["de/a.json"] == spelled(layout(scrambled(SOURCE), "de"))
    assert (translate_tree(tree).changes, findings(tree)) == ({}, [])


@layouts
def test_a_translation_may_have_another_order_blanks_and_messages_of_its_own(layout):
    target = {"Read more": "Weiter", "Own one": "Eigenes", "Save it": ""}
    tree = tree_of(layout(SOURCE), layout(target, "de"))
    assert translate_tree(tree).sent == ["Save it", "Go back"]
    new = scrambled({"Save it": "Save it", "Go back": "Go back"})
    assert tree["de/a.json"] == spelled(layout(target | new, "de"))


@layouts
def test_a_message_leaves_whole_and_a_persons_stays(layout):
    tree = tree_of(layout(SOURCE))
    translate_tree(tree)
    tree.edit("de/a.json", scramble("Save it"), "Sichern")
    tree["en/a.json"] = spelled(layout({"Go back": "Go back"}))
    run = translate_tree(tree)
    assert (run.sent, run.codes) == ([], ["orphaned-key"])
    wanted = {"Save it": "Sichern", "Go back": scramble("Go back")}
    assert tree["de/a.json"] == spelled(layout(wanted, "de"))


@layouts
def test_where_the_source_is_blank_its_id_is_the_text(layout):
    assert texts(catalog("a.json", spelled(layout({"Save it": ""})))) == {"Save it": ["Save it"]}


@layouts
def test_history_shows_which_texts_are_outdated(layout, tmp_path):
    target = {"Save it": "Sichern", "Go back": "Zurück", "Read more": "Weiter"}
    files = {"en/a.json": spelled(layout(SOURCE)), "de/a.json": spelled(layout(target, "de"))}
    copy = WorkingCopy(tmp_path, {"L10N.md": l10n(), **files})
    copy.edit("en/a.json", "Read on", "Stop here")
    copy.commit()
    needs = copy.translate().needs
    assert [(need.phrase.text, need.previous) for need in needs] == [("Stop here", "Weiter")]


@layouts
def test_what_was_translated_as_a_plain_tree_is_not_paid_for_again(layout, monkeypatch):
    tree = tree_of(layout(SOURCE))
    with monkeypatch.context() as patch:
        patch.setattr("dragoman.formats.exports.opening._layout_of", lambda _: None)
        translate_tree(tree)
    tree["en/a.json"] += "\n"
    run = translate_tree(tree)
    assert (run.sent, run.findings) == ([], [])
    assert catalog("a.json", tree["en/a.json"], tree["de/a.json"]).values == scrambled(SOURCE)


def test_notes_go_to_the_model_and_a_context_tells_two_terms_apart():
    source = [term("Open", "Open"), term("Open", "Open", context="A state")]
    keys = catalog("a.json", spelled(source)).keys
    assert [(key.name, key.note) for key in keys] == [
        ("Open", "A button"),
        ("Open_A state", "A state A button"),
    ]


@pytest.mark.parametrize(
    "source",
    [
        [{"term": "Keel", "definition": "The spine of a ship"}],
        {"keel": {"translation": "Keel", "description": "The spine of a ship"}},
    ],
)
def test_a_glossary_for_readers_is_translated_whole(source):
    assert translate_tree(tree_of(source)).sent == ["Keel", "The spine of a ship"]


def test_a_blank_term_that_is_only_a_name_is_not_translated():
    source = [term("menu.save", None), term("Go back", None)]
    assert json.loads(filled("a.json", spelled(source))) == [term("Go back", marked("Go back"))]


@pytest.mark.parametrize("held", [None, "Statki", {"one": "", "other": "Statki"}])
def test_poeditors_plural_gets_the_forms_of_the_language(held):
    source = [term("ships", {"one": "One ship", "other": "Ships"}, term_plural="ships")]
    target = [term("ships", held, term_plural="ships")]
    [found] = json.loads(filled("a.json", spelled(source), spelled(target), "pl"))
    other = "Statki" if held else "«Ships»"
    forms = {"one": "«One ship»", "few": "«Ships»", "many": "«Ships»", "other": other}
    assert found == term("ships", forms, term_plural="ships")


def test_linguis_messages_are_icu_and_an_obsolete_one_is_left_alone():
    plural = "{n, plural, one {# <0>ship</0>} other {# <0>ships</0>}}"
    source = {
        "a": {"message": plural, "translation": ""},
        "b": {"message": "Gone", "translation": "Gone", "obsolete": True},
        "c": {"message": "Gone too", "translation": "", "obsolete": True},
    }
    target = {"a": {"message": "Old", "translation": "", "obsolete": True}, "b": source["b"]}
    tree = tree_of(source, target, "pl")
    translate_tree(tree, translate=marked)
    forms = " ".join(f"{form} {{«# <0>ships</0>»}}" for form in ("few", "many", "other"))
    text = f"{{n, plural, one {{«# <0>ship</0>»}} {forms}}}"
    assert json.loads(tree["pl/a.json"]) == {
        **target,
        "a": {"message": plural, "translation": text},
    }
    assert findings(tree) == []


def go_translation(text, held=None, locale="pl"):
    copied = {"translatorComment": "Copied from source.", "fuzzy": True}
    source = {"language": "en-US", "messages": [go_message("{N} ships", text, **copied)]}
    target = held and {"language": locale, "messages": [go_message("{N} ships", held)]}
    tree = tree_of(source, target, locale)
    translate_tree(tree, translate=marked)
    written = json.loads(tree[f"{locale}/a.json"])
    [message] = written["messages"]
    assert (written["language"], [*message]) == (locale, ["id", "message", "translation"])
    assert not [each for each in findings(tree) if each.is_error]
    return message["translation"]


@pytest.mark.parametrize(
    ("locale", "forms"),
    [("pl", ["one", "few", "many", "other"]), ("fr", ["one", "other"]), ("ja", ["other"])],
)
def test_gotexts_plural_gets_the_forms_that_go_knows(locale, forms):
    source = go_plural(is0="No ships", one="{N} ship", other="{N} ships")
    cases = {form: "«{N} ship»" if form == "one" else "«{N} ships»" for form in forms}
    assert go_translation(source, locale=locale) == go_plural(is0="«No ships»", **cases)


def test_a_form_whose_only_number_has_its_own_case_is_left_out():
    source = go_plural(is1="A ship", other="{N} ships")
    assert go_translation(source, locale="de") == go_plural(is1="«A ship»", other="«{N} ships»")


def test_a_variable_is_translated_and_a_string_becomes_the_plural_that_the_source_has():
    source = {"msg": "We saw ${ships}", "var": {"ships": go_plural(one="a ship", other="ships")}}
    assert go_translation(source, locale="de") == {
        "msg": "«We saw ${ships}»",
        "var": {"ships": go_plural(one="«a ship»", other="«ships»")},
    }
    plural = go_plural(one="{N} ship", other="{N} ships")
    wanted = go_plural(one="«{N} ship»", other="{N} Schiffe")
    assert go_translation(plural, "{N} Schiffe", "de") == wanted


@pytest.mark.parametrize(
    "own",
    [
        go_plural(is1="Statek", other="{N} statków"),
        {"msg": "${ships}!", "var": {"ships": go_plural(one="Statek", other="{N} statków")}},
    ],
)
def test_a_translator_may_make_a_plural_of_a_plain_text(own):
    assert go_translation("{N} ships", own) == own


def test_of_messages_with_one_id_the_last_translation_counts():
    def repeated(*texts):
        found = [go_message("Go", text, position=str(at)) for at, text in enumerate(texts)]
        return {"language": "de", "messages": found}

    tree = tree_of(repeated("Go", "Go"), repeated("Geh", "Los", ""))
    assert catalog("a.json", tree["en/a.json"], tree["de/a.json"]).values == {"Go": "Los"}
    translate_tree(tree)
    tree["en/a.json"] = spelled(repeated("Go on", "Go on"))
    assert translate_tree(tree).sent == ["Go on"]
    assert tree["de/a.json"] == spelled(repeated("Geh", scramble("Go on"), ""))


def arrays_in(data):
    if isinstance(data, dict):
        return [array for value in data.values() for array in arrays_in(value)]
    return [data] if isinstance(data, list) else []


@numbered
@pytest.mark.parametrize(
    ("locale", "forms"),
    [("ja", [MANY]), ("pl", [ONE, MANY, MANY]), ("ru", [MANY] * 3), ("fr", [MANY] * 2)],
)
def test_an_array_has_the_forms_of_the_language_and_the_header_its_rule(layout, locale, forms):
    tree = tree_of(layout({ONE: [ONE, MANY]}), locale=locale)
    translate_tree(tree, translate=marked)
    lead = [MANY] if layout is po2json else []
    assert arrays_in(json.loads(tree[f"{locale}/a.json"])) == [[*lead, *map(marked, forms)]]
    assert f"nplurals={len(forms)};" in tree[f"{locale}/a.json"]
    assert (translate_tree(tree).changes, findings(tree)) == ({}, [])


@numbered
def test_a_rule_that_is_only_the_sources_gives_way_and_the_missing_form_is_added(layout):
    held = ["Statek", "%d statków"]
    tree = tree_of(layout({ONE: [ONE, MANY]}), layout({ONE: held}, "pl"), "pl")
    assert [need.previous for need in translate_tree(tree, translate=marked).needs] == [held[1], ""]
    assert arrays_in(json.loads(tree["pl/a.json"]))[0][-3:] == [held[0], *[marked(MANY)] * 2]
    assert "nplurals=3;" in tree["pl/a.json"]


@numbered
def test_a_targets_own_rule_stays_with_its_forms(layout):
    rule = "nplurals=3; plural=n == 1 ? 0 : n != 0 && n % 1000000 == 0 ? 1 : 2;"
    target = spelled(layout({ONE: ["Una", "%d di navi", "%d navi"]}, "it")).replace(ENGLISH, rule)
    tree = tree_of(layout({ONE: [ONE, MANY]}), json.loads(target), "it")
    assert (translate_tree(tree).sent, tree["it/a.json"], findings(tree)) == ([], target, [])


def test_a_broken_rule_or_a_plural_without_a_text_is_named():
    source, target = spelled(jed({ONE: [ONE, MANY]})), spelled(jed({ONE: ["a", "b"]}))
    with pytest.raises(FileError, match="the plural rule is not valid"):
        catalog("a.json", source, target.replace("n != 1", "n + 7"))
    with pytest.raises(FileError, match="One ship: the plural has no text for other numbers"):
        catalog("a.json", spelled(jed({ONE: ["", ""]})))


def test_a_jed_target_under_another_domain_is_refused():
    source = spelled(jed({ONE: [ONE, MANY]}))
    with pytest.raises(FileError, match="the source has no domain shop: give both one name"):
        catalog("a.json", source, source.replace('"messages"', '"shop"'))


def test_nextclouds_count_must_stay():
    opened = catalog("a.json", spelled(nextcloud({"%n ship": ["%n ship", "%n ships"]})))
    key = opened.units[-1].key
    assert faults(opened, key, "%n Schiffe") == []
    assert "%n" in faults(opened, key, "Schiffe")[0]


def test_a_fuzzy_text_guides_a_new_one_and_loses_its_flag():
    target = gettext_parser({"Save it": "Sichere"}, "de")
    target["translations"][""]["Save it"]["comments"]["flag"] = "fuzzy"
    tree = tree_of(gettext_parser({"Save it": ""}), target)
    assert [need.previous for need in translate_tree(tree).needs] == ["Sichere"]
    assert tree["de/a.json"] == spelled(gettext_parser({"Save it": scramble("Save it")}, "de"))


READERS = """
import { createRequire } from "node:module";
import { readFileSync } from "node:fs";
import { createI18n } from "@wordpress/i18n";
import { getPlural } from "@nextcloud/l10n";
import { mo } from "gettext-parser";
const require = createRequire(`${process.cwd()}/`);
const [one, many, numbers, locales] = JSON.parse(readFileSync(0, "utf8"));
const Jed = require("jed");
const Gettext = require("node-gettext");
const shown = Object.entries(locales).map(([locale, files]) => {
  const jed = new Jed(files.jed);
  const wordpress = createI18n(files.jed.locale_data.messages);
  const gettext = new Gettext();
  gettext.addTranslations(locale, "messages", mo.parse(mo.compile(files.gettext_parser)));
  gettext.setLocale(locale);
  const [forms] = Object.values(files.nextcloud.translations);
  return [locale, {
    jed: numbers.map((n) => jed.ngettext(one, many, n)),
    wordpress: numbers.map((n) => wordpress._n(one, many, n)),
    gettext: numbers.map((n) => gettext.ngettext(one, many, n)),
    nextcloud: numbers.map((n) => forms[getPlural(n, locale)]),
  }];
});
console.log(JSON.stringify(Object.fromEntries(shown)));
"""
PACKAGES = [
    "jed@1.1.1",
    "@wordpress/i18n@6.29.0",
    "@nextcloud/l10n@3.4.1",
    "gettext-parser@8.0.0",
    "node-gettext@3.0.1",
]


@pytest.mark.slow
def test_the_libraries_show_each_number_the_form_that_was_written_for_it():
    def written(layout, locale):
        opened = catalog("a.json", spelled(layout({ONE: [ONE, MANY]})), locale=locale)
        return json.loads(opened.write({unit.key: unit.phrases[0].note for unit in opened.units}))

    numbers = [1, 2, 3, 5]
    files = {
        locale: {each.__name__: written(each, locale) for each in (jed, nextcloud, gettext_parser)}
        for locale in ("ar", "cs", "fr", "ja", "pl", "ru", "sl")
    }
    for locale, shown in run_node(READERS, PACKAGES, [ONE, MANY, numbers, files]).items():
        for library, notes in shown.items():
            for number, note in zip(numbers, notes, strict=True):
                served = note.partition("n = ")[2].replace(",", " ").split()
                assert "every number" in note or str(number) in served, (locale, library)
