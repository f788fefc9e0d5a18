"""What people did to a translated catalog survives what happens to its source."""

import json

import pytest

from dragoman.config.loading import load_config
from dragoman.state.editing import write_texts
from dragoman.state.files import read_files
from tests.support.model import scramble
from tests.support.trees import MemoryTree, l10n, translate_tree, translated_tree

SOURCE, TARGET, LOCK = "en/app.json", "de/app.json", ".dragoman/de/app.json.lock"
TEMPLATE, PO = "en/app.pot", "de/app.po"
MESSAGES = {"open": "Open the file", "close": "Close the file", "quit": "Quit"}


def change(tree, path, **values):
    merged = json.loads(tree[path]) | values
    kept = {key: value for key, value in merged.items() if value is not None}
    tree[path] = json.dumps(kept, indent=2, ensure_ascii=False) + "\n"


def template(*ids):
    return "".join(f'msgid "{text}"\nmsgstr ""\n\n' for text in ids)


@pytest.fixture
def tree():
    return translated_tree({SOURCE: json.dumps(MESSAGES, indent=2) + "\n"}, targets="de, fr")


def test_a_string_added_with_its_translation_is_kept_and_other_locales_are_filled(tree):
    change(tree, SOURCE, save="Save", open="Open a file")
    change(tree, TARGET, save="Sichern", open="Eine Datei öffnen")
    written = tree[TARGET]
    assert sorted(translate_tree(tree).sent) == ["Open a file", "Save"]
    assert tree[TARGET] == written
    assert json.loads(tree["fr/app.json"])["save"] == scramble("Save")

    change(tree, SOURCE, save="Save all")
    [replacement] = translate_tree(tree).replacements
    assert (replacement.human, replacement.replacement) == ("Sichern", scramble("Save all"))


def test_a_renamed_key_takes_its_text_along(tree):
    change(tree, TARGET, quit="Beenden")
    change(tree, SOURCE, quit=None, exit="Quit")
    assert translate_tree(tree).sent == []
    assert list(json.loads(tree[TARGET]).items())[2:] == [("exit", "Beenden")]


def test_texts_follow_their_sources_through_keys_that_are_numbered_anew():
    tree = translated_tree({SOURCE: json.dumps({"s1": "Loosen", "s2": "Turn", "s3": "Listen"})})
    change(tree, TARGET, s1="Lockern", s2="Drehen", s3="Hören")
    translate_tree(tree)
    change(tree, SOURCE, s1="Sit", s2="Loosen", s3="Turn")
    run = translate_tree(tree)
    assert [(need.phrase.text, need.previous) for need in run.needs] == [("Sit", "")]
    assert list(json.loads(tree[TARGET]).values()) == [scramble("Sit"), "Lockern", "Drehen"]
    assert [finding.message.split()[-1] for finding in run.findings] == ["Hören"]


def test_a_reworded_key_keeps_its_text_though_a_new_key_has_its_old_source(tree):
    change(tree, TARGET, open="Öffnen")
    translate_tree(tree)
    change(tree, SOURCE, open="Open the file now", short="Open the file")
    assert [replacement.human for replacement in translate_tree(tree).replacements] == ["Öffnen"]
    assert json.loads(tree[TARGET])["short"] == "Öffnen"


def test_each_form_of_a_renamed_plural_keeps_its_own_text():
    source = json.dumps({"a_one": "{{count}} file", "a_other": "{{count}} files"})
    forms = {form: f"{{{{count}}}} {form}" for form in ("other", "many", "few", "one")}
    target = json.dumps({f"a_{form}": text for form, text in forms.items()})
    tree = translated_tree({SOURCE: source, "pl/app.json": target}, targets="pl")
    tree[SOURCE] = source.replace("a_", "b_")
    assert translate_tree(tree).sent == []
    assert json.loads(tree["pl/app.json"]) == {f"b_{form}": text for form, text in forms.items()}


