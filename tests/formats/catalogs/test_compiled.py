"""The JSON of vue-gettext and angular-gettext, whose plural rules are the library's own."""

import json

import pytest

from dragoman.check.repository import check_repository
from dragoman.config.loading import load_config
from dragoman.formats.plurals import SAMPLE_NUMBERS
from dragoman.model.failures import FileError
from tests.support.catalogs import PO_HEADER, catalog, faults, marked
from tests.support.exports import spelled
from tests.support.node import run_node
from tests.support.trees import MemoryTree, l10n, translate_tree

ONE, MANY = "One ship", "%{ n } ships"
MESSAGES = {"Sail": "Sail", ONE: [ONE, MANY], "Row": {"": "Row", "noun": "Row"}}


def tree_of(source, target=None, locale="ru", package="left-pad"):
    files = {f"{locale}/a.json": spelled(target)} if target else {}
    files |= {"L10N.md": l10n(targets=[locale]), "en/a.json": spelled(source)}
    return MemoryTree({**files, "package.json": spelled({"dependencies": {package: "1"}})})


def errors(tree):
    items = check_repository(tree, load_config(tree)).items
    return [one.code for item in items for one in item.findings if one.is_error]


@pytest.mark.parametrize("has_root", [True, False])
@pytest.mark.parametrize(
    ("locale", "forms"), [("ru", [MANY] * 3), ("pl", [ONE, MANY, MANY]), ("ja", [MANY])]
)
def test_an_array_gets_the_forms_of_the_language(has_root, locale, forms):
    tree = tree_of({"en": MESSAGES} if has_root else MESSAGES, locale=locale)
    translate_tree(tree, translate=marked)
    wanted = {"Sail": "«Sail»", ONE: [*map(marked, forms)], "Row": {"": "«Row»", "noun": "«Row»"}}
    assert tree[f"{locale}/a.json"] == spelled({locale: wanted} if has_root else wanted)
    assert (translate_tree(tree).changes, errors(tree)) == ({}, [])


def test_a_missing_form_is_an_error_and_is_added_under_the_targets_own_root():
    held = ["%{ n } корабль", "%{n} корабля", ""]
    tree = tree_of({"en": {ONE: [ONE, MANY]}}, {"ru_RU": {ONE: held}})
    assert errors(tree) == ["missing"]
    assert translate_tree(tree, translate=marked).sent == [MANY]
    assert json.loads(tree["ru/a.json"]) == {"ru_RU": {ONE: [*held[:2], marked(MANY)]}}


def test_a_files_first_plural_leaves_its_other_messages_alone():
    plain = {key: value for key, value in MESSAGES.items() if key != ONE}
    tree = tree_of({"en": plain})
    translate_tree(tree)
    tree["en/a.json"] = spelled({"en": {**MESSAGES, "Sail": "Set sail"}})
    assert set(translate_tree(tree).sent) == {"Set sail", MANY}


@pytest.mark.parametrize(
    ("package", "source", "count"),
    [
        ("vue3-gettext", {"en": {"ships": ["A ship", "Some ships"]}}, 3),
        ("left-pad", {"en": {"ships": ["A ship", "Some ships"]}}, 2),
        ("vue3-gettext", {"ships": ["A brig", "A sloop"]}, 2),
        ("left-pad", {"Brig": ["Brig", "Sloop"]}, 2),
    ],
)
def test_the_dependencies_tell_a_plural_from_a_list(package, source, count):
    tree = tree_of(source, package=package)
    translate_tree(tree)
    written = json.loads(tree["ru/a.json"])
    assert [len(each) for each in written.get("ru", written).values()] == [count]


def test_a_library_that_comes_later_gets_its_forms():
    tree = tree_of({"en": {"ships": ["%{n} ship", "%{n} ships"]}})
    translate_tree(tree)
    tree["package.json"] = spelled({"dependencies": {"vue3-gettext": "4"}})
    translate_tree(tree)
    assert (len(json.loads(tree["ru/a.json"])["ru"]["ships"]), errors(tree)) == (3, [])


@pytest.mark.parametrize(
    ("package", "source", "codes"),
    [
        ("left-pad", {"en": MESSAGES, "ru": {ONE: ["а", "б", "в"]}}, ["source_read"]),
        ("left-pad", {"pt_BR": {"Set sail": "Zarpar"}}, ["source_read"]),
        ("vue3-gettext", {"en": {}, "de": {"Sail": "Segel"}}, ["source_read"]),
        ("left-pad", {"en": {"name": "English"}, "de": {"name": "German"}}, ["missing"]),
    ],
)
def test_the_compiled_file_of_all_languages_is_no_source(package, source, codes):
    assert errors(tree_of(source, package=package)) == codes


