"""Doubted text on the command line, from the reply until a person acts."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from dragoman.config.loading import load_config
from dragoman.model.items import lockfile_of
from dragoman.model.plans import Redo
from dragoman.model.records import Author
from dragoman.state.files import read_files
from dragoman.state.lockfile import read_lockfile, write_lockfile
from tests.support.folders import l10n
from tests.support.trees import MemoryTree, translate_tree

CASES = sorted(Path(__file__).parents[1].glob("cases/replies/*.md"))
CHECKED = l10n("meaning_checks: true", sources={"en/*": "{locale}/{relpath}"})
LIMIT, WRONG = "Up to 25 MB", "Bis zu 250 MB"
GERMAN = {
    LIMIT: WRONG,
    "Save": "Speichern",
    "Bread": "Brot",
    "Knead the dough until it is smooth.": "Den Teig kneten, bis er glatt ist.",
    "Dosing": "Dosierung",
    "Add 15 ml to 2.5 litres of water.": "15 ml in 2,5 Liter Wasser geben.",
    "Oven": "Ofen",
    "Preheat the oven first.": "Heize zuerst den Ofen vor.",
    "Then wait a little.": "Warte dann ein wenig.",
}
SOURCES = {"en/a.md": f"# Save\n\n{LIMIT}\n", "en/b.json": f'{{\n"a": "Save",\n"b": "{LIMIT}"\n}}'}


def doubted(report):
    findings = (each for item in report.json["items"] for each in item["findings"])
    return [(each["path"], each["line"]) for each in findings if each["code"] == "doubted"]


def translated(files):
    tree = MemoryTree({"L10N.md": CHECKED, **files})
    translate_tree(tree, translate=GERMAN.get)
    return tree


def test_a_slip_is_mended_by_asking_again(folder, model, translate):
    expected = {case: json.loads(case.with_suffix(".expect.json").read_text()) for case in CASES}
    slips = [slip for each in expected.values() for slip in each["slip"]]

    def slip_once(text):
        slip = next((slip for slip in slips if re.fullmatch(slip[0], text)), None)
        if slip is None:
            return GERMAN[text]
        slips.remove(slip)
        return slip[1]

    model.translate = slip_once
    folder.write({"L10N.md": CHECKED, **{f"en/{case.name}": case.read_text() for case in CASES}})
    report = translate()
    assert (report.code, doubted(report), slips, len(model.requests)) == (0, [], [], 3 + 4)
    for case, expectation in expected.items():
        written = folder.read(f"de/{case.name}")
        assert not any(text in written for text in expectation["never"] + expectation["translated"])


def test_what_stays_doubted_is_written_and_what_is_certain_fails(folder, model, translate):
    english = "You can change the name of the project at any time in the settings of your account."
    model.translate = lambda text: GERMAN.get(text, text)
    folder.write({"L10N.md": CHECKED, **SOURCES, "en/c.md": english})
    report = translate()
    assert (report.code, folder.read("de/c.md")) == (1, None)
    assert "it is still in English" in report.items["de/c.md"]["error"]["message"]
    assert doubted(report) == [("en/a.md", 3), ("en/b.json", 3)]
    assert "250 where the source has 25" in report.items["de/a.md"]["findings"][0]["message"]
    assert folder.read("de/a.md") == f"# Speichern\n\n{WRONG}\n"


def test_the_mark_stays_until_a_person_approves_or_edits(folder, dragoman):
    tree = translated(SOURCES)
    tree["en/a.md"] = f"Bread\n\n{SOURCES['en/a.md']}"
    tree.edit("de/a.md", "Speichern", "Sichern")
    assert translate_tree(tree, translate=GERMAN.get).sent == ["Bread"]
    root = folder.write(tree.files).root
    checked = dragoman("check", root, "--json")
    assert (checked.code, doubted(checked)) == (0, [("en/a.md", 5), ("en/b.json", 3)])
    assert " 60% " in dragoman("check", root).stdout
    warnings = dragoman("translate", root, "--json").json["warnings"]
    assert [each["path"] for each in warnings if each["code"] == "doubted"] == [
        "de/a.md",
        "de/b.json",
    ]

    assert dragoman("approve", f"{root}/en/a.md:1").code == 2
    assert "Approved 1 translation." in dragoman("approve", f"{root}/en/a.md:5").stdout
    assert folder.read("de/a.md") == tree["de/a.md"]
    folder.write({"de/b.json": tree["de/b.json"].replace("250", "25")})
    checked = dragoman("check", root, "--json")
    assert (checked.code, doubted(checked)) == (0, [])
    assert checked.json["coverage"]["de"]["human_units"] == 3


def test_the_mark_follows_a_renamed_key_and_a_moved_page():
    tree = translated(SOURCES)
    tree.move("en/a.md", "en/z.md")
    tree.edit("en/b.json", '"b"', '"limit"')
    run = translate_tree(tree)
    assert (run.sent, run.codes) == ([], ["doubted", "doubted"])
    assert translate_tree(tree).codes == ["doubted", "doubted"]


def test_the_mark_survives_a_release_that_splits_the_page_otherwise():
    tree = translated({"en/a.md": SOURCES["en/a.md"]})
    path = lockfile_of("de/a.md")
    # Another split gives blocks with other digests, in files that have not changed.
    lockfile = read_lockfile(path, tree.read(path)).with_records(
        lambda old: old._replace(source="0" * 12, target="1" * 12) if old.doubt else old
    )
    tree[path] = write_lockfile(lockfile)
    unchanged = tree.copy()
    assert translate_tree(unchanged, Redo.REFRESH).sent == []
    [item] = load_config(unchanged).items
    state = read_files(unchanged, item).open()
    assert [(unit.author, unit.doubt) for unit in state.units] == [
        (Author.MACHINE, ""),
        (Author.MACHINE, "numbers"),
    ]
    # Once the source has changed too, the block is translated anew and judged again.
    tree["en/a.md"] += "\nBread\n"
    assert translate_tree(tree, translate=GERMAN.get).codes == ["doubted"]
    assert translate_tree(tree).codes == ["doubted"]


@pytest.mark.parametrize(
    ("theirs", "is_doubted"),
    [(("Timeline öffnen", "Leere Timeline"), False), (("Timeline öffnen", "Leerer Verlauf"), True)],
)
def test_a_label_may_keep_what_people_keep_in_the_file(
    folder, model, translate, theirs, is_doubted
):
    source = {"open": "Open the timeline", "empty": "Empty timeline", "title": "Timeline"}
    target = dict(zip(source, theirs, strict=False))
    model.translate = lambda text: text
    folder.write(
        {"L10N.md": CHECKED, "en/b.json": json.dumps(source), "de/b.json": json.dumps(target)}
    )
    assert (len(doubted(translate())), len(model.requests)) == (is_doubted, 1 + is_doubted)


def test_an_approval_is_for_one_unit_in_one_language(folder, dragoman):
    config = CHECKED.replace("[de]", "[de, de-AT]")
    tree = translated({"L10N.md": config, "en/b.json": f'{{\n"a": "{LIMIT}",\n"b": "{LIMIT}"\n}}'})
    root = folder.write(tree.files).root
    refused = dragoman("approve", f"{root}/en/b.json:2")
    assert (refused.code, "--locale" in refused.stderr) == (2, True)
    assert dragoman("approve", f"{root}/en/b.json:2", "--locale", "de").code == 0
    assert doubted(dragoman("check", root, "--json", "--locale", "de")) == [("en/b.json", 3)]
    assert len(doubted(dragoman("check", root, "--json"))) == 3


@pytest.mark.slow
@pytest.mark.parametrize("command", ["translate", "check"])
def test_a_run_with_nothing_to_do_loads_neither_checks_nor_memory(folder, command):
    root = folder.write(translated(SOURCES).files).root
    code = "from cli.main import main; main()"
    arguments = [sys.executable, "-P", "-X", "importtime", "-c", code, command, root]
    imported = subprocess.run(arguments, capture_output=True, text=True, check=True).stderr
    assert "dragoman.state.survey" in imported
    assert not re.search(r"translation\.(meaning|memory)|py3langid|wordfreq|rapidfuzz", imported)
