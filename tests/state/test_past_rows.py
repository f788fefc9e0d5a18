"""An earlier version that is parsed in part has the rows that it has when parsed whole."""

import random

import pytest

from dragoman.model.failures import FileError
from dragoman.model.items import Item
from dragoman.state.pages import past_rows
from dragoman.state.pages.past_rows import PastRows
from dragoman.state.pages.rows import open_page

BLOCKS = [
    *(f"Paragraph {number} has [a label] and `code`,\nover two lines." for number in range(25)),
    "# Title",
    "Heading\n-------",
    "- one\n\n  more\n- two",
    "1. first",
    "> quoted\n>\n> again",
    "```sh\nmake\n\nParagraph 3\n\nmake test\n```",
    "| a | b |\n|---|---|\n| 1 | 2 |",
    "    indented",
    "::: tip Advice\nIn a box.\n:::",
    "<Tabs>\n\nIn a tag.\n\n</Tabs>",
    "[a label]: /place",
    "---",
]
# These change how what stands before or after them is read.
STRAYS = ["```", "<!--", "-->", "$$", ":::", "::: tip", "  indented", ": meaning", "[a label]: /b"]


def readings(read):
    try:
        rows = read()
    except FileError:
        return None
    return [(one.index, one.line, one.separator, one.text, one.kind, one.digest) for one in rows]


@pytest.mark.parametrize(
    ("path", "opening", "newline"),
    [("a.md", "", "\n"), ("a.md", "\ufeff---\ntitle: A\n---\n", "\r\n"), ("a.mdx", "\n", "\n")],
)
def test_random_edits(path, opening, newline):
    item, choose = Item(path, f"de/{path}", "de"), random.Random(path + newline)

    def page(blocks):
        return (opening + "\n\n".join(blocks) + "\n").replace("\n", newline).encode()

    for _ in range(30):
        blocks = choose.sample(BLOCKS, 24)
        versions = PastRows(item, path, page(blocks))
        for _ in range(choose.randint(1, 3)):
            start, new = choose.randrange(len(blocks)), choose.choice([BLOCKS, STRAYS])
            blocks[start : start + choose.randint(0, 1)] = choose.choices(
                new, k=choose.randint(0, 1)
            )
        data = page(blocks)
        whole = readings(lambda: open_page(item, path, data).rows)  # noqa: B023
        assert readings(lambda: versions.of(data)) == whole  # noqa: B023


def test_only_a_changed_block_its_neighbours_and_the_first_are_parsed(monkeypatch):
    item, parsed = Item("a.md", "de/a.md", "de"), []
    monkeypatch.setattr(
        past_rows, "open_page", lambda *given: parsed.append(given[2]) or open_page(*given)
    )
    today = "".join(f"Rule {number}.\n\n" for number in range(20)).encode()
    rows = PastRows(item, "a.md", today).of(today.replace(b"Rule 7", b"Law 7"))
    assert [row.text for row in rows[6:9]] == ["Rule 6.", "Law 7.", "Rule 8."]
    assert parsed == [today, b"Rule 0.\n\nRule 6.\n\nLaw 7.\n\nRule 8.\n\n"]


def test_a_version_is_read_though_todays_is_broken():
    item = Item("a.mdx", "de/a.mdx", "de")
    versions = PastRows(item, "a.mdx", b"<Tabs>\n\nOpen {\n")
    assert [row.text for row in versions.of(b"Whole.\n")] == ["Whole."]
