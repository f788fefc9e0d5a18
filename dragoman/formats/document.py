"""The seam for formats whose units are known by content and position: Markdown and MDX."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple, Protocol

from dragoman.model.memos import Memo
from dragoman.model.units import Unit

# The sort of such a `Literal`.
DESTINATION = "destination"
# And of such an `Inline`.
ANCHOR = "anchor"


class Use(Enum):
    """What a page does with a destination. A generator may resolve each in another way."""

    LINK = auto()
    IMAGE = auto()
    # As they stand in HTML, components and front matter, where most generators leave them alone.
    HREF = auto()
    SRC = auto()
    IMPORT = auto()
    # Another page's text, taken into this one.
    INCLUDE = auto()
    # Likewise, but named from the top of the site.
    SNIPPET = auto()
    # Code that is shown, a download, or an image in the front matter.
    FILE = auto()
    # The arguments of Hugo's `ref`.
    REFERENCE = auto()
    # The address that a page gives itself.
    ADDRESS = auto()
    # The language that a page gives itself, by which a site files it.
    LANGUAGE = auto()
    # A heading on any page of the site, as Documenter's `@ref Usage` names it.
    HEADING = auto()


class Destination(NamedTuple):
    # In its block's content.
    start: int
    text: str
    use: Use
    # So many characters at the end of the text are not written, but follow from the link's words.
    implied: int = 0

    @property
    def end(self) -> int:
        return self.start + len(self.text) - self.implied


class Literal(NamedTuple):
    """A part of a block that is not for translation: an address, a code span, a piece of a tag."""

    # In its block's content.
    start: int
    text: str
    # One can take the place of another of its sort, whatever words stand around it.
    sort: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_destination(self) -> bool:
        return self.sort == DESTINATION


class Inline(NamedTuple):
    """Emphasis, a link, a code span or other markup within a text."""

    start: int
    # Around the words that it holds. One without any, such as an image, has both at its end.
    words_start: int
    words_end: int
    end: int
    # Empty for what does not go with any words, such as a shortcode or an escape.
    sort: str
    # What tells it from others of its sort, such as an address. Emphasis has none.
    identity: str
    # Whether it needs nothing else, as a footnote needs its definition and a component its import.
    is_plain: bool = False

    @property
    def has_words(self) -> bool:
        return self.words_start < self.words_end

    @property
    def marks(self) -> list[tuple[int, int]]:
        """Where all but its words lies."""
        both = (self.start, self.words_start), (self.words_end, self.end)
        return [(start, end) for start, end in both if start < end]


class Section(NamedTuple):
    # Of its heading. The anchor is the one that a site gives it: its own, or else its slug.
    kind: str
    anchor: str
    # Its first block of code, which a translation mostly has too.
    code: str = ""


# Not frozen, which would take several times as long to make.
@dataclass(slots=True, unsafe_hash=True)
class Block:
    """A leaf of a document: prose, or content that is copied, such as code or front matter.

    Between blocks lie only markers and white space. Offsets count characters of `Document.text`.
    """

    # Its containers and its own type, such as "quote/item/paragraph". Translation keeps it.
    kind: str
    start: int
    end: int
    # The content without container prefixes and with "\n" line ends, so it can move as it is.
    content: str
    # Digest of what a translation keeps: code spans, link targets, tags. "" where there is none.
    landmarks: str
    unit: Unit | None
    line: int = 0
    # The code spans, link destinations, tags and template expressions in its prose.
    protected: tuple[str, ...] = ()
    # What it has around its prose, such as the name of a setting or the opening of a container.
    fixed: str = ""
    # For what follows from the block alone. Equal blocks of the page's later versions inherit it.
    memo: Memo = field(default_factory=dict, init=False, compare=False, repr=False)

    @property
    def is_code(self) -> bool:
        """Whether it is copied, but for a title or a caption."""
        return self.unit is None or self.kind.endswith("code")

    @property
    def was_always_prose(self) -> bool:
        return self.unit is not None and not all(phrase.since for phrase in self.unit.phrases)

    def lost_in(self, translation: "Block") -> list[str]:
        """What it protects, and its translation lacks."""
        if self.protected == translation.protected:
            return []
        return list(Counter(self.protected) - Counter(translation.protected))


class Document(Protocol):
    """A parsed page. Sources and targets are read the same way."""

    @property
    def text(self) -> str: ...

    @property
    def blocks(self) -> Sequence[Block]: ...

    @property
    def outline(self) -> Sequence[Section]:
        """One for each heading."""

    @property
    def anchors(self) -> Collection[str]:
        """Everything that a link's fragment can name: slugs and explicit ids."""

    @property
    def destinations(self) -> Sequence[Sequence[Destination]]:
        """Those of each block."""

    def destinations_in(self, kind: str, content: str) -> Sequence[Destination]:
        """Those that a block of this page would have with this content."""

    def literals(self, index: int) -> Sequence[Literal]:
        """Those of one block, in their order."""

    def inlines(self, text: str) -> Sequence[Inline]:
        """Those that this prose would have in the page, in the order of their starts."""

    def unread(self, index: int) -> Iterable[str]:
        """The strings in a block's markup that are not translated, though they read like prose."""

    def compose(self, unit: Unit, translations: Sequence[str]) -> str:
        """The content of the unit's block, given a checked translation of each of its phrases.

        Prose that would read as syntax is escaped. `FileError` if the structure cannot be kept.
        """

    def markup(self, unit: Unit) -> Sequence[Mapping[int, str]]:
        """For each of the unit's phrases, what its numbered tags stand for."""

    def slug(self, unit: Unit) -> str:
        """Of a heading that has no anchor of its own, and otherwise empty."""

    def pinned(self, unit: Unit, content: str, is_linked: Callable[[str], bool]) -> str:
        """A translated heading with its source's slug as an anchor, where anchors are pinned.

        It also keeps its own slug if that `is_linked`. Any other content comes back as it is.
        `compose` has done this already.
        """

    def with_former_slug(self, unit: Unit, content: str, slug: str) -> str:
        """A heading in new words, which a link to the slug of its earlier ones still reaches."""

    def unpinned(self, unit: Unit, content: str) -> str:
        """Without the anchor that `pinned` would give it."""

    def write(self, contents: Mapping[int, str]) -> bytes:
        """This page with new content for the blocks at these indexes, and every other byte kept.

        The result is parsed again; `FileError` says how its structure would differ.
        """
