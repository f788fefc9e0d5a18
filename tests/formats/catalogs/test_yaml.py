from dataclasses import replace

import pytest
import yaml

from dragoman.formats.checks import check_phrase
from dragoman.formats.trees.yaml_file import YamlCatalog, YamlFile
from dragoman.model.failures import FailureKind
from dragoman.state.lockfile import read_lockfile, write_lockfile
from tests.support.catalogs import catalog, echo, faults, filled, refusal, texts
from tests.support.folders import l10n
from tests.support.model import scramble
from tests.support.trees import MemoryTree, translate_tree, translated_tree

ANCHORED = """\
en:
  base: &base
    save: &save Save  # A button
  form:
    <<: *base
    submit: *save
"""
RAILS = """\
en:
  date:
    order:
    - year
    - :month
    formats:
      short: "%b %d"
      long: "%B %d at %H:%M"
  number:
    format: {delimiter: ",", precision: 3, round_mode: default, significant: no}
  link: :date.order
"""
APPLES = 'en:\n  apples:\n    one: An apple\n    other: "%{count} apples"\n'


def test_an_anchored_value_is_translated_once():
    (unit,) = catalog("en.yml", ANCHORED).units
    assert unit.phrases[0].note == "Key: base.save. A button"
    assert filled("en.yml", ANCHORED) == ANCHORED.replace("en:", "de:").replace("Save", '"«Save»"')


@pytest.mark.parametrize(
    "target", ["de:\n", "de: {}", "# None yet\n", "de:\n  base:\n    save: «Save»\n"]
)
def test_an_alias_that_is_added_finds_its_anchor(target):
    form = yaml.safe_load(filled("en.yml", ANCHORED, target))["de"]["form"]
    assert form == {"save": "«Save»", "submit": "«Save»"}


def test_an_anchor_follows_its_key_to_a_new_name():
    source, target = "new: &x Save\nuse: *x\n", "old: &x Sichern\nuse: *x\n"
    assert filled("a.yml", source, target, model=echo) == "new: &x Save\nold: Sichern\nuse: *x\n"


def test_an_empty_group_in_brackets_is_filled_in_brackets():
    target = filled("a.yml", "a:\n  b:\n    c: Words\n", "a: {b: {}}\n", model=echo)
    assert yaml.safe_load(target) == {"a": {"b": {"c": "Words"}}}


def test_a_block_added_at_the_very_end_keeps_its_line_break():
    target = filled("a.yml", "a: A\nb: |\n  B\n", "a: Eins", model=echo)
    assert yaml.safe_load(target) == {"a": "Eins", "b": "B\n"}


def test_a_translators_alias_and_unquoted_no_are_values():
    source, target = "a: First\nb: Second\nc: Not at all\n", "a: &x Eins\nb: *x\nc: No\n"
    assert catalog("a.yml", source, target).values == {"a": "Eins", "b": "Eins", "c": "No"}
    assert filled("a.yml", source, target) == target


def test_keys_are_added_in_the_targets_indentation_and_comments_stay_with_theirs():
    source = "en:\n  a: A\n  b: B\n  c:\n    list:\n      - x: X\n        z: 1\n    d: |\n      D\n"
    target = "# Ours\nde:\n    # About b\n    b: Be  # Sure\n\n    own:\n    - Eigen\n"
    assert filled("en.yml", source, target, model=str.lower) == (
        "# Ours\nde:\n    a: a\n    # About b\n    b: Be  # Sure\n"
        "    c:\n        list:\n        - x: x\n          z: 1\n        d: |\n            d\n"
        "\n    own:\n    - Eigen\n"
    )


@pytest.mark.parametrize(
    ("before", "value", "after"),
    [
        ("'Old'", "It's", "'It''s'"),
        ("Old\n  and long", "Neu", "Neu"),
        ("Old  # note", "Eins\nZwei", '"Eins\\nZwei"  # note'),
        ("| # note\n    Old\n", "Eins\n\nZwei", "|- # note\n    Eins\n\n    Zwei\n"),
        (">-\n  Old\n  text", "Eins\nZwei\n", ">\n  Eins\n\n  Zwei"),
        ("|\n  Old", " Eins", '" Eins"'),
        ("|+\n  Old\n", "Eins\n", "|\n  Eins"),
        ("!!str &x Old", "Neu", "!!str &x Neu"),
    ],
)
def test_a_value_keeps_its_style_where_that_can_hold_it(before, value, after):
    target = f"a: {before}\nb: Be\n"
    written = catalog("a.yml", "a: A\nb: B\n", target).write({"a": value}).decode()
    assert written == f"a: {after}\nb: Be\n"
    assert yaml.safe_load(written)["a"] == value


@pytest.mark.parametrize(("target", "line"), [("c:\n  ?", 2), ("a: b\x85?\x85?", 1)])
def test_a_question_mark_without_a_key_is_refused(target, line):
    error = refusal("a.yml", "a: [b]", target)
    assert (error.line, error.cause) == (line, "a key is missing here")


