"""A box that a person put around blocks of a translation goes on holding just those."""

import pytest

from dragoman.model.failures import FileError
from tests.support.model import scramble
from tests.support.trees import translate_tree, translated_tree

BLOCKS = {
    "A": "Apples grow on trees.",
    "B": "Bread needs yeast and time.",
    "C": "Cheese ripens in caves.",
    "D": "Dates come from palms.",
    "E": "Eggs keep for a month.",
    "N": "Nuts are sold by weight.",
    "H": "## Herbs",
    "i": "- Ice melts",
    "j": "- Jam sets slowly",
}
BOXES = [("md", "<details>", "</details>"), ("md", "::: tip", ":::"), ("mdx", "<Note>", "</Note>")]


@pytest.fixture(params=BOXES)
def update(request):
    """Pages are spelled in letters, with brackets for the box and "?" for a remark."""
    extension, start, end = request.param
    source, target = f"en/a.{extension}", f"de/a.{extension}"
    theirs = {letter: scramble(text) for letter, text in BLOCKS.items()}
    theirs |= {"[": start, "]": end, "?": "Nur im Sommer."}

    def page(blocks, letters):
        return "\n\n".join(blocks[letter] for letter in letters) + "\n"

    def run(edited, new):
        original = [letter for letter in edited if letter in BLOCKS]
        tree = translated_tree({source: page(BLOCKS, original)}, "anchors: preserve")
        tree[target] = page(theirs, edited)
        translate_tree(tree)
        tree[source] = page(BLOCKS, new)
        translate_tree(tree)
        assert not translate_tree(tree).changes
        letters = {text: letter for letter, text in theirs.items()}
        return "".join(letters[line] for line in tree[target].splitlines() if line)

    return run


@pytest.mark.parametrize(
    ("edited", "new", "expected"),
    [
        ("A[B]CD", "ANBCD", "AN[B]CD"),
        ("A[B]CD", "ABNCD", "A[B]NCD"),
        ("A[B]CD", "AHBCD", "AH[B]CD"),
        ("A[B]CD", "BACD", "[B]ACD"),
        ("A[?B]CD", "ACDB", "ACD[?B]"),
        ("A?[[B]C]DE", "ADEBC", "A?DE[[B]C]"),
        ("A[BC]D", "ABNCD", "A[BNC]D"),
        ("A[BC]D", "DAC", "DA[C]"),
        ("A[j]D", "AijD", "A[ij]D"),
        ("[ABC]", "NABCD", "[NABCD]"),
        ("[ABC]", "CBA", "[CBA]"),
        ("A[BC]D", "ACBD", "A[CB]D"),
        ("A[i]D", "AijD", "A[ij]D"),
        ("A[HBC]", "AHBCD", "A[HBC]D"),
    ],
)
def test_it_follows_its_blocks(update, edited, new, expected):
    assert update(edited, new) == expected


@pytest.mark.parametrize("new", ["ABDCE", "ACDEB"])
def test_a_page_is_left_alone_where_the_source_parts_them(update, new):
    with pytest.raises(FileError, match="it parts the blocks in the box of line 3"):
        update("A[BC]DE", new)
