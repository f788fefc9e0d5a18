"""The conventions that frameworks lay over a tree of keys."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import PurePosixPath

from dragoman.formats.libraries import SLANG
from dragoman.formats.plurals import CATEGORIES
from dragoman.formats.registry import format_of
from dragoman.formats.syntaxes.icu.syntax import ICU
from dragoman.formats.trees.message_lists import FORMATJS_TEXT, GO_FIELDS, TEXT_FIELDS, TRANSLATION
from dragoman.formats.trees.nodes import Id, KeyPath, Node, NodeKind, Segment, TreeFile
from dragoman.model.items import CatalogSettings
from dragoman.model.locales import is_locale, language_of, same_locale

_COUNT = re.compile(r"[{<]\s*count\b")
_QUOTED_AT = re.compile("@(?<=[\"']@)")
_NOTES = re.compile(r'"comment"\s*+:\s*+\[')
_OTHER_KEY = re.compile(r"""other["']?[ \t]*+:""")
_CHROME_TEXT = "message"
_DOCUSAURUS_PATH = re.compile(r"(?:^|/)i18n/[^/]+/(?:code\.json$|docusaurus-)")
ARB_LOCALE = "@@locale"


@dataclass(frozen=True)
class Shape:
    is_arb: bool
    # Whether every string is meant as an ICU message.
    is_icu: bool
    # Where each message is an object, as for Chrome and FormatJS, the field with its text.
    text_field: str | None
    # Its messages are objects as Chrome's are, but their keys end in the field's name.
    is_docusaurus: bool = False
    # The paths of notes for translators, as `@title` is beside `title`.
    comments: frozenset[KeyPath] = frozenset()
    # Slang takes every key that begins with `@` for a note.
    is_slang: bool = False
    # Whether the file is a list of messages, each known by its id.
    has_ids: bool = False

    @property
    def is_chrome(self) -> bool:
        return self.text_field == _CHROME_TEXT and not self.is_docusaurus

    @property
    def library(self) -> str:
        """The one that reads the file, where its layout shows that."""
        if self.is_icu:
            return "formatjs" if self.text_field else "icu"
        return "docusaurus" if self.is_docusaurus else ""

    @property
    def has_plural_keys(self) -> bool:
        return not self.is_arb and not self.text_field

    def is_metadata(self, path: KeyPath) -> bool:
        if self.text_field:
            return len(path) > 1 and path[1] != self.text_field
        if self.has_ids:
            return len(path) > 1 and path[1] not in TEXT_FIELDS
        if self.comments and any(path[:n] in self.comments for n in range(1, len(path) + 1)):
            return True
        return path[0] == "$schema" or (self.is_arb and str(path[0]).startswith("@"))

    def messages_in(self, file: TreeFile, root: KeyPath) -> Mapping[KeyPath, Node]:
        texts, body = file.texts_below(root), file.root.find(root)
        if not (body and self.may_have_metadata(body)):
            return texts
        return {path: node for path, node in texts.items() if not self.is_metadata(path)}

    def may_have_metadata(self, body: Node) -> bool:
        is_declared = self.text_field or self.comments or self.is_arb or self.has_ids
        return bool(is_declared or "$schema" in body.members)

    def companions(self, path: KeyPath) -> list[KeyPath]:
        """The metadata that goes when the message at this path does."""
        if self.text_field:
            return [path[:1]]
        if self.is_arb:
            return [(f"@{path[0]}",)]
        comment = (*path[:-1], f"@{path[-1]}")
        return [comment] if comment in self.comments else []

    def with_comments_of(self, file: TreeFile, body: Node | None) -> "Shape":
        if self.is_arb or self.text_field or self.has_ids or not body:
            return self
        may_have_more = any(each.search(file.text) for each in (_QUOTED_AT, _OTHER_KEY, _NOTES))
        found = {*_directives(body), *(_comments((), body, self.is_slang) if may_have_more else ())}
        return replace(self, comments=self.comments | found) if found else self

    def name(self, path: KeyPath) -> str:
        return dotted(path[:1] if self.text_field and not self.is_docusaurus else self.place(path))

    def place(self, path: KeyPath) -> KeyPath:
        """Where a JSON bundle has it. That is keyed by id, as go-i18n's later format is."""
        if not self.has_ids:
            return path
        return str(path[0]), *path[2 if path[1:2] == (TRANSLATION,) else 1 :]


def shape_of(file: TreeFile, settings: CatalogSettings) -> Shape:
    library = settings.syntax
    path = PurePosixPath(file.path.lower())
    messages = file.root.members.values()
    fields = [FORMATJS_TEXT, _CHROME_TEXT] if path.name == "messages.json" else [FORMATJS_TEXT]
    shared = (name for name in fields if all(text_of(each, name) is not None for each in messages))
    text_field = next(shared, None) if messages else None
    is_icu = format_of(file.path).syntax == ICU.name or text_field == FORMATJS_TEXT
    if not text_field and library in ("", "docusaurus") and _is_docusaurus(file, bool(library)):
        return Shape(is_arb=False, is_icu=False, text_field=_CHROME_TEXT, is_docusaurus=True)
    return Shape(
        path.suffix == ".arb",
        is_icu,
        text_field,
        is_slang=SLANG in settings.libraries,
        has_ids=isinstance(next(iter(file.root.members), None), Id),
    )