@pytest.mark.parametrize("character", "\x85\u2028\u2029")
@pytest.mark.parametrize("text", ["a: |\n  b §<<:", "a:\n  b: c§  d: e", "a: |\n  b§? c"])
def test_a_key_after_what_only_some_libraries_take_for_a_line_break_is_refused(text, character):
    error = refusal("a.yml", "a: b", text.replace("§", character))
    assert error.line == 2
    assert error.cause == f"U+{ord(character):04X} stands here in place of a line break"


@pytest.mark.parametrize("empty", ["{}", "  {}", "&x {}"])
def test_an_empty_element_is_filled(empty):
    written = filled("a.yml", "a:\n- b: B\n  c: C\n", f"a:\n- {empty}\n")
    assert yaml.safe_load(written) == {"a": [{"b": "«B»", "c": "«C»"}]}


def test_a_key_without_a_colon_cannot_take_an_anchor():
    assert "expected a colon" in refusal("a.yml", "a: &a 1\nb: *a\n", "? a").cause


def test_flow_style():
    source = "en: {n: {one: A file, other: Files}, list: [Red, Green]}\n"
    target = filled("en.yml", source, locale="pl", model=lambda text: f"{text}, x")
    assert yaml.safe_load(target)["pl"] == {
        "n": {"one": "A file, x", **dict.fromkeys(["few", "many", "other"], "Files, x")},
        "list": ["Red, x", "Green, x"],
    }


def test_rails_settings_are_not_prose():
    opened = catalog("en.yml", RAILS)
    assert {key for key, phrases in texts(opened).items() if phrases} == {"date.formats.long"}
    assert filled("en.yml", RAILS, model=echo) == RAILS.replace("en:", "de:")


def test_only_a_person_may_change_date_directives():
    opened = catalog("en.yml", RAILS)
    (phrase,) = (phrase for unit in opened.units for phrase in unit.phrases)
    assert check_phrase(phrase, "%d. %B um %H:%M") is None
    assert check_phrase(phrase, "%T. %B um %H:%M") == "it lost %d"
    assert faults(opened, "date.formats.long", "%e. %B um %k Uhr", strict=True) == []


@pytest.mark.parametrize("mark", ['" "', "''"])
def test_a_blank_delimiter_is_a_translators_choice(mark):
    target = f"de:\n  delimiter: {mark}\n"
    assert filled("en.yml", 'en:\n  delimiter: ","\n', target) == target


def test_plural_forms_are_added_to_a_target():
    target = "pl:\n  apples:\n    zero: Brak\n    one: Jabłko\n    other: Jabłka %{count}\n"
    opened = catalog("en.yml", APPLES, target, "pl")
    assert (opened.keys[0].path, opened.keys[0].nests_forms) == (("apples",), True)
    added = '    few: "«%{count} apples»"\n    many: "«%{count} apples»"\n    other:'
    assert filled("en.yml", APPLES, target, "pl") == target.replace("    other:", added)


def test_lines_may_end_in_cr_alone():
    target = filled("en.yml", APPLES.replace("\n", "\r"), locale="pl")
    assert target == filled("en.yml", APPLES, locale="pl").replace("\n", "\r")


def test_a_language_with_one_form_may_use_a_plain_string():
    target = "ja:\n  apples: りんご%{count}個\n"
    assert filled("en.yml", APPLES, target, "ja") == target


def test_rails_finds_a_form_for_one_in_any_language():
    """Without the rails-i18n gem, Ruby's i18n raises where a count of 1 finds no `one`."""
    written = yaml.safe_load(filled("en.yml", APPLES, locale="ja"))
    assert written["ja"]["apples"] == {"one": "«An apple»", "other": "«%{count} apples»"}
    assert "n = 1 only" in catalog("en.yml", APPLES, locale="ja").units[0].phrases[0].note


def test_a_group_that_does_without_one_stays_so():
    target = "ja:\n  apples:\n    other: りんご%{count}個\n"
    assert filled("en.yml", APPLES, target, "ja") == target


@pytest.mark.parametrize(
    ("locale", "pears", "wanted"),
    [
        ("es", ["one", "other"], ["one", "other"]),
        ("es", ["one", "many", "other"], ["one", "many", "other"]),
        ("es", [], ["one", "many", "other"]),
        ("pl", ["one", "other"], ["one", "few", "many", "other"]),
    ],
)
def test_a_form_for_millions_is_not_brought_into_a_file_that_does_without(locale, pears, wanted):
    english = {"one": "One", "other": "%{count} of them"}
    source = yaml.safe_dump({"en": {"apples": english, "pears": dict(english)}})
    held = {"pears": dict.fromkeys(pears, "%{count} peras")} if pears else {}
    written = yaml.safe_load(filled("en.yml", source, yaml.safe_dump({locale: held}), locale))
    assert [set(group) for group in written[locale].values()] == [set(wanted)] * 2


