"""The JSON of vue-gettext and angular-gettext, which has no header: the library has the rule."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from dragoman.formats.exports.gettext_json import Numbered
from dragoman.formats.exports.layout import Message, if_words
from dragoman.formats.gettext.header import PluralRule, read_rule
from dragoman.formats.libraries import ANGULAR_GETTEXT, VUE_GETTEXT, gettext_library
from dragoman.formats.syntaxes.form_rules import compiled_rule
from dragoman.formats.trees.json_file import JsonFile
from dragoman.formats.trees.nodes import KeyPath, Node, NodeKind, TreeFile
from dragoman.formats.trees.shapes import dotted, locale_root
from dragoman.model.failures import FailureKind
from dragoman.model.items import Item

_COUNT = re.compile(r"%\{|\{\{|%d")


class Compiled(Numbered):
    """A message is a string, an array of forms, or an object that has those by context.

    Its keys are those of a plain tree, as which the same file is read while it has no plural.
    """

    def __init__(self, item: Item, source: TreeFile, target: TreeFile | None) -> None:
        self._root: KeyPath = ()
        if own := _root_key(source.root, item.source_locale):
            code = _target_root_key(item, target)
            source, self._root = _renamed(source, own, code), (code,)
        super().__init__(item, source, target)

    @staticmethod
    def fits(root: Node) -> bool:
        """Where no library is known: an array begins with its own key, and goes on as a plural."""
        body = next(iter(root.members.values())) if len(root.members) == 1 else root
        return any(_is_plural(*each) for one in (root, body) for each in _arrays(one))

    @staticmethod
    def fits_library(item: Item, root: Node) -> bool:
        """A project that has one may have other JSON too, whose arrays are lists."""
        own = _root_key(root, item.source_locale)
        body = root.members[own] if own else root
        count = len(read_rule(compiled_rule(VUE_GETTEXT, own or "en"), item.source_locale).forms)
        arrays = [array for _, array in _arrays(body)]
        is_keyed_by_text = any(key == node.value for key, node in body.members.items())
        return (
            bool(arrays)
            and bool(own or is_keyed_by_text or item.catalog.syntax)
            and all(len(array.members) == count for array in arrays)
            and all(
                node.kind is NodeKind.TEXT
                for _, _, message in _messages(body)
                for node in (message.members.values() if _is_array(message) else [message])
            )
        )

    def _headers(self, root: Node) -> Iterable[KeyPath]:
        return ()

    def messages(self, file: TreeFile) -> Iterator[Message]:
        body = file.root.find(self._root)
        for path, context, _ in _messages(body) if body else ():
            whole, default = (*self._root, *path), {"": if_words(str(path[0]))}
            places = self._places(file, whole, False)
            yield Message(dotted(path), whole, places, default if "" in places else {}, context)

    def unit_name(self, name: str, label: str) -> str:
        return f"{name}[{self._labels.index(label)}]" if label else name

    @cached_property
    def _rule(self) -> PluralRule:
        # Only AngularJS fills in values between double braces.
        shown = ANGULAR_GETTEXT if "{{" in self.source.text else VUE_GETTEXT
        code = str(self._root[0]) if self._root else self.item.locale
        rule = compiled_rule(gettext_library(self.item.catalog) or shown, code)
        return read_rule(rule, self.item.locale)


def _messages(body: Node) -> Iterator[tuple[KeyPath, str, Node]]:
    """Each with its context."""
    for key, node in body.members.items() if body.kind is NodeKind.MAP else ():
        if node.kind is NodeKind.MAP:
            for context, each in node.members.items():
                yield (key, context), str(context).replace("$$noContext", ""), each
        else:
            yield (key,), "", node


def _arrays(body: Node) -> Iterator[tuple[str, Node]]:
    return ((str(path[0]), node) for path, _, node in _messages(body) if _is_array(node))


def _is_array(node: Node) -> bool:
    return node.kind is NodeKind.LIST


def _is_plural(key: str, array: Node) -> bool:
    if len(array.members) != 2 or array.members[0].value != key:
        return False
    return bool(_COUNT.search(plural := array.members[1].value)) or plural == f"{key}s"


def _root_key(root: Node, locale: str) -> str | None:
    return locale_root(root, locale) if len(root.members) == 1 else None


def _target_root_key(item: Item, target: TreeFile | None) -> str:
    if not target or not target.root.members:
        return item.locale
    if (code := locale_root(target.root, item.locale)) is None:
        key, node = next(iter(target.root.members.items()))
        raise target.error(node.key_start, f"expected the root key {item.locale}, not {key}")
    return code


def _renamed(source: TreeFile, own: str, code: str) -> TreeFile:
    """Under the target's root key, so that a message has one path in both files."""
    node, text = source.root.members[own], source.text
    text = f'{source.bom}{text[: node.key_start]}"{code}"{text[node.key_end :]}'
    return JsonFile(FailureKind.SOURCE_READ, source.path, text.encode())
