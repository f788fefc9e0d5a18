"""A file that is one text, such as an app's description in a store."""

import posixpath
import re
from collections.abc import Collection, Mapping

from dragoman.formats.entries import EntryCatalog, FlatEntry, FlatValue
from dragoman.formats.stores import store_limit
from dragoman.formats.syntaxes.platforms import VARIABLE
from dragoman.formats.text import TextFile
from dragoman.model.failures import FailureKind
from dragoman.model.items import Item

# It goes to the model whole.
MAX_CHARACTERS = 10_000

_ADDRESS = re.compile(r"https?://\S+")


class PlainTextCatalog(EntryCatalog):
    """Its one key is the name of the source, without the extension."""

    def __init__(self, item: Item, source: bytes, target: bytes | None) -> None:
        super().__init__(item, VARIABLE.name)
        self._name = posixpath.splitext(posixpath.basename(item.source))[0]
        file = TextFile(FailureKind.SOURCE_READ, item.source, source)
        wanted = self._entry(file)
        if len(wanted.forms[""].text) > MAX_CHARACTERS:
            cause = f"a plain text is over the limit of {MAX_CHARACTERS:,} characters"
            raise file.error(0, f"{cause}; make it a Markdown page")
        self._choose_syntax([wanted])
        self._read_source(file, wanted)
        self._wanted, self._is_new = wanted, target is None
        self._file, self._held = file, wanted
        if target is not None:
            self._file = TextFile(FailureKind.TARGET_READ, item.target, target)
            self._held = self._entry(self._file)
            self._read_target(self._file, self._held, wanted)

    def write(self, values: Mapping[str, str], drop: Collection[str] = ()) -> bytes:
        file, (start, end) = self._file, self._held.body
        changes = self._with_copies([self._wanted], {**dict.fromkeys(drop, ""), **values})
        text = changes.get(self._name)
        if text is None or text == self.values.get(self._name):
            return b"" if self._is_new else file.encode(file.text)
        spelled = text.strip().replace("\r\n", "\n").replace("\n", file.newline)
        return file.encode(file.text[:start] + spelled + file.text[end:]) if spelled else b""

    def _entry(self, file: TextFile) -> FlatEntry:
        file.refuse_conflict()
        span = len(file.text) - len(file.text.lstrip()), len(file.text.rstrip())
        text = file.text.strip().replace(file.newline, "\n")
        limit = store_limit(self.item.source)
        return FlatEntry(
            self._name,
            span,
            span,
            {"": FlatValue(text, *span)},
            "A text of an app's listing in a store." if limit else "",
            is_copied=_ADDRESS.fullmatch(text) is not None,
            # A source over the limit is meant for another store, such as F-Droid.
            max_length=limit if limit and len(text) <= limit else None,
        )
