import pytest

from dragoman.formats.markdown.page import parse_markdown
from dragoman.formats.text import MAX_DOCUMENT_BYTES, MAX_NESTING
from dragoman.model.failures import FailureKind, FileError
from tests.support.markdown import shout, translate

PAGE = """---
a: b
---
# Title #

> 1. Some
>    text
>
>    ```sh
>    ls
>    ```

| Head | |
|---|---|
""".replace("\n", "\r\n")


def parse(text, path="page.md"):
    return parse_markdown(path, text.encode())


def test_blocks_know_their_kind_content_and_place():
    page = parse(PAGE)
    assert [(block.kind, block.content, block.line) for block in page.blocks] == [
        ("front-matter", "---\na: b\n---", 1),
        ("h1", "Title", 4),
        ("quote/item/paragraph", "Some\ntext", 6),
        ("quote/item/code", "```sh\nls\n```", 9),
        ("cell", "Head", 13),
        ("cell", "", 13),
        ("table-rule", "|---|---|", 14),
    ]
    assert page.text[page.blocks[2].start : page.blocks[2].end] == "Some\r\n>    text"


def test_what_people_wrote_is_written_as_it_is():
    contents = [
        "---\na: c\n\nd: e\n---",
        "42",
        "Ein [Link](neu) und\n  *mehr*  \n<b>Zeilen</b>",
        "~~~\nls\n\n\tpwd\n~~~",
        "",
        "`neu`",
        "|--:|--:|",
    ]
    written = parse(PAGE).write(dict(enumerate(contents))).decode()
    assert [block.content for block in parse(written).blocks] == contents
    assert "\r\n>    ls\r\n>\r\n>    \tpwd\r\n" in written


@pytest.mark.parametrize(
    ("index", "content", "line"),
    [(1, "a\nb", 4), (2, "# a", 6), (2, "a\n\nb", 6), (2, "", 6), (4, "a | b", 13)],
)
def test_content_that_changes_the_blocks_is_refused(index, content, line):
    with pytest.raises(FileError) as refusal:
        parse(PAGE).write({index: content})
    assert (refusal.value.kind, refusal.value.line) == (FailureKind.MARKDOWN_STRUCTURE, line)


def test_content_that_breaks_mdx_is_refused():
    with pytest.raises(FileError, match="<B> is never closed") as refusal:
        parse("Text", "page.mdx").write({0: "a <B> c"})
    assert refusal.value.kind is FailureKind.MARKDOWN_STRUCTURE


def test_a_translation_is_compared_with_its_source():
    [source] = parse("Run `a`, *read* [this](b.md) and <Tip>{{ c }}</Tip>").blocks
    [faithful] = parse("<Tip>{{ c }}</Tip>: [das](b.md) lesen, `a` starten").blocks
    [careless] = parse("Starte `ä`, lies das und {{ c }}").blocks
    assert (source.lost_in(faithful), faithful.landmarks) == ([], source.landmarks)
    assert source.lost_in(careless) == ["`a`", "b.md", "<Tip>"]


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("a.md", b"caf\xe9", "not valid UTF-8"),
        ("a.md", b"a" * MAX_DOCUMENT_BYTES, "over the limit of 5 MB"),
        ("a.md", b">" * (MAX_NESTING + 1), "nested deeper than the limit of 50"),
        ("a.md", b"- " * 5000 + b"a", "nested deeper than the limit of 50"),
        ("a.mdx", b"a { b", "{ is never closed"),
        ("a.mdx", b"<Note>\n\ntext", "<Note> is never closed"),
        ("a.mdx", b"<A><B></A>", "</A> comes while <B> of line 3 is open"),
        ("a.mdx", b"text </A>", "</A> closes nothing"),
        ("a.mdx", b'<A b="c>', "a tag is not finished"),
        ("a.mdx", b"import {\n\ntext", "left open"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_page_is_refused_with_line_and_cause(path, body, cause):
    with pytest.raises(FileError) as refusal:
        parse_markdown(path, b"First\n\n" + body)
    assert (refusal.value.kind, refusal.value.line) == (FailureKind.SOURCE_READ, 3)
    assert cause in refusal.value.cause


def test_the_deepest_nesting_allowed_is_translated():
    source = "".join(f"{'  ' * depth}- a\n" for depth in range(MAX_NESTING))
    assert translate(source, shout) == source.upper()


@pytest.mark.parametrize("opener", ["{", "<", "[", "{{< ", "$", "::: ", "**", "![", "<b>"])
def test_thousands_of_unclosed_openers_are_only_text(opener):
    source = f"a {opener * 2000} b"
    assert translate(source, shout) == f"A {opener * 2000} B"
