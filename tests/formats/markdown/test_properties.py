from contextlib import suppress

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from dragoman.formats.markdown.page import parse_markdown
from dragoman.model.failures import FailureKind, FileError
from tests.support.markdown import Rendering, on_prose, render, structure, translate
from tests.support.model import echo

MARKS = [
    *"*_`[]()<>#|\\!&~-+=:{}$\"'\n .1%/@^\t字。€\u00a0",
    *("word", "1. ", "- ", "```", "---", "<div>", "&amp;", "www.a.b", "[ref]", "[x](y)", "{{"),
]
INLINES = [
    *("word", "*em*", "**strong**", "_em_", "~~gone~~", "`code`", '[a](u "title")', "[ref]"),
    *("![a](s)", "<b>a</b>", "&lt;", "\\*", "https://e.org/a", "a  \nb", "a\nb", "**[a](u)**"),
]
BLOCKS = [
    *("{}", "# {}", "{}\n===", "- {}", "1. a\n\t- {}", "> {}", "> - {}", "- [ ] {}"),
    *("| a | b |\n|-|-|\n| c | {} |", "<div>\n{}\n</div>", "```\n{}\n```"),
]
DIALECTS = [
    *("{{<", ">}}", "{%", "%}", ":::", "!!! a", '=== "', "```{note}", "<A>", "</A>", "$$", "+++"),
    *('<A title="b"/>', 'import a from "b"', "---\ntitle: a\n---\n", "[a]:", "[^1]:", "{#a}"),
    *("\r", "\r\n", "\0", "\ufeff", "\n\n", "\n    ", "\n> ", "\n: ", "\n|-|\n", "<g1>", "<!--"),
]


def joined(fragments, separator="", **sizes):
    return st.lists(st.sampled_from(fragments), **sizes).map(separator.join)


blocks = st.builds(
    str.format, st.sampled_from(BLOCKS), joined(INLINES, " ", min_size=1, max_size=4)
)
pages = st.lists(blocks, min_size=1, max_size=3).map(lambda each: "\n\n".join([*each, "[ref]: /r"]))
noise = joined(MARKS, max_size=4)
anything = joined(MARKS + INLINES + DIALECTS, max_size=12)
paths = st.sampled_from(["page.md", "page.mdx"])
REFUSALS = {
    FailureKind.MARKDOWN_UNIT,
    FailureKind.MARKDOWN_STRUCTURE,
    FailureKind.PROTECTED_CONTENT,
}


@settings(max_examples=300)
@given(anything, paths)
def test_an_echo_is_the_identity_on_any_readable_text(source, path):
    try:
        target = translate(source, echo, path, translate_front_matter=True, pin_anchors=True)
    except FileError as error:
        assert error.kind is FailureKind.SOURCE_READ
    else:
        assert target == source


@settings(max_examples=300)
@given(pages, st.data())
def test_any_reply_keeps_the_structure_or_is_refused(source, data):
    model = on_prose(lambda _: f"{data.draw(noise)}a{data.draw(noise)}")
    try:
        target = translate(source, model)
    except FileError as error:
        assert error.kind in REFUSALS
        assert error.line
    else:
        assert structure(target) == structure(source)


@settings(max_examples=300)
@given(st.sampled_from(["Text", "# Text", "- Text", "| Text |\n|-|", "<p>Text</p>"]), noise, noise)
def test_any_prose_shows_as_the_model_wrote_it(source, before, after):
    prose = f"{before} a {after}"
    assume("@" not in prose)
    shown = "".join(Rendering(render(translate(source, lambda _: prose))).texts)
    assert shown.replace("\u200b", "").split() == prose.split()


@settings(max_examples=300)
@given(pages, anything, st.data())
def test_what_is_written_reads_back_exactly(source, content, data):
    page = parse_markdown("page.md", source.encode())
    expected = [(block.kind, block.content) for block in page.blocks]
    index = data.draw(st.sampled_from(range(len(expected))))
    expected[index] = expected[index][0], content
    with suppress(FileError):
        written = parse_markdown("page.md", page.write({index: content}))
        assert [(block.kind, block.content) for block in written.blocks] == expected
