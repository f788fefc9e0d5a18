"""The keys of a source tree, and how each string is put to a model."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from dragoman.formats.base import KeyNames
from dragoman.formats.locale_settings import fixed_value
from dragoman.formats.plurals import Numbers
from dragoman.formats.syntaxes.file_syntax import file_syntax
from dragoman.formats.syntaxes.icu.checks import Dialect
from dragoman.formats.syntaxes.icu.parser import shows_icu
from dragoman.formats.syntaxes.icu.pattern import IcuPattern
from dragoman.formats.syntaxes.patterns import (
    date_pattern,
    numbered_form,
    plural_pattern,
    unparsed_pattern,
)
from dragoman.formats.syntaxes.phrases import has_prose, make_phrase
from dragoman.formats.syntaxes.plain import UncheckedPattern
from dragoman.formats.syntaxes.platforms import with_variables
from dragoman.formats.syntaxes.registry import COMMON_SYNTAX, guess_syntax
from dragoman.formats.syntaxes.settings import is_choice
from dragoman.formats.syntaxes.sigils import TEMPLATE
from dragoman.formats.syntaxes.syntax import MessagePattern, MessageSyntaxError
from dragoman.formats.trees import shapes
from dragoman.formats.trees.nodes import KeyPath, Node, NodeKind, Segment, TreeFile
from dragoman.formats.trees.shapes import Shape, shape_of
from dragoman.formats.trees.suffixes import Suffix, suffixed_plurals, variant_plurals
from dragoman.model.digests import digest
from dragoman.model.items import CatalogSettings, Item

# Flarum's way to use another key's text.
_ALIAS = re.compile(r"=> *+[\w-]++(?:\.[\w-]++)++")
_DIRECTIVE = re.compile(r"%[-_0^]?[a-zA-Z]")
# Values that are no words: Rails settings, ids in a list of messages, and Paraglide's selectors.
_IDENTIFIER = re.compile(
    r"date\.order\[\d+\]|number\.(?:.+\.)?round_mode"
    r"|.*\[\d+\]\.(?:id|(?:declarations|selectors)\[\d+\])"
)
_RAILS_FORMAT = re.compile(r"(?:^|\.)formats\.|^number\..*format$")
_NO_FORMS: Mapping[str, Node] = {}


class PatternChooser:
    """Chooses the syntax and the pattern of each string. A source's locales share one."""

    def __init__(
        self, file: TreeFile, body: Node, shape: Shape, texts: list[str], settings: CatalogSettings
    ) -> None:
        self.file, self._body = file, body
        self.shape = shape
        self._chosen = chosen = file_syntax(settings, texts, shape.library)
        # Whether no string is in any other syntax.
        self._is_all_icu = chosen.is_icu and (chosen.is_declared or shape.is_icu)
        escapes = any(sign in file.text for sign in ("''", "'{'", "'}'"))
        self._dialect = Dialect(
            quoting=escapes or not shape.is_arb,
            is_flutter=shape.is_arb,
            parses_tags=chosen.library == "formatjs",
        )
        # Of all that the rest of the file adds to a string's pattern.
        self.basis = digest(repr((chosen, self._is_all_icu, self._dialect, shape.is_chrome)))

    def single(self, item: Item, path: KeyPath, node: Node, note: str) -> MessagePattern:
        name = self.shape.name(path)
        text, note = node.value, _with_key(name, note)
        if node.substitutions:
            return unparsed_pattern(item, text, TEMPLATE.name, note)
        if setting := fixed_value(item, name, str(path[-1]), text):
            return setting
        if _IDENTIFIER.fullmatch(name) or _ALIAS.fullmatch(text):
            return UncheckedPattern(text)
        if name.endswith("].value") and self._is_choice(path, text):
            return UncheckedPattern(text)
        if _DIRECTIVE.search(text) and _RAILS_FORMAT.search(name):
            phrase = make_phrase(text, "ruby strftime", note)
            return UncheckedPattern(text, (phrase,) if has_prose(phrase) else ())
        if pattern := date_pattern(text, note):
            return pattern
        if self._chosen.is_icu and (message := self._icu(item, node, note)):
            return message
        return unparsed_pattern(item, text, self._syntax(text), note)

    def numbered_form(
        self, entry: "SourceKey", singular: Node, plural: Node, numbers: Numbers
    ) -> tuple[Node, MessagePattern]:
        """One form of a plural in i18next's old format, and the text that it is made from."""
        syntax = self._syntax(f"{singular.value}\n{plural.value}")
        note = _with_key(self.shape.name(entry.path), entry.note)
        pattern = numbered_form(singular.value, plural.value, syntax, note, numbers)
        return singular if pattern.phrase.text == singular.value else plural, pattern

    def form(
        self,
        item: Item,
        path: KeyPath,
        forms: Mapping[str, Node],
        category: str,
        ordinal: bool,
        note: str,
    ) -> tuple[Node, MessagePattern]:
        """One plural form, and the source form that it is made from."""
        texts = {name: node.value for name, node in forms.items()}
        syntax, note = self.plural_syntax(forms), _with_key(self.shape.name(path), note)
        base, pattern = plural_pattern(item, texts, category, syntax, note, ordinal)
        return forms[base], pattern

    def plural_syntax(self, forms: Mapping[str, Node]) -> str:
        return self._syntax("\n".join(node.value for node in forms.values()))

    def _is_choice(self, path: KeyPath, text: str) -> bool:
        record = self._body.find(path[:-1])
        return record is not None and is_choice(record.members, text)

    def _syntax(self, text: str) -> str:
        if self.shape.is_chrome and not self._chosen.is_declared:
            return with_variables("chrome dollar", text)
        return guess_syntax(text) if self._chosen.is_icu else self._chosen.of(text)

    def _icu(self, item: Item, node: Node, note: str) -> IcuPattern | None:
        """None for a string of another syntax, which a file with ICU messages may also hold."""
        is_certain = shows_icu(node.value)
        # A price, as in "${amount}", only looks like a template.
        syntax = self._syntax(node.value).removesuffix(" template")
        if not is_certain and syntax != COMMON_SYNTAX and not self._is_all_icu:
            return None
        try:
            return IcuPattern(item, node.value, note, self._dialect)
        except MessageSyntaxError as error:
            if is_certain:
                raise self.file.error(node.start, f"not a valid ICU message: {error}") from error
            return None