def test_an_element_takes_its_text_to_another_array():
    tree = translated_tree({SOURCE: json.dumps({"free": ["Mail", "Chat"], "paid": ["Phone"]})})
    tree.edit(TARGET, scramble("Mail"), "Post")
    translate_tree(tree)
    change(tree, SOURCE, free=["Chat", "Forum"], paid=["Mail", "Phone"])
    run = translate_tree(tree)
    assert (run.sent, run.findings) == (["Forum"], [])
    assert json.loads(tree[TARGET])["paid"] == ["Post", scramble("Phone")]


ONE, TWO, THREE = "Loosen the peg", "Turn it very slowly", "Listen to the note"


@pytest.mark.parametrize(
    ("steps", "sent", "place"),
    [
        (["Sit down", ONE, TWO, THREE], ["Sit down"], 2),
        ([TWO, THREE], [], 0),
        ([THREE, ONE, TWO], [], 2),
        (["Sit down", "Loosen the next peg", TWO], ["Sit down", "Loosen the next peg"], 2),
        ([ONE, THREE], [], None),
    ],
)
def test_the_texts_of_an_array_follow_their_sources(steps, sent, place):
    tree = translated_tree({SOURCE: json.dumps({"steps": [ONE, TWO, THREE]})})
    tree.edit(TARGET, scramble(TWO), "Langsam drehen")
    translate_tree(tree)
    change(tree, SOURCE, steps=steps)
    run = translate_tree(tree)
    expected = ["Langsam drehen" if n == place else scramble(s) for n, s in enumerate(steps)]
    assert (run.sent, json.loads(tree[TARGET])["steps"]) == (sent, expected)
    assert run.codes == (["human-text-removed"] if place is None else [])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("b: *a", "b: Own words"),
        ("b: *a", "c: *a"),
        ("b: *a", "c: &c Other words\nb: *c"),
        ("b: Own words", "b: *a"),
        ("b: &b\n  c: Own words\nd: *b", "b: Other words"),
        ("b: *a", "b: Some words"),
        ("b:\n- c: Own words", "b:\n- &b\n  c: Own words\nd: *b"),
        ("b: &b Own words\nc: Other\nd: *b", "b: Own words\nc: &b Other\nd: *b"),
        ("b: &b Own words\nd: *b", "b: &c Own words\nd: *c"),
        ("b: &b\n  c: Own words\nd: *b", "e: More words"),
        ("b: &b\n  c: Own words\nd: *b", "b: &b\n  c: Own words\nd:\n  c: Other\n  e: More"),
        ("b: &b\n  c: Own words\nd: *b", "b: &b\n  c: Own words\nd:\n  c: Own words"),
    ],
)
def test_aliases_follow_the_source(old, new):
    tree = translated_tree({"en/a.yml": f"a: &a Some words\n{old}\n"})
    tree["en/a.yml"] = f"a: &a Some words\n{new}\n"
    translate_tree(tree)
    assert tree["de/a.yml"] == translated_tree({"en/a.yml": tree["en/a.yml"]})["de/a.yml"]


def test_a_persons_form_of_a_plural_that_became_singular_is_reported():
    plural = 'msgid "Cat"\nmsgid_plural "Cats"\nmsgstr[0] ""\nmsgstr[1] ""\n'
    tree = translated_tree({"en/a.po": plural}, targets="pl")
    tree.edit("pl/a.po", f'[2] "{scramble("Cats")}"', '[2] "kotów"')
    translate_tree(tree)
    tree["en/a.po"] = 'msgid "Cat"\nmsgstr ""\n'
    (finding,) = translate_tree(tree).findings
    assert (finding.code, finding.message[-5:]) == ("human-text-removed", "kotów")


def test_a_persons_number_outlives_its_key():
    tree = translated_tree({"en/a.json": '{"a": "Words", "b": 7, "c": [8, 9], "d": {"e": 6}}'})
    tree["de/a.json"] = tree["de/a.json"].replace("7", "1").replace("9", "2")
    tree["en/a.json"] = '{"a": "Words"}'
    translate_tree(tree)
    assert json.loads(tree["de/a.json"]) == {"a": scramble("Words"), "b": 1, "c": [8, 2]}


