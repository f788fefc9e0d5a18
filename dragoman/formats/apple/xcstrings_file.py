"""A string catalog's JSON: where its parts lie, and changes to them in the file's own layout."""

import json
from collections.abc import Container, Mapping
from contextlib import suppress
from functools import cached_property

from dragoman.formats.apple.localizations import Json, ShapeError, object_at
from dragoman.formats.text import MAX_CATALOG_BYTES, Edit
from dragoman.formats.trees.json_file import JsonFile
from dragoman.formats.trees.nodes import Node, NodeKind
from dragoman.model.cache import LruCache
from dragoman.model.failures import FailureKind
from dragoman.model.locales import locale_key
from dragoman.model.records import file_digest

LOCALIZATIONS = "localizations"

# By their size. Each locale opens the same file, as its source and as its target.
_files = LruCache["XcstringsFile"](MAX_CATALOG_BYTES)


class XcstringsFile(JsonFile):
    # A message's key is often its whole text.
    max_group_key = MAX_CATALOG_BYTES

    def __init__(self, kind: FailureKind, path: str, data: bytes) -> None:
        super().__init__(kind, path, data)
        try:
            # Xcode takes neither comments nor trailing commas.
            content = json.loads(self.text, parse_float=str)
        except ValueError as error:
            raise self.error(getattr(error, "pos", 0), "not valid JSON for Xcode") from error
        strings = self.root.members.get("strings")
        if not strings or strings.kind is not NodeKind.MAP or "sourceLanguage" not in content:
            raise self.error(0, "a string catalog needs `sourceLanguage` and `strings`")
        self.source_language = str(content["sourceLanguage"])
        self.messages: dict[str, Json] = content["strings"]
        self.nodes = strings.members
        for key in self.messages:
            try:
                for code in (found := object_at(object_at(self.messages, key), LOCALIZATIONS)):
                    object_at(found, code)
            except ShapeError as error:
                raise self.error(self.nodes[key].key_start, f"{key}: {error}") from error

    @cached_property
    def codes(self) -> dict[str, str]:
        """How the file spells each of its locales, by `locale_key`."""
        found = (code for each in self.messages.values() for code in each.get(LOCALIZATIONS, ()))
        return {locale_key(code): code for code in dict.fromkeys(found)}

    def localization(self, key: str, code: str) -> Json:
        found: Json = self.messages.get(key, {}).get(LOCALIZATIONS, {}).get(code, {})
        return found

    def set_localization(self, key: str, code: str, value: Json) -> Edit:
        """An empty one is removed."""
        message = self.nodes[key]
        parent = message.members.get(LOCALIZATIONS)
        if parent is None:
            return self._add(message, LOCALIZATIONS, {code: value})
        if code not in parent.members:
            return self._add(parent, code, value)
        if value:
            held = parent.members[code]
            return Edit(held.start, held.end, self._spelled(value, self.indent_at(held.key_start)))
        if len(parent.members) > 1:
            return self._remove(parent, code)
        return self._remove(message, LOCALIZATIONS)

    def _add(self, parent: Node, name: str, value: Json) -> Edit:
        indent = self.indent_at(parent.key_start)
        if not parent.members:
            return Edit(parent.start, parent.end, self._spelled({name: value}, indent))
        first, *_, last = (*parent.members.values(),) * 2
        gap = self.text[parent.start + 1 : first.key_start]
        spelled = self._spelled(value, self.indent_at(first.key_start))
        member = f"{self.spell_key(name, '')}{self._colon}{spelled}"
        for key, later in parent.members.items():
            if str(key) > name:
                return Edit(later.key_start, later.key_start, f"{member},{gap}")
        return Edit(last.end, last.end, f",{gap}{member}")

    def _remove(self, parent: Node, name: str) -> Edit:
        members = list(parent.members.values())
        index = members.index(parent.members[name])
        if index:
            return Edit(members[index - 1].end, members[index].end, "")
        if len(members) > 1:
            return Edit(members[0].key_start, members[1].key_start, "")
        blank = self.newline * 2 + self.indent_at(parent.key_start) if self._step else ""
        return Edit(parent.start, parent.end, f"{{{blank}}}")

    def _spelled(self, value: Json, indent: str) -> str:
        text = json.dumps(
            value,
            ensure_ascii=self._escapes_letters,
            indent=self._step or None,
            separators=(",", self._colon),
        )
        return text.replace("\n", self.newline + indent)

    @cached_property
    def _colon(self) -> str:
        strings = self.root.members["strings"]
        return self.text[strings.key_end : strings.start]

    @cached_property
    def _step(self) -> str:
        return self.indent_at(self.root.members["strings"].key_start)


def open_xcstrings(path: str, data: bytes) -> XcstringsFile:
    """Whichever locale asks, it is the source that cannot be read."""
    return _files.get(
        (path, data), lambda: XcstringsFile(FailureKind.SOURCE_READ, path, data), len(data)
    )


def split_by_locale(data: bytes) -> Mapping[str, bytes] | None:
    """See `Format.splitter`. It is quick, since it finds no positions."""
    with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
        content = json.loads(data)
        language = content["sourceLanguage"]
        parts: dict[str, list[object]] = {"": [language]}
        texts = []
        for key, message in sorted(content["strings"].items()):
            localizations = message.pop(LOCALIZATIONS, {})
            parts[""].append([key, message])
            texts.append(
                b"\n%s\t%s" % (_canonical(key), _canonical(localizations.pop(language, None)))
            )
            for code, localization in localizations.items():
                parts.setdefault(locale_key(code), []).append([key, localization])
        found = {code: _canonical(part) for code, part in parts.items()}
        return found | {"": file_digest(found[""]).encode() + b"".join(texts)}
    return None


def excerpt(data: bytes, names: Container[str]) -> bytes:
    """See `Format.excerpter`."""
    content = json.loads(data)
    kept = {k: v for k, v in content["strings"].items() if _canonical(k).decode() in names}
    return json.dumps(content | {"strings": kept}).encode()


def _canonical(part: object) -> bytes:
    return json.dumps(part, sort_keys=True, ensure_ascii=False).encode(errors="replace")
