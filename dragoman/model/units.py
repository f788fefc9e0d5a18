"""The plain data between formats and the rest of the pipeline."""

from dataclasses import dataclass, field

# Rises when more of a page is taken for prose. A lockfile names the reading that it was made with.
READING = 1


# Neither is frozen, which would take several times as long to make. None may be changed.
@dataclass(slots=True, unsafe_hash=True)
class Phrase:
    """One string as a model sees it, with all that is needed to check a reply to it."""

    text: str
    # The names of the message syntaxes that a translation must obey, with spaces between them.
    syntax: str = "markdown"
    # What a translator would want to know: a key, a comment, the numbers a plural form serves.
    note: str = ""
    # Parts of `text`, numbered tags aside, that must come back as they are.
    placeholders: tuple[str, ...] = ()
    # Placeholders that this plural form can do with or without, such as the count in "One file".
    optional: tuple[str, ...] = ()
    # In characters. The note says it too, and a phrase's `repr` names its finished translation.
    max_length: int | None = field(default=None, repr=False)
    # Its words, in lower case, that people leave untranslated elsewhere in the file.
    kept_words: tuple[str, ...] = field(default=(), repr=False)
    # The first `READING` of pages that took it for prose.
    since: int = field(default=0, repr=False)
    # The source, where the text has its parts between bars arranged for the locale's plural forms.
    made_from: str = field(default="", repr=False)


@dataclass(slots=True, unsafe_hash=True)
class Unit:
    """One piece of a file that is translated, remembered and edited whole.

    Most units are one phrase. A link's title or a branch of an ICU message is a further one.
    A catalog value without prose, such as a date format, has none and is copied.
    """

    # Unique within the file. In a catalog it is stable; in a document it is only a handle.
    key: str
    # The text as the source file has it. When this changes, the translation is out of date.
    source: str
    line: int
    phrases: tuple[Phrase, ...]
