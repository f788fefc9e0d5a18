"""The site that a page belongs to, as far as its links and anchors depend on that."""

import re
from dataclasses import dataclass, field
from enum import StrEnum

# In the path of each of its pages.
DOCC_CATALOG = ".docc/"


class Generator(StrEnum):
    # Files that are read where they lie, as on a code host, or by a generator that is not known.
    NONE = ""
    DOCC = "DocC"
    DOCSIFY = "Docsify"
    DOCUMENTER = "Documenter"
    DOCUSAURUS = "Docusaurus"
    FUMADOCS = "Fumadocs"
    HEXO = "Hexo"
    HUGO = "Hugo"
    JEKYLL = "Jekyll"
    MARKDOC = "Markdoc"
    MDBOOK = "mdBook"
    MINTLIFY = "Mintlify"
    MKDOCS = "MkDocs"
    NEXTRA = "Nextra"
    NUXT = "Nuxt Content"
    PELICAN = "Pelican"
    QUARTO = "Quarto"
    RETYPE = "Retype"
    RSPRESS = "Rspress"
    SPHINX = "Sphinx"
    STARLIGHT = "Starlight"
    VITEPRESS = "VitePress"
    VUEPRESS = "VuePress"
    ZOLA = "Zola"


_WITHOUT_HTML_ANCHORS = (
    Generator.DOCUMENTER,
    Generator.HUGO,
    Generator.MARKDOC,
    Generator.RSPRESS,
    Generator.ZOLA,
)


class SlugRule(StrEnum):
    """How a heading's words become its anchor."""

    # GitHub's, unless a page's own links show another.
    UNKNOWN = "unknown"
    DOCC = "docc"
    DOCSIFY_4 = "docsify-4"
    DOCSIFY_5 = "docsify-5"
    DOCUMENTER = "documenter"
    GITHUB = "github"
    # Hexo keeps capitals, unless it is set not to.
    HEXO = "hexo"
    HEXO_LOWER = "hexo-lower"
    MINTLIFY = "mintlify"
    MKDOCS = "mkdocs"
    # MkDocs with the slugs of PyMdown Extensions, in lower case or as they are written.
    PYMDOWN = "pymdown"
    PYMDOWN_CASED = "pymdown-cased"
    NUXT = "nuxt"
    PANDOC = "pandoc"
    RETYPE = "retype"
    VITEPRESS = "vitepress"
    ZOLA = "zola"
    # With `slugify.anchors` safe or off.
    ZOLA_VERBATIM = "zola-verbatim"


class AnchorStyle(StrEnum):
    """How a heading is given an anchor of its own."""

    # By what the page itself shows.
    UNKNOWN = "unknown"
    BRACES = "braces"
    # `\{#slug}`, for MDX that would take a brace for an expression.
    ESCAPED_BRACES = "escaped"
    # `%{#slug}%`, for a VitePress site that leaves plain braces to its text.
    PERCENT_BRACES = "percent"
    # `[#slug]`, of Nextra and Fumadocs.
    BRACKETS = "brackets"
    # Docsify's `:id=slug`.
    OPTION = "option"
    HTML = "html"
    # Markdoc's `{% #slug %}`.
    ANNOTATION = "annotation"
    # Documenter's `[Words](@id slug)`.
    LINK = "link"
    # MyST and DocC have no way, so links are given the translated heading's slug.
    NONE = "none"

    def takes(self, slug: str) -> bool:
        return self not in _SLUGS or re.fullmatch(_SLUGS[self], slug) is not None


_SLUGS = {
    AnchorStyle.ANNOTATION: r"(?a:[A-Za-z][\w-]*)",
    AnchorStyle.BRACKETS: r"(?!\d+\Z)[\w-]+",
    AnchorStyle.OPTION: r"(?a:[\w-]+)",
}


@dataclass(frozen=True)
class Site:
    generator: Generator = Generator.NONE
    # Folders: that of the configuration, and that of the pages.
    root: str = ""
    content: str = ""
    # What the address of every page begins with, such as "/manual".
    base: str = ""
    # Whether the source language has a folder, or a prefix, that its addresses show.
    shows_source_language: bool = False
    # Whether a page's address ends like a folder's, so that its links begin one level deeper.
    has_folder_addresses: bool = False
    # Whether a relative link starts at the top of the site, wherever its page lies.
    links_from_top: bool = False
    # Whether the generator takes the source's file where a locale has none.
    falls_back: bool = False
    slug_rule: SlugRule = SlugRule.UNKNOWN
    anchor_style: AnchorStyle = AnchorStyle.UNKNOWN
    # Hugo's patterns for the addresses of pages, by section.
    permalinks: tuple[tuple[str, str], ...] = ()

    @property
    def takes_html_anchors(self) -> bool:
        """Hugo drops them, Markdoc shows them as text, and a link to one fails other builds."""
        return self.generator not in _WITHOUT_HTML_ANCHORS


@dataclass(frozen=True, eq=False)
class LocalePages:
    """All pages that are translated into one locale. Its items share it."""

    # By source. A target need not exist yet.
    targets: dict[str, str] = field(default_factory=dict)
