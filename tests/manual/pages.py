"""The manual's pages, as GitHub reads them."""

import re
from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])


@cache
def tokens(page):
    blocks = MarkdownIt().enable("table").parse(page.read_text())
    return [token for block in blocks for token in [block, *(block.children or [])]]


@cache
def anchors(page):
    found = tokens(page)
    titles = [found[n + 1] for n, token in enumerate(found) if token.type == "heading_open"]
    words = ("".join(part.content for part in title.children) for title in titles)
    return {re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in words}


def links(page):
    """Those within the repository, each as a file and an anchor."""
    for token in tokens(page):
        address = token.attrs.get("href") or token.attrs.get("src")
        if address and "://" not in address:
            path, _, anchor = address.partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


def code(page):
    """Each code span, and each line of a code block."""
    for token in tokens(page):
        if token.type in ("code_inline", "fence"):
            yield from token.content.replace("\\\n", " ").splitlines()