def test_a_target_under_another_language_is_refused():
    with pytest.raises(FileError, match="expected the root key ru, not fr"):
        catalog("a.json", spelled({"en": MESSAGES}), spelled({"fr": {}}), "ru")


@pytest.mark.parametrize("value", ["%{ n }", "%{user.name}", "%{ crew[0] }"])
def test_a_value_keeps_its_percent_sign(value):
    opened = catalog("a.json", spelled({"a": f"Hail {value}"}))
    assert faults(opened, "a", f"Gruß an {value.replace(' ', '')}") == []
    assert faults(opened, "a", f"Gruß an {value.replace('%', '% ')}")


def test_a_new_po_file_has_the_rule_of_the_library():
    template = 'msgid "A ship"\nmsgid_plural "Ships"\nmsgstr[0] ""\nmsgstr[1] ""\n'
    opened = catalog("a.pot", template, locale="he", libraries=("vue-gettext",))
    assert b"nplurals=2;" in opened.write({})
    assert len(catalog("a.pot", template, locale="tr", libraries=("vue-gettext",)).units) == 2


@pytest.mark.parametrize(("package", "count"), [("vue3-gettext", 3), ("left-pad", 2)])
def test_a_po_files_own_rule_gives_way_where_the_library_reads_more_forms(package, count):
    entry = '\nmsgid "Ship"\nmsgid_plural "Ships"\nmsgstr[0] "{}"\nmsgstr[1] "{}"\n'
    tree = tree_of({}, package=package)
    tree["en/a.pot"] = entry.format("", "")
    wrapped = '"Language-Team: The crew "\n"of the ship\\n"\n'
    tree["ru/a.po"] = PO_HEADER.replace("de", "ru") + wrapped + entry.format("Корабль", "Корабли")
    tree["L10N.md"] = l10n(targets=["ru"], sources={"en/a.pot": "{locale}/a.po"})
    assert errors(tree) == ["outdated", "missing"] * (count - 2)
    translate_tree(tree)
    assert f"nplurals={count};" in tree["ru/a.po"] and wrapped in tree["ru/a.po"]
    assert 'msgstr[0] "Корабль"' in tree["ru/a.po"]
    assert (tree["ru/a.po"].count("msgstr["), errors(tree)) == (count, [])


READERS = """
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { JSDOM } from "jsdom";
import { createGettext } from "vue3-gettext";
const require = createRequire(`${process.cwd()}/`);
const [one, numbers, vue, ng] = JSON.parse(readFileSync(0, "utf8"));
const { window } = new JSDOM("", { runScripts: "outside-only" });
for (const path of ["angular/angular.js", "angular-gettext/dist/angular-gettext.js"])
  window.eval(readFileSync(require.resolve(path), "utf8"));
const strings = window.angular.injector(["ng", "gettext"]).get("gettextCatalog");
const shown = (files, read) => files.map((file) => read(file, Object.keys(file)[0]));
console.log(JSON.stringify([
  shown(vue, (translations, defaultLanguage) => {
    const gettext = createGettext({ translations, defaultLanguage });
    return numbers.map((n) => gettext.$ngettext(one, "untranslated", n));
  }),
  shown(ng, (file, code) => {
    strings.setStrings(code, file[code]);
    strings.setCurrentLanguage(code);
    return numbers.map((n) => strings.getPlural(n, one, "untranslated"));
  }),
]));
"""
PACKAGES = ["vue3-gettext@4.0.1", "vue@3", "angular@1.8.3", "angular-gettext@2.4.2", "jsdom@26"]
LOCALES = "ar cs cy de fr ga gd he is ja kk lt lv mk mt pl pt_BR pt-BR ro ru sl sr-Latn tr zh-CN"


@pytest.mark.slow
def test_the_libraries_show_each_number_the_form_that_was_written_for_it():
    def written(library, locale):
        opened = catalog("a.json", spelled({"en": MESSAGES}), locale=locale, syntax=library)
        return json.loads(opened.write({unit.key: unit.phrases[0].note for unit in opened.units}))

    numbers = [number for number in SAMPLE_NUMBERS if number < 1000]
    libraries, locales = ("vue-gettext", "angular-gettext"), LOCALES.split()
    files = [[written(library, locale) for locale in locales] for library in libraries]
    results = run_node(READERS, PACKAGES, [ONE, numbers, *files])
    for library, shown in zip(libraries, results, strict=True):
        for locale, notes in zip(locales, shown, strict=True):
            for note in set(notes):
                picked = [str(n) for n, each in zip(numbers, notes, strict=True) if each == note]
                named = note.partition("n = ")[2].replace(",", " ").split()
                assert "every number" in note or picked[0] in named, (library, locale, note)
                assert {each for each in named if each in map(str, numbers)} <= set(picked)
