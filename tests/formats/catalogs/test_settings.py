"""What a JSON or YAML catalog holds besides messages."""

import json

import pytest
import yaml

from dragoman.check.repository import check_repository
from dragoman.config.loading import load_config
from dragoman.formats.checks import check_phrase
from dragoman.providers.pseudo import accent
from tests.support.catalogs import catalog
from tests.support.folders import l10n
from tests.support.model import scramble
from tests.support.trees import MemoryTree, translate_tree


def translated(name, source, locale):
    settings = l10n(sources={f"en.{name}": f"{{locale}}.{name}"}).replace("[de]", f"[{locale}]")
    dump = json.dumps if name == "json" else yaml.safe_dump
    tree = MemoryTree({"L10N.md": settings, f"en.{name}": dump(source)})
    sent = translate_tree(tree).sent
    assert [
        one for item in check_repository(tree, load_config(tree)).items for one in item.findings
    ] == []
    assert translate_tree(tree).changes == {}
    return tree, sent, yaml.safe_load(tree[f"{locale}.{name}"])


@pytest.mark.parametrize("name", ["json", "yaml"])
def test_a_go_i18n_plural_with_a_description_gets_the_forms_of_the_language(name):
    notes = {"description": "How many cats", "hash": "sha1-abc"}
    source = {
        "Cats": {**notes, "one": "{{.N}} cat", "other": "{{.N}} cats"},
        "Labels": {"description": "Description", "other": "Other"},
    }
    _, sent, written = translated(name, source, "pl")
    assert set(written["Cats"]) == {*notes, "one", "few", "many", "other"}
    assert notes.items() <= written["Cats"].items() and "How many cats" not in sent
    assert written["Labels"] == {"description": scramble("Description"), "other": scramble("Other")}


def test_notes_for_the_translators_of_vs_code_are_not_translated():
    source = {"run": {"message": "Run it", "comment": ["A verb"]}, "stop": "Stop it"}
    _, sent, written = translated("json", source, "de")
    assert sent == ["Run it", "Stop it"]
    assert written["run"] == {"message": scramble("Run it"), "comment": ["A verb"]}


@pytest.mark.parametrize(("locale", "direction"), [("ar-EG", "rtl"), ("pt-BR", "ltr")])
def test_a_catalog_names_its_own_language_and_direction(locale, direction):
    source = {"locale": "en-US", "meta": {"lang": "en_US", "dir": "ltr"}}
    source["smartling"] = {"placeholder_format": "icu"}
    tree, sent, written = translated("json", {**source, "language": "Language"}, locale)
    assert sent == ["Language"]
    assert written == {
        **source,
        "locale": locale,
        "meta": {"lang": locale.replace("-", "_"), "dir": direction},
        "language": scramble("Language"),
    }
    tree.edit("en.json", '"Language"', '"Your language"')
    translate_tree(tree)
    assert json.loads(tree[f"{locale}.json"])["locale"] == locale


@pytest.mark.parametrize(
    ("key", "text", "is_sent"),
    [
        ("url", "/en/privacy", False),
        ("moreLink", "#pricing", False),
        ("any", "/docs/start/", False),
        ("any", "../start.md", False),
        ("any", "img/logo.png", False),
        ("any", "#ffcc00", False),
        ("icon", "mdi:home", False),
        ("menuIcon", "fa-solid fa-house", False),
        ("any", "%Y-%m-%d %H:%M", False),
        ("any", "Monday, January 2, 2006", False),
        ("any", "3:04 PM", False),
        ("any", "January 12, 2006 at noon", True),
        ("period", "/month", True),
        ("period", "/user/month", True),
        ("icon", "Icon", True),
        ("lexicon", "built-in", True),
        ("any", "%B %-d, %Y", True),
    ],
)
def test_what_only_looks_like_words_is_copied(key, text, is_sent):
    _, sent, written = translated("json", {key: text}, "de")
    assert sent == [text] * is_sent
    assert is_sent or written == {key: text}


def test_a_person_chooses_the_fields_of_a_date_and_a_model_keeps_them():
    opened = catalog("a.json", json.dumps({"posted": "Posted on %-d %b %Y"}))
    [unit] = opened.units
    assert list(opened.check(unit, "Vom %d.%m.%Y")) == []
    assert check_phrase(unit.phrases[0], "Vom %-d. %b %Y") is None
    assert check_phrase(unit.phrases[0], "Vom %-d. %b %J") == "it lost %Y"


def test_a_space_beside_the_equals_sign_of_an_attribute_changes_no_tag():
    opened = catalog("a.json", json.dumps({"a": "Keep <code class='x'>it</code>"}))
    assert list(opened.check(opened.units[0], "Halte <code class= 'x'>es</code>")) == []


def test_a_line_break_within_a_tag_changes_no_tag():
    opened = catalog("a.json", json.dumps({"a": 'See <a\n  href="#x">it</a>'}))
    assert list(opened.check(opened.units[0], 'Siehe <a href="#x">es</a>')) == []


def test_a_model_keeps_what_is_within_code_tags():
    [unit] = catalog("a.json", json.dumps({"a": "Run <code>man brew</code> first"})).units
    assert check_phrase(unit.phrases[0], "Zuerst <code>man brew</code>") is None
    fault = check_phrase(unit.phrases[0], "Zuerst <code>Mann brauen</code>")
    assert fault == "it lost <code>man brew</code>"
    assert accent(unit.phrases[0]) == "Ŕúñ <code>man brew</code> ƒíŕšţ"


