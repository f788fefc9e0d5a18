"""Lists of messages with ids, whose translations are found by id and not by position."""

import json

import pytest
import yaml

from dragoman.formats.registry import open_catalog
from dragoman.model.failures import FileError
from tests.support.catalogs import catalog
from tests.support.model import scramble
from tests.support.trees import MemoryTree, l10n, translate_tree, translated_tree

formats = pytest.mark.parametrize("name", ["json", "yaml"])


def spelled(name, messages):
    if isinstance(messages, dict):
        messages = [{"id": key, "translation": text} for key, text in messages.items()]
    if name == "json":
        return json.dumps(messages, indent=2, ensure_ascii=False) + "\n"
    return yaml.safe_dump(messages, sort_keys=False, allow_unicode=True)


def tree_of(name, source, target, locale="de"):
    files = {f"en/a.{name}": spelled(name, source), f"{locale}/a.{name}": spelled(name, target)}
    return MemoryTree({"L10N.md": l10n(targets=[locale]), **files})


SOURCE = {"home": "Home", "more": "Read more", "back": "Go back"}


@formats
def test_a_translation_may_have_another_order_and_lack_some_or_have_more(name):
    target = {"back": "Zurück", "own": "Eigenes", "home": "Start"}
    tree = tree_of(name, SOURCE, target)
    assert translate_tree(tree).sent == ["Read more"]
    assert tree[f"de/a.{name}"] == spelled(name, {**target, "more": scramble("Read more")})
    assert translate_tree(tree).changes == {}


@formats
def test_a_message_leaves_whole_and_a_persons_stays(name):
    tree = translated_tree({f"en/a.{name}": spelled(name, SOURCE)})
    tree.edit(f"de/a.{name}", scramble("Home"), "Start")
    tree[f"en/a.{name}"] = spelled(name, {"back": "Go back"})
    run = translate_tree(tree)
    assert (run.sent, run.codes) == ([], ["orphaned-key"])
    assert tree[f"de/a.{name}"] == spelled(name, {"home": "Start", "back": scramble("Go back")})


@formats
def test_a_message_that_is_not_translated_yet_is_not_written(name):
    written = catalog(f"a.{name}", spelled(name, SOURCE)).write({"more": "Mehr"})
    assert written.decode() == spelled(name, {"more": "Mehr"})


@formats
@pytest.mark.parametrize("is_nested", [True, False])
def test_a_new_plural_has_its_id_and_the_forms_of_the_language(name, is_nested):
    def message(key, forms):
        return {"id": key, **({"translation": forms} if is_nested else forms)}

    forms = {"one": "{{.Count}} cat", "other": "{{.Count}} cats"}
    source = [{"id": "home", "description": "A link", "other": "Home"}, message("cats", forms)]
    tree = tree_of(name, source, [{"id": "home", "other": "Start"}], "pl")
    translate_tree(tree)
    many = dict.fromkeys(["few", "many", "other"], scramble(forms["other"]))
    assert yaml.safe_load(tree[f"pl/a.{name}"]) == [
        {"id": "home", "other": "Start"},
        message("cats", {"one": scramble(forms["one"]), **many}),
    ]


@formats
def test_an_empty_list_is_filled(name):
    tree = tree_of(name, {"home": "Home"}, [])
    translate_tree(tree)
    assert yaml.safe_load(tree[f"de/a.{name}"]) == [{"id": "home", "translation": scramble("Home")}]


def test_a_message_is_named_by_its_id_and_described_to_the_model():
    source = [{"id": "a.b", "description": "A link", "translation": "Home"}]
    [key] = catalog("a.json", json.dumps(source)).keys
    assert (key.name, key.path, key.note) == ("a.b", ("a.b",), "A link")


def test_formatjs_messages_are_found_by_id_too():
    source = [{"id": key, "defaultMessage": text} for key, text in SOURCE.items()]
    tree = tree_of("json", source, [{"id": "back", "defaultMessage": "Zurück"}])
    assert translate_tree(tree).sent == ["Home", "Read more"]
    assert [each["id"] for each in json.loads(tree["de/a.json"])] == [*SOURCE]


def test_other_records_keep_the_order_of_the_source():
    source = [{"id": key, "title": text, "other": "More"} for key, text in SOURCE.items()]
    tree = translated_tree({"en/a.json": json.dumps(source)})
    tree["en/a.json"] = json.dumps(source[::-1])
    assert translate_tree(tree).sent == []
    titles = [(each["id"], each["title"]) for each in json.loads(tree["de/a.json"])]
    assert titles == [(key, scramble(SOURCE[key])) for key in reversed(SOURCE)]


@pytest.mark.parametrize(
    ("second", "cause"),
    [("id: home", "home already has another value on line 1"), ("note: x", "a message with an id")],
)
def test_a_repeated_or_missing_id_is_named(second, cause):
    target = f"- id: home\n  translation: Start\n- {second}\n  translation: Anfang\n"
    item = catalog("a.yaml", spelled("yaml", SOURCE)).item
    with pytest.raises(FileError, match=cause) as raised:
        open_catalog(item, spelled("yaml", SOURCE).encode(), target.encode())
    assert raised.value.line == 3


def test_a_lockfile_that_knows_messages_by_position_still_tells_who_wrote_them(monkeypatch):
    source = {"home": "Home page", "more": "Read on", "back": "Turn back"}
    with monkeypatch.context() as patch:
        patch.setattr("dragoman.formats.trees.catalog.is_message_list", lambda _: False)
        tree = translated_tree({"en/a.json": spelled("json", source)})
    tree["en/a.json"] = spelled("json", {**source, "back": "Turn around"})
    assert translate_tree(tree).sent == ["Turn around"]
    tree["en/a.json"] = spelled("json", {"back": "Turn around"})
    translate_tree(tree)
    assert tree["de/a.json"] == spelled("json", {"back": scramble("Turn around")})


def test_blank_lines_between_messages_stay_one_each():
    def spaced(messages):
        return "\n".join(spelled("yaml", {key: text}) for key, text in messages.items())

    tree = translated_tree({"en/a.yaml": spaced(SOURCE)})
    source = {"home": "Home", "back": "Go back", "top": "To the top"}
    tree["en/a.yaml"] = spaced(source)
    translate_tree(tree)
    assert tree["de/a.yaml"] == spaced({key: scramble(text) for key, text in source.items()})