def test_a_run_warns_of_a_plural_that_i18next_would_not_read():
    tree = translated_tree({"en/a.json": '{"a": "{{count}} cat"}'}, targets="de, pl")
    tree["en/a.json"] = '{"a": "{{count}} cat", "a_plural": "{{count}} cats"}'
    tree["pl/a.json"] = '{"a": "{{count}} kot", "a_plural": "{{count}} koty"}'
    translate_tree(tree)
    tree.edit("en/a.json", "cats", "kittens")
    findings = translate_tree(tree).findings
    assert [(finding.code, finding.path) for finding in findings] == [("plural", "pl/a.json")]


@pytest.mark.parametrize("name", ["a.json", "a.yml"])
def test_numbers_follow_the_source_unless_a_person_changed_them(name):
    free, team = {"name": "Free", "seats": None}, {"name": "Team", "seats": 10}
    tree = translated_tree(
        {f"en/{name}": json.dumps({"plans": [free, team], "day": 7, "on": True})}
    )
    tree.edit(f"de/{name}", "7", "1")
    translate_tree(tree)
    tree[f"en/{name}"] = json.dumps({"plans": [team, free], "day": 6, "on": False})
    assert translate_tree(tree).sent == []
    plans = [plan | {"name": scramble(plan["name"])} for plan in (team, free)]
    assert json.loads(tree[f"de/{name}"]) == {"plans": plans, "day": 1, "on": False}


def test_a_removed_key_goes_unless_a_person_wrote_it(tree):
    change(tree, TARGET, quit="Beenden", imprint="Impressum")
    change(tree, SOURCE, quit=None, close=None)
    assert translate_tree(tree).codes == ["orphaned-key"]
    assert json.loads(tree[TARGET]).keys() == {"open", "quit", "imprint"}


def test_a_key_deleted_from_the_target_is_translated_again(tree):
    change(tree, TARGET, quit=None, open="")
    assert translate_tree(tree).sent == ["Open the file", "Quit"]


def test_an_existing_catalog_is_adopted_by_key():
    files = {SOURCE: json.dumps(MESSAGES), TARGET: '{"quit": "Quit", "open": "Datei öffnen"}'}
    tree = MemoryTree({"L10N.md": l10n(), **files})
    assert translate_tree(tree).sent == ["Close the file"]
    assert json.loads(tree[TARGET])["open"] == "Datei öffnen"


@pytest.mark.parametrize(("locale", "sent"), [("de", 2), ("en-GB", 0)])
def test_a_copy_of_the_source_is_no_translation_into_another_language(locale, sent):
    copy = json.dumps(MESSAGES | {"quit": "Leave"})
    files = {SOURCE: json.dumps(MESSAGES), f"{locale}/app.json": copy}
    tree = MemoryTree({"L10N.md": l10n(targets=[locale]), **files})
    assert len(translate_tree(tree).sent) == sent
    assert "Leave" in tree[f"{locale}/app.json"]


def test_a_reworded_msgid_has_its_old_translation_for_reference():
    tree = translated_tree({TEMPLATE: template("Open the selected file", "Quit")})
    tree.edit(PO, scramble("Open the selected file"), "Auswahl öffnen")
    translate_tree(tree)
    tree[TEMPLATE] = template("Quit", "Open the selected files")
    run = translate_tree(tree)
    assert [(need.previous, need.previous_is_human) for need in run.needs] == [
        ("Auswahl öffnen", True)
    ]
    assert [replacement.human for replacement in run.replacements] == ["Auswahl öffnen"]


def test_a_kept_translation_stays_under_its_old_msgid():
    tree = translated_tree({TEMPLATE: template("Open the selected file")}, "human_edits: keep")
    tree.edit(PO, scramble("Open the selected file"), "Auswahl öffnen")
    tree[TEMPLATE] = template("Open the selected files")
    run = translate_tree(tree)
    assert ([need.previous for need in run.needs], run.codes) == (
        ["Auswahl öffnen"],
        ["orphaned-key"],
    )
    assert 'file"\nmsgstr "Auswahl öffnen"' in tree[PO]


