"""Boxes that a person put into a translation or took out of it, as its source changes."""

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
    """Pages are spelled in letters, with brackets for the box, "?" a remark and "@" an anchor."""
    extension, start, end = request.param
    source, target = f"en/a.{extension}", f"de/a.{extension}"
    markers = {"[": start, "{": start.replace("tip", "info").replace(">", " open>"), "]": end}
    ours = BLOCKS | markers
    theirs = {letter: scramble(text) for letter, text in BLOCKS.items()}
    theirs |= markers | {"?": "Nur im Sommer.", "@": '<a name="alt"></a>'}

    def page(blocks, letters):
        return "\n\n".join(blocks[letter] for letter in letters) + "\n"

    def run(edited, new, old=None):
        old = old or [letter for letter in edited if letter in BLOCKS]
        tree = translated_tree({source: page(ours, old)}, "anchors: preserve")
        tree[target] = page(theirs, edited)
        translate_tree(tree)
        tree[source] = page(ours, new)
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
        ("A@HB", "ANHB", "AN@HB"),
        ("A@HB", "HBA", "@HBA"),
        ("A[@HB]C", "ANHBC", "AN[@HB]C"),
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


@pytest.mark.parametrize(
    ("old", "edited", "new", "expected"),
    [
        ("A[B]C", "ABC", "A{B]C", "A{B]C"),
        ("A[B]C", "ABC", "A[BN]C", "ABNC"),
        ("[A]{B]C", "[A]BC", "{B]C", "BC"),
        ("[A]BC", "[A]{B]C", "[A]B[C]", "[A]{B][C]"),
        ("A[B]CD", "ACD[B]", "A[B]CND", "ACND[B]"),
        ("AB[CD]E", "ABE[CD]", "AB[CD]{E]", "AB[CD]{E]"),
    ],
)
def test_a_box_has_both_of_its_ends_or_neither(update, old, edited, new, expected):
    assert update(edited, new, old) == expected
