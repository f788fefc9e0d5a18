"""`syntax` and `exclude_keys`, the project's dependencies, and locales with a modifier."""

import json

import pytest

from dragoman.check.repository import check_repository
from dragoman.config.glossary.headings import serves
from dragoman.config.loading import load_config
from dragoman.detection.codes import is_code, underscored
from dragoman.model.failures import ConfigError
from dragoman.model.items import CatalogSettings
from dragoman.model.locales import language_name
from tests.support.trees import MemoryTree, translate_tree


def project(source, settings="", files=None, targets="de"):
    target = source.replace("en.", "{locale}.").replace(".pot", ".po")
    document = (
        f"---\nsource_language: en\nmodel: pseudo/accents\ntargets: [{targets}]\n"
        f'sources: {{"{source}": "{target}"}}\n{settings}\n---\n'
    )
    contents = {"L10N.md": document, source: '{"a": "A"}', **(files or {})}
    return MemoryTree({path: text.encode() for path, text in contents.items()})


def needing(**packages):
    return json.dumps({"dependencies": {name.replace("_", "-"): v for name, v in packages.items()}})


LARAVEL = {"composer.json": '{"require": {"laravel/framework": "^11"}}'}


@pytest.mark.parametrize(
    ("source", "files", "libraries"),
    [
        ("web/en.json", {"package.json": needing(vue_i18n="^11.1")}, ("vue-i18n",)),
        ("web/en.json", {"package.json": needing(vue_i18n="catalog:")}, ("vue-i18n",)),
        ("web/en.json", {"package.json": "\ufeff" + needing(vue_i18n="~8.28")}, ("vue-i18n-8",)),
        (
            "web/en.json",
            {"package.json": needing(vue_i18n="9"), "web/package.json": needing(next_intl="4")},
            ("formatjs",),
        ),
        ("lang/en.json", LARAVEL, ("laravel",)),
        ("js/en.json", LARAVEL, ()),
        ("config/locales/en.yml", {"package.json": needing(vue_i18n="9")}, ()),
        ("en.json", {"package.json": "{broken"}, ()),
        ("en.json", {"package.json": '{"dependencies": []}'}, ()),
    ],
)
def test_the_nearest_manifest_names_the_library(source, files, libraries):
    (item,) = load_config(project(source, files=files)).items
    assert item.catalog == CatalogSettings(libraries=libraries)


@pytest.mark.parametrize(
    ("source", "setting", "syntax"),
    [
        ("en.json", "syntax: Laravel", "laravel"),
        ("en.json", "syntax: auto", ""),
        ("en.arb", "syntax: laravel", ""),
        ("en.arb", 'syntax: {"*.arb": plain, "*.json": icu}', "plain"),
    ],
)
def test_l10n_overrules_it(source, setting, syntax):
    (item,) = load_config(project(source, setting)).items
    assert item.catalog.syntax == syntax


def test_an_unknown_syntax_is_refused_with_the_known_ones():
    with pytest.raises(ConfigError, match=r"L10N.md:6: `syntax`: expected .*vue-i18n.*not `vue`"):
        load_config(project("en.json", "syntax: vue"))


def test_a_new_dependency_sends_nothing_again():
    tree = project("en.json", files={"en.json": '{"a": "One seat | {n} seats"}'})
    assert translate_tree(tree).sent
    before = dict(tree.files)
    tree.files["package.json"] = needing(vue_i18n="11").encode()
    assert translate_tree(tree).sent == []
    assert {path: tree.files[path] for path in before} == before


def test_excluded_keys_are_not_sent_and_their_translations_stay():
    source = {"a": "Open", "legal": {"x": "Terms", "y": "Privacy"}, "id_one": "I", "id_other": "Is"}
    files = {"en.json": json.dumps(source), "de.json": '{"legal": {"x": "AGB"}}'}
    tree = project("en.json", "exclude_keys: [legal, i*]", files, targets="de, fr")
    assert translate_tree(tree).sent == ["Open", "Open"]
    assert json.loads(tree["de.json"])["legal"] == {"x": "AGB"}
    assert list(json.loads(tree["fr.json"])) == ["a"]

    tree.edit("L10N.md", "legal, ", "")
    assert sorted(translate_tree(tree).sent) == ["Privacy", "Privacy", "Terms"]