def _is_docusaurus(file: TreeFile, is_declared: bool) -> bool:
    """Not an app's notifications, whose `description` is read: their keys are single words."""
    messages = file.root.members
    if not messages or not all(
        text_of(each, _CHROME_TEXT) is not None
        and each.members.keys() <= {"message", "description"}
        for each in messages.values()
    ):
        return False
    has_ids = any("." in str(key) for key in messages)
    return is_declared or has_ids or _DOCUSAURUS_PATH.search(file.path) is not None


def _comments(above: KeyPath, parent: Node, is_slang: bool) -> Iterator[KeyPath]:
    """A key such as `@mentions` that describes no other is a message."""
    yield from ((*above, key) for key in _go_fields(parent))
    # VS Code's notes for translators are a list, which no form's label is.
    if parent.members.keys() == {"message", "comment"} and parent.members["comment"].is_collection:
        yield (*above, "comment")
    for key, node in parent.members.items():
        if isinstance(key, str) and key.startswith("@"):
            describes = key[1:] in parent.members or f"{key[1:]}_other" in parent.members
            if describes or is_slang or (not above and key.startswith(("@@", "@metadata"))):
                yield (*above, key)
                continue
        if node.members:
            yield from _comments((*above, key), node, is_slang)


def _directives(body: Node) -> Iterator[KeyPath]:
    """Smartling reads from a catalog how to translate it."""
    node = body.members.get("smartling")
    if node and node.members.keys() & {"translate_paths", "placeholder_format"}:
        yield ("smartling",)


def _go_fields(node: Node) -> set[Segment]:
    """None for the labels of a form, such as "Description" and "Other"."""
    keys, other = node.members.keys(), text_of(node, "other")
    is_message = other is not None and ("one" in keys or "hash" in keys or "{{." in other)
    return keys & GO_FIELDS if is_message and keys <= {*CATEGORIES, *GO_FIELDS} else set()


def max_length(metadata: Node) -> int | None:
    names = ("maxLength", "x-maxLength", "max-length", "x-max-length", "max_length")
    given = (metadata.members[n].value for n in names if n in metadata.members)
    return next((int(value) for value in given if re.fullmatch("[1-9][0-9]{0,5}", value)), None)


def locale_root(root: Node, locale: str) -> str | None:
    """The key under which Rails keeps a whole catalog: its locale, or that locale's language."""
    keys = (
        k for k, node in root.members.items() if node.is_collection or node.kind is NodeKind.NULL
    )
    codes = [key for key in keys if isinstance(key, str) and is_locale(key)]
    exact = [code for code in codes if same_locale(code, locale)]
    near = [code for code in codes if language_of(code) == language_of(locale)]
    return next(iter(exact or near), None)


def text_of(node: Node | None, key: str) -> str | None:
    member = node.members.get(key) if node else None
    return member.value if member and member.kind is NodeKind.TEXT else None


def placeholder_notes(metadata: Node | None) -> list[str]:
    """What an ARB file or a browser extension says that a message's placeholders stand for."""
    placeholders = metadata.members.get("placeholders") if metadata else None
    notes = []
    for name, node in placeholders.members.items() if placeholders else ():
        example = text_of(node, "example")
        said = [text_of(node, "description"), example and f"such as {example}"]
        if any(said):
            notes.append(f"Placeholder {name}: {', '.join(s.rstrip('.') for s in said if s)}.")
    return notes


def nested_forms(node: Node) -> dict[str, Node] | None:
    """The forms of a Rails plural: a mapping of categories, with at most the notes of go-i18n."""
    if "other" not in node.members or len(node.members) > len(CATEGORIES) + len(GO_FIELDS):
        return None
    fields = _go_fields(node)
    members = {key: form for key, form in node.members.items() if key not in fields}
    forms = {str(key): form for key, form in members.items() if form.is_text}
    is_plural = all(
        key in CATEGORIES and form.kind in (NodeKind.TEXT, NodeKind.NULL)
        for key, form in members.items()
    )
    return forms if is_plural and is_counted(forms) else None


def shows_count(text: str) -> bool:
    return _COUNT.search(text) is not None


def old_plural(parent: Node, key: Segment) -> Node | None:
    """`key_plural`, as i18next wrote plurals before it took up CLDR's categories."""
    plural = parent.members.get(f"{key}_plural")
    return plural if plural and plural.is_text and parent.members[key].is_text else None


def is_counted(forms: dict[str, Node]) -> bool:
    """A lone `other`, as in a list of genders, is no plural unless it shows a count."""
    return "other" in forms and (len(forms) > 1 or shows_count(forms["other"].value))


def dotted(path: KeyPath) -> str:
    above, key = _group_name(path[:-1]) if len(path) > 1 else "", path[-1]
    if isinstance(key, int):
        return f"{above}[{key}]"
    return f"{above}.{key}" if len(path) > 1 else key


_group_name = lru_cache(maxsize=256)(dotted)