def test_a_plural_that_the_source_words_alike_from_one_up_may_be_translated_so():
    source = "{n, plural, =0 {None in progress} other {# in progress}}"
    opened = catalog("a.json", json.dumps({"a": source}))
    assert list(opened.check(opened.units[0], "{n, plural, =0 {Keine} other {# laufend}}")) == []


def test_the_names_in_a_list_of_records_are_copied():
    names = {"value": "dark", "icon": "RiMoon", "button": {"variant": "ghost", "target": "_blank"}}
    source = {
        "themes": [{"label": "Dark mode", **names}, {"label": "Seats", "value": "Unlimited"}],
        "pairs": [{"key": "cart.save", "value": "save"}, {"type": "Full time"}],
        "form": {"type": "type"},
    }
    _, sent, written = translated("json", source, "de")
    assert sent == ["Dark mode", "Seats", "Unlimited", "save", "Full time", "type"]
    assert written["themes"][0] == {"label": scramble("Dark mode"), **names}


def test_a_key_is_the_text_where_an_extractor_left_the_values_blank():
    keys = ["Save your work", "OK", "{{count}} files_one", "{{count}} files_other"]
    settings = l10n(sources={"en/a.json": "{locale}/a.json"})
    tree = MemoryTree({"L10N.md": settings, "en/a.json": json.dumps(dict.fromkeys(keys, ""))})
    translate_tree(tree, translate=lambda text: text if text == "OK" else scramble(text))
    texts = [scramble("Save your work"), "OK", *[scramble("{{count}} files")] * 2]
    assert json.loads(tree["de/a.json"]) == dict(zip(keys, texts, strict=True))
    assert translate_tree(tree).changes == {}


def test_a_blank_value_under_a_name_stays_blank():
    _, sent, written = translated("json", {"hint": "", "save": "Save"}, "de")
    assert (sent, written["hint"]) == (["Save"], "")


def test_a_language_is_named_in_itself():
    source = {"culture": "en", "languageName": "English", "languages": {"en": "English"}}
    _, sent, written = translated("json", source, "pt-BR")
    assert (sent, written["culture"]) == (["English"], "pt-BR")
    assert written["languageName"] == "Português (Brasil)"
    assert catalog("a.toml", 'language_name = "English"\n').write({}).endswith(b'"Deutsch"\n')


def test_a_list_may_stand_right_below_the_locale():
    _, _, written = translated("yaml", {"en": ["Save it"]}, "de")
    assert written == {"de": [scramble("Save it")]}


def test_the_last_element_of_a_list_in_a_program_takes_its_space_along():
    opened = catalog("a.ts", "export default { a: ['One'] };", "export default { a: ['X', 'Y'] };")
    assert opened.write({}, ["a[1]"]) == b"export default { a: ['X'] };"


def test_other_formats_copy_an_address_or_an_image_too():
    opened = catalog("a.properties", "logo=/img/logo.png\nhome=https://example.org\nsave=Save\n")
    assert [unit.key for unit in opened.units if unit.phrases] == ["save"]
    assert opened.write({}) == b"logo=/img/logo.png\nhome=https://example.org\n"


def test_a_model_keeps_a_name_in_capitals_with_underscores():
    [unit] = catalog("a.json", json.dumps({"a": "#PAGE_COUNT pages"})).units
    assert accent(unit.phrases[0]) == "#PAGE_COUNT þáĝéš"
    assert check_phrase(unit.phrases[0], "#SEITEN_ZAHL Seiten") == "it lost #PAGE_COUNT"


def rails(source, target):
    files = {"en.yml": yaml.safe_dump({"en": source}), "de.yml": yaml.safe_dump({"de": target})}
    return MemoryTree({"L10N.md": l10n(sources={"en.yml": "{locale}.yml"}), **files})


FILES = {"one": "One file", "other": "%{count} files"}


def test_a_persons_one_string_for_a_plural_becomes_its_other():
    tree = rails({"files": FILES}, {"files": "Dateien: %{count}"})
    run = translate_tree(tree)
    assert (run.sent, run.findings) == (["One file"], [])
    forms = {"one": scramble("One file"), "other": "Dateien: %{count}"}
    assert yaml.safe_load(tree["de.yml"]) == {"de": {"files": forms}}


def test_a_text_for_what_is_now_the_singular_is_not_taken_for_the_plural():
    tree = rails({"files": "One file"}, {"files": "Eine Datei"})
    translate_tree(tree)
    tree["en.yml"] = yaml.safe_dump({"en": {"files": FILES}})
    run = translate_tree(tree)
    assert run.sent == [*FILES.values()]
    assert [each.human for each in run.replacements] == ["Eine Datei"]


@pytest.mark.parametrize(("group", "is_valid"), [("errors", True), ("labels", False)])
def test_a_rails_error_may_name_its_attribute(group, is_valid):
    tree = rails(*({group: {"blank": each}} for each in ("is empty", "%{attribute} ist leer")))
    [item] = check_repository(tree, load_config(tree)).items
    assert (item.findings == []) == is_valid


def test_a_unit_of_rails_may_be_a_plural_in_a_translation():
    forms = {"one": "Million", "other": "Millionen"}
    tree = rails(*({"number": {"human": {"million": each}}} for each in ("A million", forms)))
    before = tree["de.yml"]
    assert (translate_tree(tree).sent, tree["de.yml"]) == ([], before)
