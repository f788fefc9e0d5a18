"""The source's own words in a target are no translation, unless a person chose them."""

import json

import pytest

from dragoman.check.items import check_item
from dragoman.check.repository import check_repository
from dragoman.config.loading import load_config
from dragoman.model.plans import Work
from tests.support.model import scramble
from tests.support.trees import MemoryTree, l10n, translate_tree, translated_tree
from tests.support.working_copies import WorkingCopy

SENTENCE = "You must keep at least one version."
LONG = "Every night we copy all of your files to another server, and check that the copy is whole."
OWN = "Jede Nacht kopieren wir alles auf einen anderen Server und prüfen die Kopie."
FILLED = [SENTENCE, "The device ID cannot be blank.", "Add all to playlist"]


def catalogs(*copies, locale="de"):
    shared = {f"key.{number}": text for number, text in enumerate(copies)}
    return {
        "L10N.md": l10n(targets=[locale]),
        "en/a.json": json.dumps({"a": LONG, "b": f"{LONG} Yes.", **shared}),
        f"{locale}/a.json": json.dumps({"a": OWN, "b": f"{OWN} Ja.", **shared}),
    }


def pages(block):
    return {
        "L10N.md": l10n(),
        "en/a.md": f"# Backups\n\n{LONG}\n\n{block}\n",
        "de/a.md": f"# Sicherungen\n\n{OWN}\n\n{block}\n",
    }


@pytest.mark.parametrize("files", [catalogs, pages])
def test_a_sentence_that_was_left_in_english_is_untranslated(files):
    tree = MemoryTree(files(SENTENCE))
    [item] = check_repository(tree, load_config(tree)).items
    assert any(finding.is_error for finding in item.findings)
    assert translate_tree(tree).sent == [SENTENCE]
    assert translate_tree(tree).changes == {}


@pytest.mark.parametrize("files", [catalogs, pages])
@pytest.mark.parametrize(
    "text",
    [
        "Dashboard",
        "Email server",
        "Amazon Web Services for Teams",
        "/dump [all] [config] [kits] [log]",
        "Lorem ipsum dolor sit amet, in a tempor.",
    ],
)
def test_a_label_or_a_name_may_be_the_same(files, text):
    assert translate_tree(MemoryTree(files(text))).sent == []


def test_a_quotation_may_be_in_english():
    assert translate_tree(MemoryTree(pages(f"> {SENTENCE}"))).sent == []


def test_another_english_may_have_the_same_sentence():
    assert translate_tree(MemoryTree(catalogs(SENTENCE, locale="en-GB"))).sent == []


def test_where_a_tool_fills_in_the_source_short_phrases_are_untranslated_too():
    tree = MemoryTree(catalogs(*FILLED, "Email server", "Dashboard", "Google Drive"))
    assert translate_tree(tree).sent == [*FILLED, "Email server"]


@pytest.mark.parametrize("mark", ["__STRING_NOT_TRANSLATED__", "TODO: Save it", "key.0"])
def test_a_tools_mark_is_no_translation(mark):
    tree = MemoryTree(catalogs("Save it"))
    tree.edit("de/a.json", '"Save it"', json.dumps(mark))
    assert translate_tree(tree).sent == ["Save it"]


@pytest.mark.parametrize("files", [catalogs, pages])
def test_a_sentence_that_is_pasted_into_every_language_is_translated(files):
    tree = MemoryTree(files(SENTENCE))
    translate_tree(tree)
    for path, text in files("You must keep two of the versions.").items():
        tree[path] = text
    assert translate_tree(tree).sent == ["You must keep two of the versions."]


@pytest.mark.parametrize("files", [catalogs, pages])
def test_english_that_a_person_puts_in_place_of_a_translation_stays(files):
    [(path, source)] = (one for one in files(SENTENCE).items() if one[0].startswith("en/"))
    tree, target = translated_tree({path: source}), path.replace("en/", "de/")
    tree.edit(target, scramble(SENTENCE), SENTENCE)
    assert translate_tree(tree).sent == []
    for each in (path, target):
        tree.edit(each, "one version", "two versions")
    assert translate_tree(tree).sent == []