@pytest.mark.parametrize(("settings", "is_kept"), [("", False), ("human_edits: keep", True)])
def test_a_fuzzy_translation_is_outdated_human_text(settings, is_kept):
    fuzzy = '#, fuzzy\nmsgid "Open files"\nmsgstr "Datei auf"\n'
    tree = MemoryTree({"L10N.md": l10n(settings), TEMPLATE: template("Open files"), PO: fuzzy})
    run = translate_tree(tree)
    assert (fuzzy in tree[PO], run.codes == ["outdated"]) == (is_kept, is_kept)
    assert [change.human for change in run.replacements] == ([] if is_kept else ["Datei auf"])


def test_an_echo_and_a_broken_term_are_remarked_on():
    files = {SOURCE: json.dumps(MESSAGES), "terms.csv": "en,de\nQuit,Beenden\n"}
    tree = MemoryTree({"L10N.md": l10n("glossary: terms.csv"), **files})
    run = translate_tree(tree, translate=lambda text: text)
    assert run.codes == ["glossary", "untranslated"]
    assert not any(finding.is_error for finding in run.findings)


def test_writing_a_value_approves_it_and_leaves_the_rest_to_a_session(tree):
    item = load_config(tree).items[0]
    change(tree, SOURCE, open="Open it", close="Close it", save="Save")
    approved = {"open": scramble("Open the file"), "quit": "Beenden", "unknown": "Was?"}
    tree.apply(write_texts(tree, item, approved, human=True))
    assert write_texts(tree, item, approved, human=True) == {}
    unit = read_files(tree, item).open().units[0]
    assert (unit.text, unit.author, unit.is_outdated) == (approved["open"], "human", False)
    assert translate_tree(tree, locales=["de"]).sent == ["Close it", "Save"]


def test_ids_in_a_list_of_messages_stay_with_their_texts():
    tree = translated_tree({"en/a.yml": "- id: home\n  translation: Home\n"})
    tree.edit("de/a.yml", scramble("Home"), "Start")
    tree["en/a.yml"] = "- id: help\n  translation: Help\n" + tree["en/a.yml"]
    assert translate_tree(tree).sent == ["Help"]
    assert tree["de/a.yml"] == (
        f"- id: help\n  translation: {scramble('Help')}\n- id: home\n  translation: Start\n"
    )


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        (["New", "One", "Two"], ["Eins", "Two"], ["New", "Eins", "Two"]),
        (["New", "One", "Two"], ["Eins", "Zwei"], ["New", "Eins", "Zwei"]),
        (["Two", "One"], ["Eins", "Two"], ["Two", "Eins"]),
        (["Two"], ["Eins", "Zwei"], ["Zwei"]),
        (["New", "One", "Two"], ["Neu", "One", "Two"], ["Neu", "One", "Two"]),
        (["New", "One", "Two"], ["Neu", "Eins", "Zwei"], ["Neu", "Eins", "Zwei"]),
        (["First", "Two", "New"], ["Erstens", "Two"], ["Erstens", "Two", "New"]),
    ],
)
def test_an_element_edited_while_its_array_changed_keeps_its_meaning(source, target, expected):
    def written(texts):
        return json.dumps([scramble(t) if t in ("New", "One", "Two") else t for t in texts])

    tree = translated_tree({"en/a.json": '["One", "Two"]'})
    tree.apply({"en/a.json": json.dumps(source), "de/a.json": written(target)})
    translate_tree(tree)
    assert json.loads(tree["de/a.json"]) == json.loads(written(expected))


def test_each_form_of_a_reworded_plural_is_updated_from_its_own():
    entry = 'msgid "The word has %d letter."\nmsgid_plural "The word has %d letters."\n'
    forms = "".join(f'msgstr[{index}] "Form {index}: %d"\n' for index in range(3))
    tree = MemoryTree({"L10N.md": l10n(targets=["ru"]), "ru/a.po": entry + forms})
    tree["en/a.pot"] = entry + 'msgstr[0] ""\nmsgstr[1] ""\n'
    translate_tree(tree)
    tree["en/a.pot"] = tree["en/a.pot"].replace("letter.", "letters!").replace("letters.", "letter")
    previous = [need.previous for need in translate_tree(tree).needs]
    assert previous == [f"Form {index}: %d" for index in range(3)]
