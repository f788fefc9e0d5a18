"""Plurals whose forms are keys beside each other, with the category at their end."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from dragoman.formats.plurals import CATEGORIES
from dragoman.formats.trees.nodes import Node, Segment
from dragoman.formats.trees.shapes import is_counted

# i18next writes `photo_one`, and next-international `photo#one`.
ENDINGS = tuple(f"{mark}{category}" for mark in "_#" for category in CATEGORIES)
_SUFFIXED = re.compile(rf"(.+)([_#])({'|'.join(CATEGORIES)})", re.DOTALL)
_DECLARED_PLURAL = re.compile(r"local +(\w+) *=[^:]*+: *plural\b(.*)")
_LAST_CONDITION = re.compile(rf"((?:.*,\s*)?(\w+))=({'|'.join(CATEGORIES)}|\*)")


class Suffix(NamedTuple):
    """How a plural's name becomes the key of one form."""

    mark: str = "_"
    # Paraglide's `*` may stand for it.
    other: str = "other"
    is_ordinal: bool = False

    def key(self, name: Segment, category: str) -> str:
        return f"{name}{self.mark}{self.other if category == 'other' else category}"


class SuffixedPlural(NamedTuple):
    name: str
    suffix: Suffix
    forms: dict[str, Node]


def suffixed_plurals(node: Node) -> dict[Segment, SuffixedPlural]:
    """By the key of each of their forms."""
    groups: dict[tuple[str, str], dict[str, Node]] = {}
    for key, member in node.members.items():
        is_suffixed = isinstance(key, str) and key.endswith(ENDINGS)
        if is_suffixed and member.is_text and (match := _SUFFIXED.fullmatch(str(key))):
            groups.setdefault((match[1], match[2]), {})[match[3]] = member
    return dict(
        each
        for (name, mark), forms in groups.items()
        if is_counted(forms)
        for each in _by_key(name, Suffix(mark, is_ordinal=name.endswith("_ordinal")), forms)
    )


def variant_plurals(message: Node, match: Node) -> dict[Segment, SuffixedPlural]:
    """The same for Paraglide, whose `match` has keys such as `countPlural=one`."""
    declarations = message.members.get("declarations")
    declared = (
        (_DECLARED_PLURAL.match(each.value) for _, each in declarations.texts())
        if declarations
        else ()
    )
    selectors = {found[1]: "ordinal" in found[2] for found in declared if found}
    groups: dict[tuple[str, str], dict[str, Node]] = {}
    for key, member in match.members.items():
        found = _LAST_CONDITION.fullmatch(str(key))
        if found and member.is_text and found[2] in selectors:
            groups.setdefault((found[1], found[2]), {})[found[3]] = member
    plurals: dict[Segment, SuffixedPlural] = {}
    for (name, selector), forms in groups.items():
        # Beside `other`, the `*` is an ordinary key.
        other = "other" if "other" in forms else "*"
        if other in forms:
            named = {c: forms[k] for k in forms if (c := "other" if k == other else k) != "*"}
            plurals.update(_by_key(name, Suffix("=", other, selectors[selector]), named))
    return plurals


def _by_key(
    name: str, suffix: Suffix, forms: dict[str, Node]
) -> Iterator[tuple[Segment, SuffixedPlural]]:
    plural = SuffixedPlural(name, suffix, forms)
    return ((suffix.key(name, category), plural) for category in forms)