def _with_key(name: str, note: str) -> str:
    return f"Key: {name}. {note}".strip()


class SourceKey(NamedTuple):
    """A string, or a plural with the forms that the source has."""

    name: str
    path: KeyPath
    note: str
    # The string, or the mapping of a Rails plural. None where the forms are suffixed keys.
    node: Node | None
    forms: Mapping[str, Node]
    max_length: int | None = None
    # For a string that has one, `key_plural` of i18next's old format.
    old_plural: Node | None = None
    suffix: Suffix = Suffix()


class TreeSource:
    def __init__(self, file: TreeFile, locale: str, settings: CatalogSettings) -> None:
        self.file = file
        own = shapes.locale_root(file.root, locale) if len(file.root.members) == 1 else None
        # The paths of messages start below this: the locale's root key, or nothing.
        self.root: KeyPath = (own,) if own else ()
        self.body = file.root.find(self.root) or file.root
        self.shape = shape = shape_of(file, settings).with_comments_of(file, self.body)
        messages = shape.messages_in(file, self.root) if self.body.members else {}
        texts = [node.value for node in messages.values()]
        self.patterns = PatternChooser(file, self.body, shape, texts, settings)
        self._has_old_plurals = settings.syntax in ("", "i18next") and (
            bool(settings.syntax) or any("{{" in text for text in texts)
        )
        self.has_metadata = shape.may_have_metadata(self.body)
        self._message_names = KeyNames()
        # The keys of units that are the same in every locale.
        self.unit_names = KeyNames()
        self.literals: dict[KeyPath, str] = {}
        self.entries: list[SourceKey] = []
        # Those that lie in no other, and whose elements are known by position.
        self.lists: dict[KeyPath, Node] = {}
        self._add_entries((), self.body)

    def _add_entries(self, above: KeyPath, parent: Node) -> None:
        shape, counts = self.shape, self.shape.has_plural_keys
        if parent.kind is NodeKind.LIST and 0 in parent.members and int not in map(type, above):
            self.lists[above] = parent
        suffixed = suffixed_plurals(parent) if counts else {}
        if above[-1:] == ("match",) and (message := self.body.find(above[:-1])):
            suffixed |= variant_plurals(message, parent)
        for key, node in parent.members.items():
            path = (*above, key)
            if self.has_metadata and shape.is_metadata(path):
                continue
            if key in suffixed:
                name, suffix, forms = suffixed[key]
                if node is next(iter(forms.values())):
                    self._add_entry((*above, name), parent, key, None, forms)
                    self.entries[-1] = self.entries[-1]._replace(suffix=suffix)
            elif node.is_text:
                self._add_entry(path, parent, key, node, _NO_FORMS)
            elif counts and (nested := shapes.nested_forms(node)):
                self._add_entry(path, parent, key, node, nested)
            elif not node.members and node.kind is not NodeKind.CODE:
                self.literals[path] = node.literal
            else:
                self._add_entries(path, node)

    def _add_entry(
        self,
        path: KeyPath,
        parent: Node,
        member: Segment,
        node: Node | None,
        forms: Mapping[str, Node],
    ) -> None:
        name = self.shape.name(path)
        if node:
            self.unit_names.of(path, name)
        # An i18next plural may share its name with a plain key.
        key = self._message_names.of(path if node else (path,), name)
        is_field = self.shape.text_field or (self.shape.has_ids and len(path) > 1)
        metadata = parent if is_field else parent.members.get(f"@{path[-1]}")
        note, limit = (
            (self._note(metadata), shapes.max_length(metadata)) if metadata else ("", None)
        )
        described = shapes.text_of(node, "description") if forms else None
        note = note or described or self.file.note_for(parent.members[member])
        plural = shapes.old_plural(parent, member) if self._has_old_plurals and not forms else None
        self.entries.append(SourceKey(key, path, note, node, forms, limit, plural))

    def _note(self, metadata: Node) -> str:
        if metadata.is_text:
            return metadata.value
        note = shapes.text_of(metadata, "description") or shapes.text_of(metadata, "comment") or ""
        return " ".join([note, *shapes.placeholder_notes(metadata)]).strip()
