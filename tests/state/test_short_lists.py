"""A translated list that lacks elements, and has no address, name or number to pair by."""

import json
import re

import pytest
import yaml

from dragoman.check.repository import check_repository
from dragoman.config.loading import load_config
from tests.support.trees import MemoryTree, l10n, translate_tree
from tests.support.working_copies import WorkingCopy

GERMAN = {
    "Go": "Los",
    "Save your work before you close the window.": "Sichere deine Arbeit, bevor du es schließt.",
    "Need help?": "Brauchst du Hilfe?",
    "Every night we copy all of your files to another server": (
        "Jede Nacht kopieren wir alle deine Dateien auf einen anderen Server"
    ),
    "Hello {name}": "Hallo {name}",
    "Bye": "Tschüss",
}
TIPS = [*GERMAN][:4]
formats = pytest.mark.parametrize("name", ["a.json", "a.yml", "values/a.xml"])


def spelled(name, tips):
    if name == "values/a.xml":
        items = "".join(f"    <item>{tip}</item>\n" for tip in tips)
        return (
            f'<resources>\n  <string-array name="tips">\n{items}  </string-array>\n</resources>\n'
        )
    if name == "a.json":
        return json.dumps({"tips": tips}, indent=2, ensure_ascii=False) + "\n"
    return yaml.safe_dump({"tips": tips}, allow_unicode=True, width=200)


def german(tips, without=None):
    return [GERMAN[tip] for at, tip in enumerate(tips) if at != without]


def files(name, source, target, settings=""):
    both = {f"en/{name}": spelled(name, source), f"de/{name}": spelled(name, target)}
    return {"L10N.md": l10n(settings), **both}


def asked(run):
    return {need.phrase.text: need.previous for need in run.needs}


def codes(tree):
    [item] = check_repository(tree, load_config(tree)).items
    return sorted(finding.code for finding in item.findings)


@formats
@pytest.mark.parametrize("lacking", range(len(TIPS)))
def test_each_text_goes_to_its_likeliest_place_and_is_confirmed_there(name, lacking):
    tree = MemoryTree(files(name, TIPS, german(TIPS, lacking)))
    assert codes(tree) == ["missing", *["unconfirmed"] * 3]
    run = translate_tree(tree, translate=GERMAN.get)
    assert asked(run) == {tip: GERMAN[tip] for tip in TIPS} | {TIPS[lacking]: ""}
    assert (tree[f"de/{name}"], run.findings) == (spelled(name, german(TIPS)), [])
    assert (run.replacements, codes(tree), translate_tree(tree).changes) == ([], [], {})


def test_after_a_wrong_guess_the_list_is_right_and_the_report_quotes_the_old_text():
    words = {"Cat": "Katze", "Dog": "Hund", "Cow": "Kuh"}
    tree = MemoryTree(files("a.json", [*words], ["Katze", "Kuh"]))
    run = translate_tree(tree, translate=words.get)
    assert tree["de/a.json"] == spelled("a.json", [*words.values()])
    assert "Kuh" in repr(run.replacements)


@formats
def test_placeholders_leave_some_texts_one_place(name):
    source = ["Go", "Need help?", "Hello {name}", "Bye"]
    tree = MemoryTree(files(name, source, german(source, 0)))
    run = translate_tree(tree, translate=GERMAN.get)
    assert asked(run) == {"Go": "", "Need help?": GERMAN["Need help?"]}
    assert tree[f"de/{name}"] == spelled(name, german(source))


@formats
@pytest.mark.parametrize("deleted", range(len(TIPS)))
def test_the_lockfile_shows_which_element_a_person_deleted(name, deleted):
    tree = MemoryTree(files(name, TIPS, german(TIPS)))
    translate_tree(tree)
    tree[f"de/{name}"] = spelled(name, german(TIPS, deleted))
    assert asked(translate_tree(tree, translate=GERMAN.get)) == {TIPS[deleted]: ""}
    assert tree[f"de/{name}"] == spelled(name, german(TIPS))


@formats
def test_a_recorded_list_is_not_doubted_when_its_source_grows(name):
    tree = MemoryTree(files(name, TIPS[:3], german(TIPS[:3])))
    translate_tree(tree)
    tree[f"en/{name}"] = spelled(name, TIPS)
    tree.edit(f"de/{name}", "du Hilfe", "du Rat")
    assert asked(translate_tree(tree)) == {TIPS[3]: ""}


@formats
@pytest.mark.parametrize("earlier", [[1, 2, 3], [0, 2, 3], [0, 1, 3], [0, 1, 2], [2, 1, 0]])
def test_history_shows_which_element_came_later(name, earlier, tmp_path):
    old = [TIPS[at] for at in earlier]
    copy = WorkingCopy(tmp_path, files(name, old, german(old)))
    copy.write({f"en/{name}": spelled(name, TIPS)})
    copy.commit()
    [new] = set(TIPS) - set(old)
    assert asked(copy.translate()) == {new: ""}
    assert re.findall("|".join(map(re.escape, german(old))), copy[f"de/{name}"]) == [
        GERMAN[tip] for tip in TIPS if tip in old
    ]


def test_the_history_of_another_key_vouches_for_no_list(tmp_path):
    def catalog(title, tips):
        return json.dumps({"title": title, "tips": tips})

    both = {"en/a.json": catalog("Tips", TIPS), "de/a.json": catalog("Tipps", german(TIPS, 1))}
    copy = WorkingCopy(tmp_path, {"L10N.md": l10n(), **both})
    copy.edit("en/a.json", "Tips", "Good advice")
    copy.commit()
    wanted = {tip: GERMAN[tip] for tip in TIPS} | {TIPS[1]: "", "Good advice": "Tipps"}
    assert asked(copy.translate()) == wanted


@formats
def test_a_deletion_that_is_committed_moves_no_text_to_another_source(name, tmp_path):
    copy = WorkingCopy(tmp_path, files(name, TIPS, german(TIPS)))
    copy.translate()
    copy.commit()
    copy.write({f"de/{name}": spelled(name, german(TIPS, 1))})
    copy.commit()
    assert asked(copy.translate()) == {TIPS[1]: ""}


def test_texts_that_must_be_kept_stay_and_are_named():
    tree = MemoryTree(files("a.json", TIPS, german(TIPS, 1), "human_edits: keep"))
    run = translate_tree(tree, translate=GERMAN.get)
    assert (run.sent, run.codes) == ([TIPS[1]], ["outdated"] * 3)
    assert tree["de/a.json"] == spelled("a.json", german(TIPS))
    assert codes(tree) == ["unconfirmed"] * 3


def test_a_short_list_within_a_record_is_paired_too():
    def record(title, tips):
        return [{"title": title, "tips": tips}]

    source, target = record("Go", TIPS), record("Los", german(TIPS, 1))
    tree = MemoryTree(files("a.json", source, target))
    translate_tree(tree, translate=GERMAN.get)
    assert tree["de/a.json"] == spelled("a.json", record("Los", german(TIPS)))


def test_an_element_moves_though_a_list_within_it_is_still_empty():
    source = [{"title": "Go"}, {"title": "Bye", "tips": TIPS}]
    tree = MemoryTree(files("a.json", source, [{"title": "Tschüss", "tips": []}]))
    translate_tree(tree, translate=GERMAN.get)
    wanted = [{"title": "Los"}, {"title": "Tschüss", "tips": german(TIPS)}]
    assert json.loads(tree["de/a.json"])["tips"] == wanted
