"""The messages of a gettext source, as far as they are the same in every locale."""

from collections.abc import Hashable
from functools import lru_cache

from dragoman.formats.catalog import Key
from dragoman.formats.gettext.reading import Entry, Identity, PoFile
from dragoman.formats.keyed import Names
from dragoman.formats.patterns import Pattern
from dragoman.model.failures import FailureKind
from dragoman.model.locales import same_locale


class Source:
    def __init__(self, file: PoFile, locale: str) -> None:
        self.file = file
        self.language = file.setting("Language")
        # A source-language catalog may have keys for ids, and its text as their translations.
        self.has_text_in_msgstr = same_locale(self.language, locale)
        # Where keys collide, the source's order decides, so that all locales agree.
        self.names = Names()
        for identity in file.entries:
            self.names.of(identity, bundle_key(identity))
        # Those that one locale has made for the others: making them is half the cost of a catalog.
        self.shared: dict[Hashable, tuple[Key, Pattern]] = {}

    def texts(self, entry: Entry) -> list[str]:
        """The singular, and the plural forms if there are any."""
        content = entry.content
        if self.has_text_in_msgstr and all(entry.translations) and not content.fuzzy:
            return entry.translations
        return [content.msgid, content.msgid_plural] if entry.is_plural else [content.msgid]


@lru_cache(maxsize=2)
def read_source(path: str, locale: str, data: bytes) -> Source:
    """Kept for a moment, since each locale reads the same source."""
    return Source(PoFile(FailureKind.SOURCE_READ, path, data), locale)


def bundle_key(identity: Identity) -> str:
    """The id, with its context as i18next spells it."""
    context, msgid = identity
    return msgid if context is None else f"{msgid}_{context}"