def test_translators_may_give_a_count_forms_that_the_source_lacks():
    target = "pl:\n  n:\n    one: Raz\n    other: Razy %{count}\n"
    written = yaml.safe_load(filled("en.yml", "en:\n  n: Times %{count}\n", target, "pl"))
    assert list(written["pl"]["n"]) == ["one", "few", "many", "other"]


def test_the_root_key_stays_when_nothing_is_translated_yet():
    assert yaml.safe_load(catalog("en.yml", APPLES, locale="pt-BR").write({})) == {"pt-BR": {}}


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("de:\n  a: 1\n  a: 2\n", 3, "already has another value on line 2"),
        ("de:\n  a: b\n\tc: d\n", 3, "not with tabs"),
        ("de:\n  a: *b\n", 2, "no anchor"),
        ("de:\n  a: é\x01\n", 2, "control characters"),
        ("de: {}\n---\nfr: {}\n", 3, "single YAML document"),
        ("de:\n  ? [a]\n  : b\n", 2, "a key must be"),
        ("# Copied\nen:\n  a: b\n", 2, "expected the root key de, not en"),
        ("- a\n", 1, "top level"),
        ("de: " + "[" * 100, 1, "limit of 50 levels"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_an_invalid_target_is_refused(text, line, cause):
    error = refusal("en.yml", APPLES, text)
    assert (error.kind, error.line) == (FailureKind.TARGET_READ, line)
    assert cause in error.cause


def test_aliases_are_never_expanded():
    levels = [f"l{n}: &l{n} [{', '.join([f'*l{n - 1}'] * 9)}]\n" for n in range(1, 40)]
    source = "l0: &l0 Laugh\n" + "".join(levels)
    assert filled("a.yml", source, model=str.upper) == source.replace("Laugh", "LAUGH")


def test_a_copied_block_that_is_no_text_takes_the_indentation_of_its_new_place():
    source = "menu:\n  size: !!int |-\n    1\n  open: Open\n"
    assert filled("a.yml", source, "other:\n    key: x\n") == (
        'menu:\n    size: !!int |-\n        1\n    open: "«Open»"\nother:\n    key: x\n'
    )


def test_yes_and_off_are_text_except_to_rails():
    source = "ok: Yes\nlights: [OFF]\nno: no\nenabled: no\nstrict: True\n"
    source += "label_yes: yes\nlabelOn: on\nanimation: on\n"

    assert list(texts(catalog("en.yml", source))) == [
        "ok",
        "lights[0]",
        "no",
        "label_yes",
        "labelOn",
    ]
    assert texts(catalog("en.yml", "en:\n  ok: Yes\n")) == {}
    assert catalog("en.yml", "a: Never\n", "a: No\n").values == {"a": "No"}


@pytest.mark.parametrize("text", ["1) open it", "c++ (beta", "a [b", "see c:\\new"])
def test_a_text_in_small_letters_may_hold_any_sign(text):
    assert texts(catalog("en.yml", f"a: {text}\nb: Close\n")) == {"a": [text], "b": ["Close"]}


@pytest.mark.parametrize("word", ["no", "No", "on", "OFF", "true"])
def test_a_word_that_rails_takes_for_a_boolean_is_quoted_or_reported(word):
    source = "en:\n  a: Never\n"
    assert yaml.safe_load(filled("en.yml", source, model=lambda _: word)) == {"de": {"a": word}}
    opened = catalog("en.yml", source, f"de:\n  a: {word}\n")
    (finding,) = opened.check(opened.units[0], word)
    assert finding.is_error and f'write "{word}"' in finding.message
    assert not list(opened.check(opened.units[0], word, strict=True))
    assert yaml.safe_load(opened.write({"a": word})) == {"de": {"a": word}}


def test_a_yes_that_an_earlier_release_copied_is_translated():
    source, config = "ok: Yes\nb: Hello\n", l10n(sources='{en.yml: "{locale}.yml"}')
    tree = MemoryTree({"L10N.md": config, "en.yml": source})
    with pytest.MonkeyPatch.context() as earlier:
        earlier.setattr(YamlCatalog, "file_type", YamlFile)
        translate_tree(tree)
    path = ".dragoman/de.yml.lock"
    lock = read_lockfile(path, tree.read(path))
    tree.apply({path: write_lockfile(replace(lock, summary=replace(lock.summary, reading=0)))})

    assert translate_tree(tree).sent == ["Yes"]
    assert translate_tree(tree).changes == {}


@pytest.mark.parametrize("lead", ["", "- ", "- - "])
def test_a_list_that_loses_its_last_element_stays_below_its_key(lead):
    indent = " " * len(lead)
    tree = translated_tree({"en/a.yml": f"{lead}tips:\n{indent}- Go on\n{indent}title: Tips\n"})
    tree["en/a.yml"] = f"{lead}tips: []\n{indent}title: Tips\n"
    translate_tree(tree)
    wanted = tree["en/a.yml"].replace("Tips", scramble("Tips"))
    assert yaml.safe_load(tree["de/a.yml"]) == yaml.safe_load(wanted)
