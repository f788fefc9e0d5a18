"""Follows every link and image of a built site, as a browser would.

python -m tests.sites.crawling FOLDER /de/   # counts for the locale, and for all other pages
"""

import re
import sys
from dataclasses import dataclass, field
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

_REFERENCES = {"a": "href", "img": "src", "source": "src", "video": "src"}
# The first that a page has is its content. Some themes put their sidebars in <main>.
_CONTENT = [
    re.compile(pattern, re.DOTALL)
    for pattern in (
        r"<article\b.*</article>",
        r"<main\b.*</main>",
        r'<div class="VPHome.*',
        r'<div class="body" role="main">.*?class="sphinxsidebar"[^>]*>',
    )
]


@dataclass
class Crawl:
    """Of the pages' own content, without the theme's navigation. Links are (page, address)."""

    pages: int = 0
    links: list = field(default_factory=list)
    broken: list = field(default_factory=list)
    # To a page in another language.
    leaving: list = field(default_factory=list)


class _Page(HTMLParser):
    def __init__(self, file):
        super().__init__()
        self.ids, self.references = {"", "top"}, []
        text = file.read_text("utf-8")
        self.feed(text)
        self.references = []
        self.feed(next((found[0] for each in _CONTENT if (found := each.search(text))), ""))

    def handle_starttag(self, tag, attrs):
        attributes = dict(attrs)
        self.ids |= {attributes.get("id"), attributes.get("name") if tag == "a" else None}
        if reference := attributes.get(_REFERENCES.get(tag)):
            self.references.append(reference)


def crawl(folder, prefix):
    """For the pages outside the locale's prefix, and for those under it."""
    files = {f"/{file.relative_to(folder)}" for file in folder.rglob("*") if file.is_file()}
    pages = {path: _Page(folder / path[1:]) for path in sorted(files) if path.endswith(".html")}
    source, locale = Crawl(), Crawl()
    for path, page in pages.items():
        if path.endswith("/404.html"):
            continue
        found = locale if path.startswith(prefix) else source
        found.pages += 1
        for reference in page.references:
            address = urlsplit(urljoin(path, reference))
            if address.scheme or address.netloc:
                continue
            link, name = (path, reference), unquote(address.path)
            names = name, f"{name}.html", f"{name.rstrip('/')}/index.html"
            file = next((each for each in names if each in files), None)
            found.links.append(link)
            if not file or (file in pages and unquote(address.fragment) not in pages[file].ids):
                found.broken.append(link)
            elif file in pages and file.startswith(prefix) != path.startswith(prefix):
                found.leaving.append(link)
    return source, locale


if __name__ == "__main__":
    for name, found in zip(
        ("source", "locale"), crawl(Path(sys.argv[1]), sys.argv[2]), strict=True
    ):
        print(f"{name}: {found.pages} pages, {len(found.links)} links,", end=" ")
        print(f"{len(found.broken)} broken, {len(found.leaving)} to another language")
        for page, reference in found.broken + found.leaving:
            print(f"  {page}: {reference}")
