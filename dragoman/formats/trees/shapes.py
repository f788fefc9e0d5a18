"""The conventions that frameworks lay over a tree of keys."""

import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import PurePosixPath

from dragoman.formats.plurals import CATEGORIES
from dragoman.formats.registry import format_of
from dragoman.formats.syntaxes.icu.syntax import ICU
from dragoman.formats.trees.nodes import KeyPath, Node, NodeKind, Segment, TreeFile
from dragoman.model.locales import is_locale, language_of, same_locale

_SUFFIXED = re.compile(rf"(.+)_({'|'.join(CATEGORIES)})", re.DOTALL)
_COUNT = re.compile(r"[{<]\s*count\b")
_CHROME_TEXT = "message"
_FORMATJS_TEXT = "defaultMessage"
ARB_LOCALE = "@@locale"


@dataclass(frozen=True)
class Shape:
    is_arb: bool
    # Whether every string is meant as an ICU message.
    is_icu: bool
    # Where each message is an object, as for Chrome and FormatJS, the field with its text.
    text_field: str | None

    @property
    def is_chrome(self) -> bool:
        return self.text_field == _CHROME_TEXT

    @property
    def has_plural_keys(self) -> bool:
        return not self.is_arb and not self.text_field

    def is_metadata(self, path: KeyPath) -> bool:
        if self.text_field:
            return len(path) > 1 and path[1] != self.text_field
        return path[0] == "$schema" or (self.is_arb and str(path[0]).startswith("@"))

    def companions(self, path: KeyPath) -> list[KeyPath]:
        """The metadata that goes when the message at this path does."""
        if self.text_field:
            return [path[:1]]
        return [(f"@{path[0]}",)] if self.is_arb else []

    def name(self, path: KeyPath) -> str:
        return _dotted(path[:1] if self.text_field else path)


def shape_of(file: TreeFile) -> Shape:
    path = PurePosixPath(file.path.lower())
    messages = file.root.members.values()
    fields = [_FORMATJS_TEXT, _CHROME_TEXT] if path.name == "messages.json" else [_FORMATJS_TEXT]
    shared = (name for name in fields if all(text_of(each, name) is not None for each in messages))
    text_field = next(shared, None) if messages else None
    is_icu = format_of(file.path).syntax == ICU.name or text_field == _FORMATJS_TEXT
    return Shape(path.suffix == ".arb", is_icu, text_field)


def locale_root(root: Node, locale: str) -> str | None:
    """The key under which Rails keeps a whole catalog: its locale, or that locale's language."""
    keys = [key for key, node in root.members.items() if node.kind in (NodeKind.MAP, NodeKind.NULL)]
    codes = [key for key in keys if isinstance(key, str) and is_locale(key)]
    exact = [code for code in codes if same_locale(code, locale)]
    near = [code for code in codes if language_of(code) == language_of(locale)]
    return next(iter(exact or near), None)


def text_of(node: Node | None, key: str) -> str | None:
    member = node.members.get(key) if node else None
    return member.value if member and member.kind is NodeKind.TEXT else None


def nested_forms(node: Node) -> dict[str, Node] | None:
    """The forms of a Rails plural: a mapping of nothing but categories."""
    if "other" not in node.members or len(node.members) > len(CATEGORIES):
        return None
    forms = {str(key): form for key, form in node.members.items() if form.is_text}
    is_plural = all(
        key in CATEGORIES and form.kind in (NodeKind.TEXT, NodeKind.NULL)
        for key, form in node.members.items()
    )
    return forms if is_plural and _counts(forms) else None


def suffixed_forms(node: Node) -> dict[Segment, tuple[str, dict[str, Node]]]:
    """For each key that is a form of an i18next plural, the plural's name and all its forms."""
    groups: dict[str, dict[str, Node]] = {}
    for key, member in node.members.items():
        if isinstance(key, str) and member.is_text and (match := _SUFFIXED.fullmatch(key)):
            groups.setdefault(match[1], {})[match[2]] = member
    return {
        f"{name}_{category}": (name, forms)
        for name, forms in groups.items()
        if _counts(forms)
        for category in forms
    }


def shows_count(text: str) -> bool:
    return _COUNT.search(text) is not None


def is_old_plural(key: str, text: str) -> bool:
    """As i18next wrote plurals before it took up CLDR's categories."""
    return key.endswith("_plural") and shows_count(text)


def _counts(forms: dict[str, Node]) -> bool:
    """A lone `other`, as in a list of genders, is no plural unless it shows a count."""
    return "other" in forms and (len(forms) > 1 or shows_count(forms["other"].value))


@lru_cache(maxsize=256)
def _dotted(path: KeyPath) -> str:
    """Cached because a path is named several times in a row, and its neighbours share a parent."""
    above, key = _dotted(path[:-1]) if len(path) > 1 else "", path[-1]
    if isinstance(key, int):
        return f"{above}[{key}]"
    return f"{above}.{key}" if len(path) > 1 else key
