"""Pages that were translated before the first run."""

import pytest

from dragoman.model.failures import FailureKind, FileError
from dragoman.model.plans import Redo
from tests.support.model import scramble
from tests.support.trees import MemoryTree, l10n, translate_tree

SOURCE, TARGET = "en/a.md", "de/a.md"
ENGLISH = [
    "# Tuning",
    "Begin low.",
    "Run `tune` first.",
    "Go on.",
    "## Care",
    "- Wipe it",
    "Store it dry.",
]
GERMAN = [
    "# Stimmen",
    "Tief beginnen.",
    "Erst `tune`.",
    "Weiter.",
    "## Pflege",
    "* Wischen",
    "Trocken lagern.",
]


def repository(source, target):
    pages = {SOURCE: "\n\n".join(source) + "\n", TARGET: "\n\n".join(target)}
    return MemoryTree({"L10N.md": l10n(), **pages})


def test_a_page_of_the_same_structure_is_adopted_untouched():
    tree = repository(ENGLISH, GERMAN)
    run = translate_tree(tree)
    assert (run.sent, TARGET in run.changes) == ([], False)
    tree.edit(SOURCE, "Go on.", "Go on up.")
    assert [(n.previous, n.previous_is_human) for n in translate_tree(tree).needs] == [
        ("Weiter.", True)
    ]


@pytest.mark.parametrize(
    ("lacking", "sent"),
    [
        ([1], ["Begin low."]),
        ([2], ["Run <g1/> first."]),
        ([3, 5], ["Go on.", "Wipe it"]),
    ],
)
def test_a_page_that_lags_gets_what_it_lacks(lacking, sent):
    kept = [block for index, block in enumerate(GERMAN) if index not in lacking]
    tree = repository(ENGLISH, kept)
    assert translate_tree(tree).sent == sent
    blocks = tree[TARGET].strip().split("\n\n")
    assert [block for index, block in enumerate(blocks) if index not in lacking] == kept


def test_a_page_may_lack_a_whole_section():
    tree = repository([*ENGLISH, "## More", "Read on."], GERMAN)
    assert translate_tree(tree).sent == ["More", "Read on."]


def test_front_matter_and_notes_of_its_own_stay():
    tree = repository(ENGLISH, ["---\ntitle: Stimmen\n---", *GERMAN, "> Übersetzt 2020."])
    tree.edit(SOURCE, "# Tuning", "## Preface\n\n# Tuning")
    assert translate_tree(tree).sent == ["Preface"]
    assert tree[TARGET].startswith(f"---\ntitle: Stimmen\n---\n\n## {scramble('Preface')}\n")
    assert "> Übersetzt 2020." in tree[TARGET]


def test_what_is_still_english_in_a_copy_is_translated():
    tree = repository(ENGLISH, ["# Stimmen", *ENGLISH[1:]])
    assert len(translate_tree(tree).sent) == len(ENGLISH) - 1
    assert tree[TARGET].startswith("# Stimmen\n")


@pytest.mark.parametrize(
    ("source", "target"),
    [
        (["# Tuning", "One.", "Two.", "Three."], ["# Stimmen", "Eins.", "Drei."]),
        (ENGLISH, ["# Stimmen"]),
        (ENGLISH, ["Ganz anders.", "| a |\n|---|\n| b |"]),
    ],
    ids=["ambiguous", "stub", "unrelated"],
)
def test_a_page_that_cannot_be_aligned_is_left_alone_unless_forced(source, target):
    tree = repository(source, target)
    with pytest.raises(FileError, match="--force") as raised:
        translate_tree(tree)
    assert (raised.value.kind, raised.value.path) == (FailureKind.TARGET_UNALIGNED, TARGET)
    translate_tree(tree, Redo.FORCE)
    assert tree[TARGET].startswith(f"# {scramble('Tuning')}\n")


@pytest.mark.parametrize(
    ("description", "sent"),
    [("Was Saiten hält", []), ("String holders", ["Pegs", "String holders"])],
)
def test_an_unchanged_title_is_a_choice_if_another_setting_is_translated(description, sent):
    page = "---\ntitle: Pegs\ndescription: {}\n---\n\n{}\n"
    files = {
        SOURCE: page.format("String holders", "\n\n".join(ENGLISH)),
        TARGET: page.format(description, "\n\n".join(GERMAN)),
    }
    tree = MemoryTree({"L10N.md": l10n("frontmatter: translate"), **files})
    assert translate_tree(tree).sent == sent


def test_a_page_that_ends_within_its_code_is_refused_with_that_line():
    code = "```sh\ntune --low\ntune --high\n```"
    files = {
        SOURCE: "\n\n".join([*ENGLISH, code, "Play."]),
        TARGET: "\n\n".join([*GERMAN, code.removesuffix(" --high\n```")]),
    }
    with pytest.raises(FileError, match="the code in line 15 has no closing fence"):
        translate_tree(MemoryTree({"L10N.md": l10n(), **files}))
