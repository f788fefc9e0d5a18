"""How a string of a JSON, ARB or YAML catalog is put to a model."""

import re
from collections.abc import Mapping

from dragoman.formats.icu.message import Dialect, IcuMessage
from dragoman.formats.icu.syntax import IcuError, shows_icu
from dragoman.formats.patterns import (
    Pattern,
    Plain,
    Unchecked,
    has_prose,
    identities,
    make_form,
    make_phrase,
)
from dragoman.formats.placeholders import guess_syntax
from dragoman.formats.plurals import can_stand_for, plural_forms
from dragoman.formats.trees.nodes import Node, Path, TreeFile
from dragoman.formats.trees.shapes import shape_of
from dragoman.model.items import Item

_ADDRESS = re.compile(r"(?:https?://|mailto:)\S+|[\w.+-]++@[\w-]++(?:\.[\w-]++)++")
_DIRECTIVE = re.compile(r"%[-_0^]?[a-zA-Z]")
# Values that are read as names, not as words: Rails settings, and the ids in a list of messages.
_IDENTIFIER = re.compile(r"date\.order\[\d+\]|number\.(?:.+\.)?round_mode|.*\[\d+\]\.id")
_RAILS_FORMAT = re.compile(r"(?:^|\.)formats\.|^number\..*format$")


class Wording:
    """One for each source, shared by its locales."""

    def __init__(self, file: TreeFile) -> None:
        self.file = file
        self.shape = shape = shape_of(file)
        self._is_icu = shape.is_icu or any(shows_icu(node.value) for node in file.root.walk())
        escapes = any(sign in file.text for sign in ("''", "'{'", "'}'"))
        self._dialect = Dialect(quoting=escapes or not shape.is_arb, is_flutter=shape.is_arb)

    def single(self, item: Item, path: Path, node: Node, note: str) -> Pattern:
        text, note = node.value, self._with_key(path, note)
        name = self.shape.name(path)
        if _IDENTIFIER.fullmatch(name) or _ADDRESS.fullmatch(text):
            return Unchecked(text)
        if _DIRECTIVE.search(text) and _RAILS_FORMAT.search(name):
            phrase = make_phrase(text, "ruby strftime", note)
            return Unchecked(text, (phrase,) if has_prose(phrase) else ())
        syntax = self._syntax(text)
        if self._is_icu and (message := self._icu(item, node, syntax, note)):
            return message
        phrase = make_phrase(text, syntax, note)
        return Plain(phrase, is_copied=not has_prose(phrase))

    def form(
        self,
        item: Item,
        path: Path,
        forms: Mapping[str, Node],
        category: str,
        ordinal: bool,
        note: str,
    ) -> tuple[Node, Pattern]:
        """One plural form, and the source form that it is made from."""
        syntax = self._syntax("\n".join(node.value for node in forms.values()))
        other = forms["other"]
        # In a language without the category, `zero` is still used for 0, and by Rails `one` for 1.
        exact = (1,) if category == "one" else (0,)
        numbers = plural_forms(item.locale, ordinal).get(category, exact)
        own = plural_forms(item.source_locale, ordinal).get(category, exact)
        base = forms.get(category, other)
        shows_all = identities(syntax, base.value) >= identities(syntax, other.value)
        if not can_stand_for(own, numbers, shows_all):
            base = other
        note = self._with_key(path, note)
        phrase = make_form(base.value, syntax, note, numbers, other.value, ordinal)
        return base, Plain(phrase, is_copied=not has_prose(phrase))

    def _with_key(self, path: Path, note: str) -> str:
        return f"Key: {self.shape.name(path)}. {note}".strip()

    def _syntax(self, text: str) -> str:
        return "chrome dollar" if self.shape.is_chrome else guess_syntax(text)

    def _icu(self, item: Item, node: Node, syntax: str, note: str) -> IcuMessage | None:
        """None for a string of another syntax, which a file with ICU messages may also hold."""
        is_certain = shows_icu(node.value)
        if not is_certain and syntax != guess_syntax("") and not self.shape.is_icu:
            return None
        try:
            return IcuMessage(item, node.value, note, self._dialect)
        except IcuError as error:
            if is_certain:
                raise self.file.error(node.start, f"not a valid ICU message: {error}") from error
            return None
