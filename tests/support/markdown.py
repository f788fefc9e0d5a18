"""Translating a page without a provider, and judging the result with an independent parser."""

import re
from html.parser import HTMLParser

import cmarkgfm
from cmarkgfm.cmark import Options

from dragoman.formats.markdown.page import parse_markdown
from tests.support.node import run_node

TAG = re.compile(r"(</?g\d+/?>)")
SYNTAX = "1. # * | _ [x](y) `"
_PROSE_ATTRIBUTES = {"alt", "aria-label", "caption", "description", "details", "label"}
_PROSE_ATTRIBUTES |= {"placeholder", "summary", "title"}
_CODE_ELEMENTS = {"code", "kbd", "pre", "script", "style"}
_MDX_PACKAGES = ["@mdx-js/mdx@3.1.1", "remark-directive@4", "remark-frontmatter@5", "remark-gfm@4"]
_COMPILE = """
import { json } from "node:stream/consumers";
import { compile } from "@mdx-js/mdx";
import directive from "remark-directive";
import frontMatter from "remark-frontmatter";
import gfm from "remark-gfm";

const remarkPlugins = [frontMatter, gfm, directive];
const compiles = (page) => compile(page, { remarkPlugins }).then(() => true, () => false);
console.log(JSON.stringify(await Promise.all((await json(process.stdin)).map(compiles))));
"""


def translate(text, model, path="page.md", **options):
    """The page with each phrase replaced by what the function `model` makes of it."""
    page = parse_markdown(path, text.encode(), **options)
    contents = {
        index: page.compose(block.unit, [model(phrase.text) for phrase in block.unit.phrases])
        for index, block in enumerate(page.blocks)
        if block.unit
    }
    return page.write(contents).decode()


def phrases(text, path="page.md", **options):
    page = parse_markdown(path, text.encode(), **options)
    return [phrase.text for block in page.blocks if block.unit for phrase in block.unit.phrases]


def on_prose(change):
    """A model that applies `change` to each stretch of text between tags."""

    def model(text):
        pieces = TAG.split(text)
        pieces[::2] = [change(prose) if prose else "" for prose in pieces[::2]]
        return "".join(pieces)

    return model


shout = on_prose(str.upper)
# Puts Markdown's own marks before, between and after the words.
add_syntax = on_prose(lambda prose: f"{SYNTAX} {prose.replace(' ', ' *_`|# ')} {SYNTAX}")
# Writes as Chinese does: no spaces, and full-width punctuation.
to_chinese = on_prose(
    lambda prose: re.sub("[A-Za-z]+", "字", prose.replace(" ", "")).translate(
        str.maketrans(':.,"', "：。，」")
    )
)


def compiles(pages):
    """Whether the MDX compiler accepts each of these pages."""
    return run_node(_COMPILE, _MDX_PACKAGES, pages)


def render(text):
    return cmarkgfm.markdown_to_html_with_extensions(
        text,
        options=Options.CMARK_OPT_UNSAFE | Options.CMARK_OPT_FOOTNOTES,
        extensions=["table", "strikethrough", "autolink", "tasklist"],
    )


class Rendering(HTMLParser):
    """A rendered page: its elements and code, and apart from them its text."""

    def __init__(self, html):
        super().__init__()
        self.structure = []
        self.texts = []
        self._code_depth = 0
        self.feed(html)
        self.close()

    def handle_starttag(self, tag, attrs):
        self._code_depth += tag in _CODE_ELEMENTS
        prose = _PROSE_ATTRIBUTES | {"text"} if tag == "badge" else _PROSE_ATTRIBUTES
        self.structure.append((tag, [each for each in attrs if each[0] not in prose]))
        self.texts += [value for name, value in attrs if value and name in prose]

    def handle_endtag(self, tag):
        self._code_depth = max(0, self._code_depth - (tag in _CODE_ELEMENTS))
        self.structure.append(f"/{tag}")

    def handle_comment(self, data):
        self.structure.append(data)

    def handle_data(self, data):
        (self.structure if self._code_depth else self.texts).append(data)


def structure(text):
    return Rendering(render(text)).structure
