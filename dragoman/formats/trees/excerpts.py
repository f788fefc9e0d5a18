"""The `Excerpter` of JSON and that of YAML, which keep only the members that have changed."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any

from dragoman.formats.plurals import CATEGORIES
from dragoman.formats.trees.suffixes import ENDINGS

# A group by its keys. Any value but a further group is only compared and copied.
_Group = dict[Any, Any]

_TEXT_FIELDS = ("message", "defaultMessage")
# In a group of YAML: its own first line, and all that has no key, such as a list's elements.
_HEADER, _KEYLESS = 0, 1
# These decide how the other members of their group are read.
_TELLING = frozenset((*CATEGORIES, *_TEXT_FIELDS, "<<", _HEADER))
_PLURAL_SUFFIXES = (*ENDINGS, "_plural")
_YAML_LINE = re.compile(
    r"""( *+)(?!---|[\s#]|$)(?:("[^"\\]*+"|'[^']*+'|[\w<][^:#]*+):(?!\S)[ \t]*+)?(\S?)"""
)


class _TreeExcerpter(ABC):
    def __init__(self, source: bytes) -> None:
        self._later = self._read(source) or {}

    def excerpts(self, source: bytes, target: bytes) -> tuple[bytes, bytes] | None:
        try:
            return self._excerpts(source, target)
        except RecursionError:
            return source, target

    def _excerpts(self, source: bytes, target: bytes) -> tuple[bytes, bytes] | None:
        tree = self._read(source)
        later, self._later = self._later, tree or {}
        if tree is None:
            return source, target
        if not (changed := _changed(tree, later)):
            return None
        if _has_suffixed_plural(changed, tree) or (theirs := self._read(target)) is None:
            return source, target
        # A file's only key may be its locale.
        wanted = dict.fromkeys(theirs, *changed.values()) if len(tree) == 1 else changed
        return self._spell(_cut(tree, changed), tree), self._spell(_cut(theirs, wanted), theirs)

    @abstractmethod
    def _read(self, data: bytes) -> _Group | None:
        """Of two members with one key, the last counts, as it does for an app."""

    @abstractmethod
    def _spell(self, excerpt: _Group, whole: _Group) -> bytes: ...


def _changed(group: _Group, later: object) -> _Group:
    others = later if isinstance(later, dict) else {}
    if "other" in group and len(group) <= len(_TELLING) and group != others:
        # A form that a plural lacks is made from another, so one that is added changes a source.
        return group
    found = {}
    for key in [key for key, value in group.items() if others.get(key) != value]:
        if not isinstance(group[key], dict):
            found[key] = group[key]
        elif inner := _changed(group[key], others.get(key)):
            found[key] = inner
    return found


def _has_suffixed_plural(changed: _Group, whole: _Group) -> bool:
    """The forms that it needs depend on the rest of its file."""
    return any(
        _has_suffixed_plural(value, whole[key])
        if isinstance(value, dict)
        else str(key).endswith(_PLURAL_SUFFIXES) or f"{key}_plural" in whole
        for key, value in changed.items()
    )


def _cut(group: object, wanted: object) -> Any:
    if not (isinstance(group, dict) and isinstance(wanted, dict)):
        return group
    keys = (key for key in group if key in wanted or key in _TELLING)
    return {key: _cut(group[key], wanted.get(key)) for key in keys}


class JsonExcerpter(_TreeExcerpter):
    def _read(self, data: bytes) -> _Group | None:
        try:
            found = json.loads(data)
        except (ValueError, RecursionError):
            return None
        if isinstance(found, list) and all(isinstance(one, dict) and "id" in one for one in found):
            # JSON has no tuples, so these mark a list of messages, each of which stays whole.
            return {(str(one["id"]),): [one] for one in found} or None
        return found if isinstance(found, dict) else None

    def _spell(self, excerpt: _Group, whole: _Group) -> bytes:
        if isinstance(next(iter(whole), None), tuple):
            return json.dumps([message for [message] in excerpt.values()]).encode()
        groups = (one if isinstance(one, dict) else {} for one in whole.values())
        if len(whole) > 1 and any(group.keys().isdisjoint(_TEXT_FIELDS) for group in groups):
            # Or what is left might pass for a locale's root key, or for Chrome's messages.
            excerpt = {"": None, **excerpt}
        return json.dumps(excerpt).encode()


class YamlExcerpter(_TreeExcerpter):
    """Goes by indentation alone. An alias may lose its anchor, which makes the excerpt invalid."""

    def _read(self, data: bytes) -> _Group | None:
        root: _Group = {}
        opened = [(-1, root)]
        # The lines of the latest member, and the indentation that further ones exceed.
        lines: list[str] | None = None
        margin = 0
        for line in data.decode("utf-8-sig", "surrogateescape").split("\n"):
            found = _YAML_LINE.match(line)
            if lines and (not found or len(found[1]) > margin):
                lines.append(line)
            elif found:
                margin, key = len(found[1]), found[2] and found[2].strip("\"' ")
                # Dashes may stand right below their key.
                while opened[-1][0] >= margin + (key is None):
                    opened.pop()
                indent, group = opened[-1]
                if key is None:
                    lines = group.setdefault(_KEYLESS, [])
                    lines.append(line)
                    margin = margin if found[3] == "-" else indent
                elif found[3] in ("", "#"):
                    group[key], lines = {_HEADER: [line]}, None
                    opened.append((margin, group[key]))
                else:
                    group[key] = lines = [line]
        return root

    def _spell(self, excerpt: _Group, whole: _Group) -> bytes:
        return "".join(f"{line}\n" for line in _lines(excerpt)).encode(errors="surrogateescape")


def _lines(group: _Group) -> Iterator[str]:
    for value in group.values():
        yield from _lines(value) if isinstance(value, dict) else value