@pytest.mark.parametrize("files", [catalogs, pages])
def test_english_that_a_person_puts_back_after_adoption_stays(files, tmp_path):
    own = files(SENTENCE)
    [source, target] = (path for path in own if path != "L10N.md")
    copy = WorkingCopy(tmp_path, own)
    copy.edit(source, "Every night", "Every day")
    copy.commit()
    assert SENTENCE in copy.translate().sent
    copy.edit(target, f'[^"\n]*{SENTENCE}', SENTENCE)
    copy.commit()
    assert (copy.translate().sent, SENTENCE in copy[target]) == ([], True)


@pytest.mark.parametrize("files", [catalogs, pages])
def test_english_of_an_earlier_source_is_translated_afresh(files, tmp_path):
    own = files(SENTENCE)
    [source, _] = (path for path in own if path != "L10N.md")
    copy = WorkingCopy(tmp_path, own)
    copy.edit(source, "one version", "one of the versions")
    copy.commit()
    run = copy.translate()
    assert ([need.previous for need in run.needs], run.replacements) == ([""], [])


def test_check_warns_of_several_sentences_that_a_lockfile_calls_translated():
    tree = MemoryTree(catalogs(*FILLED))
    translate_tree(tree, translate=lambda text: text)
    [item] = check_repository(tree, load_config(tree)).items
    assert [(each.code, each.is_error) for each in item.findings] == [("untranslated", False)]


@pytest.mark.parametrize(("locale", "is_sent"), [("de", True), ("zh-TW", False)])
def test_a_chinese_sentence_is_untranslated_in_another_script(locale, is_sent):
    tree = MemoryTree(catalogs("您必须至少保留一个版本。", "简体中文", locale=locale))
    tree.edit("L10N.md", "source_language: en", "source_language: zh-CN")
    assert translate_tree(tree).sent == ["您必须至少保留一个版本。"] * is_sent


WORDS = {
    "Movies": "Filme",
    "Songs": "Lieder",
    "Books": "Bücher",
    "Users": "Nutzer",
    "Keys": "Tasten",
}
WORDS |= {"Pages": "Seiten", "Tags": "Tags"}
VERBS = {"Show": "zeigen", "Hide": "verbergen", "Delete": "löschen"}


def labels(*copied):
    """Each word is translated in three texts. Those `copied` also stand alone, in English."""
    pairs = [(f"{a} {word}", f"{WORDS[word]} {b}") for word in WORDS for a, b in VERBS.items()]
    pairs += [(word, word) for word in copied]
    english, german = (
        json.dumps({f"k{n}": one[at] for n, one in enumerate(pairs)}) for at in (0, 1)
    )
    return {"en/app.json": english, "de/app.json": german}


def test_english_labels_are_translated_where_the_file_translates_their_words_elsewhere():
    copied = ["Movies", "Songs", "Books", "Users", "All Keys"]
    tree = MemoryTree({"L10N.md": l10n(), **labels(*copied, "Tags", "Discord")})
    assert translate_tree(tree).sent == copied
    assert translate_tree(tree).sent == []


def test_a_few_such_labels_are_a_translators_choice():
    assert translate_tree(MemoryTree({"L10N.md": l10n(), **labels("Movies", "Songs")})).sent == []


@pytest.mark.parametrize("is_large", [False, True])
def test_a_label_that_is_pasted_in_later_is_translated(is_large, monkeypatch):
    monkeypatch.setattr("dragoman.model.memos.LEAST_BYTES", 0 if is_large else 10**9)
    tree = MemoryTree({"L10N.md": l10n(), **labels("Movies")})
    translate_tree(tree)
    # This makes the memos, with which the keys that have not changed are skipped.
    [item] = load_config(tree).items
    check_item(tree, Work(item, 0), has_changed=False, errors_only=True)
    tree.apply(labels("Movies", "Pages", "Tags", "Discord"))
    assert translate_tree(tree).sent == ["Pages"]