def test_a_key_that_changes_while_it_is_excluded_is_outdated_on_its_return():
    tree = project("en.json", "exclude_keys: [x]", {"en.json": '{"a": "Open", "b": "Terms"}'})
    translate_tree(tree)
    tree.edit("L10N.md", "[x]", "[b]")
    tree.edit("en.json", "Terms", "Rules")
    assert translate_tree(tree).sent == []
    tree.edit("L10N.md", "[b]", "[x]")
    assert translate_tree(tree).sent == ["Rules"]


def test_an_excluded_element_of_a_list_is_the_sources():
    tree = project("en.json", 'exclude_keys: ["tips[0]"]', {"en.json": '{"tips": ["Acme", "Go"]}'})
    assert translate_tree(tree).sent == ["Go"]
    assert json.loads(tree["de.json"])["tips"][0] == "Acme"


def test_an_excluded_gettext_entry_is_left_as_it_is():
    entry = 'msgid "Acme"\nmsgid_plural "%s"\nmsgstr[0] "%s"\nmsgstr[1] "%s"\n'
    files = {"en.pot": entry % ("Acmes", "", "") + '\nmsgid "Go"\nmsgstr ""\n'}
    tree = project("en.pot", "exclude_keys: Acme", files | {"de.po": entry % ("Old", "E", "V")})
    assert translate_tree(tree).sent == ["Go"]
    assert entry % ("Old", "E", "V") in tree["de.po"]


def test_a_modifier_is_kept_in_the_path_and_the_header():
    files = {"en.pot": 'msgid "Go"\nmsgstr ""\n'}
    tree = project("en.pot", files=files, targets="sr, sr@latin, ca@valencia")
    translate_tree(tree)
    assert "Language: sr@latin" in tree["sr@latin.po"] and "nplurals=3" in tree["sr@latin.po"]
    assert serves("sr-Latn", "sr@latin") and not serves("sr", "sr@latin")
    assert is_code("sr@latin") and underscored("sr-RS@latin") == "sr_RS@latin"
    names = [language_name(code) for code in ("sr@latin", "ca@valencia", "de_DE@euro")]
    assert names == ["Serbian (Latin)", "Catalan (Valencia)", "German (Germany)"]


def test_slang_keeps_its_notes_variables_and_links_from_the_model():
    messages = {
        "tray": {"@info": "Apple is strict here.", "hello": "Hello $name"},
        "time": "@:.hours @:.minutes",
        "fruits(ignoreMissing, ignoreGpt)": ["Apple"],
    }
    files = {"pubspec.yaml": "dependencies:\n  slang: 4.1.0\n", "en.json": json.dumps(messages)}
    tree = project("en.json", files=files)
    translate_tree(tree, translate=lambda text: text.replace("l", "r"))
    assert json.loads(tree.read("de.json")) == {
        "tray": {"@info": "Apple is strict here.", "hello": "Herro $name"},
        "time": "@:.hours @:.minutes",
    }
    tree.edit("de.json", "$name", "$Name")
    (item,) = check_repository(tree, load_config(tree)).items
    assert any(one.is_error and "$name" in one.message for one in item.findings)


@pytest.mark.parametrize(
    "entry", ['msgid "translator-credits"', 'msgctxt "NAME OF TRANSLATORS"\nmsgid "Your names"']
)
def test_the_translators_credits_are_left_to_people(entry):
    others = '\nmsgid "Go"\nmsgstr ""\n\nmsgid "Acme"\nmsgstr ""\n'
    files = {"en.pot": f'{entry}\nmsgstr ""\n{others}', "de.po": f'{entry}\nmsgstr "Ida"\n'}
    tree = project("en.pot", "exclude_keys: Acme", files, targets="de, fr")
    assert translate_tree(tree).sent == ["Go", "Go"]
    assert f'{entry}\nmsgstr "Ida"\n' in tree["de.po"] and entry not in tree["fr.po"]
