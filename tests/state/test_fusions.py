"""Two paragraphs of a source that are one in its translation."""

import pytest

from tests.state.test_adopted_sections import TARGET, blocks, repository, steps, updates
from tests.support.model import scramble
from tests.support.trees import translate_tree

FIRST = "Warm the `pot` with hot water before you add the leaves."
ERSTER = "Wärme die `pot` mit heißem Wasser, bevor die Blätter hineinkommen."
SECOND = {
    "plain": (
        "Then wait a little while, and pour it into every cup.",
        "Dann warte ein Weilchen, und gieße ihn in jede Tasse ein.",
    ),
    "with code": ("Then use `pour --slowly` for it.", "Dann nimm dafür `pour --slowly`."),
}


def adopt(source, target):
    tree = repository([*steps("Part", "Run"), *source], [*steps("Teil", "Starte"), *target])
    return tree, translate_tree(tree)


@pytest.mark.parametrize("joint", [" ", "\n"])
@pytest.mark.parametrize("kind", SECOND)
def test_neither_paragraph_is_said_twice_and_the_old_text_is_reported(kind, joint):
    english, german = SECOND[kind]
    fused = ERSTER + joint + german
    tree, run = adopt([FIRST, english], [fused])
    assert list(updates(run).values()) == [ERSTER + joint + german.replace("`", "")]
    assert german not in tree[TARGET] and ERSTER not in tree[TARGET]
    assert [block[:4] for block in blocks(tree)[-2:]] == [scramble("Warm"), scramble("Then")]
    assert [each.human for each in run.replacements] == [fused]
    assert not translate_tree(tree).changes


@pytest.mark.parametrize("kind", SECOND)
def test_a_paragraph_beside_one_that_was_left_out_stays(kind):
    tree, run = adopt([FIRST, SECOND[kind][0]], [ERSTER])
    assert (updates(run), len(run.sent), blocks(tree)[-2]) == ({}, 1, ERSTER)


def test_length_is_judged_by_the_translators_other_paragraphs():
    wordy = " Das ist, wie gesagt, von ganz besonders großer Wichtigkeit."
    source = [FIRST.replace("pot", f"pot{n}") for n in range(4)]
    target = [ERSTER.replace("pot", f"pot{n}") + wordy for n in range(4)]
    _, run = adopt([*source, SECOND["plain"][0]], target)
    assert (updates(run), run.sent) == ({}, [SECOND["plain"][0]])


def test_an_alert_that_was_put_on_one_line_is_not_said_twice():
    tree, run = adopt([f"> [!TIP]\n> {FIRST}"], [f"> [!TIP] {ERSTER}"])
    assert list(updates(run).values()) == [ERSTER]
    assert blocks(tree)[-1].startswith(f"> [!TIP]\n> {scramble('Warm')}")
    assert tree[TARGET].count("[!TIP]") == 1
    assert not translate_tree(tree).changes


def test_such_an_alert_keeps_its_words_where_no_human_text_may_be_updated():
    source, target = [f"> [!TIP]\n> {FIRST}"], [f"> [!TIP] {ERSTER}"]
    pages = [*steps("Part", "Run"), *source], [*steps("Teil", "Starte"), *target]
    tree = repository(*pages, "human_edits: keep")
    assert translate_tree(tree).sent == []
    assert blocks(tree)[-1] == f"> [!TIP]\n> {ERSTER}"
