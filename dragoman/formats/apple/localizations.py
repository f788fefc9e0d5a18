"""One message of a string catalog in one language: its texts, and the way to set them."""

from collections.abc import Iterator, Mapping
from copy import deepcopy
from typing import Any, NamedTuple

from dragoman.formats.plurals import CATEGORIES

Json = dict[str, Any]


class Slot(NamedTuple):
    """The place of one text."""

    # Such as ("variations", "device", "mac") or ("substitutions", "files").
    path: tuple[str, ...] = ()
    # Empty outside a plural.
    category: str = ""

    @property
    def names(self) -> tuple[str, ...]:
        return (*self.path, "variations", "plural", self.category) if self.category else self.path

    @property
    def part(self) -> tuple[tuple[str, ...], bool]:
        """Equal for all forms of one plural."""
        return self.path, bool(self.category)


class StringUnit(NamedTuple):
    text: str
    state: str


class ShapeError(ValueError):
    """Valid JSON that Xcode would not have written."""


def object_at(parent: Json, name: str) -> Json:
    found = parent.get(name, {})
    if not isinstance(found, dict):
        raise ShapeError(f"`{name}` must be an object")
    return found


def read_units(localization: Json) -> dict[Slot, StringUnit]:
    return dict(_units(localization, Slot()))


def _units(node: Json, slot: Slot) -> Iterator[tuple[Slot, StringUnit]]:
    # The phrases that start a shortcut are a set, and are read as the lines of one text.
    single, several = object_at(node, "stringUnit"), object_at(node, "stringSet")
    if unit := single or several:
        lines = unit.get("values", [unit.get("value", "")])
        if not isinstance(lines, list) or not all(isinstance(line, str) for line in lines):
            raise ShapeError("a value must be a string")
        yield slot, StringUnit("\n".join(lines), str(unit.get("state", "")))
    variations = object_at(node, "variations")
    for kind in variations:
        for name in (cases := object_at(variations, kind)):
            is_form = kind == "plural" and name in CATEGORIES and not slot.category
            inner = (
                Slot(slot.path, name) if is_form else Slot((*slot.names, "variations", kind, name))
            )
            yield from _units(object_at(cases, name), inner)
    for name in (substitutions := object_at(node, "substitutions")):
        yield from _units(
            object_at(substitutions, name), Slot((*slot.names, "substitutions", name))
        )


def with_units(held: Json, source: Json, units: Mapping[Slot, StringUnit | None]) -> Json:
    """A copy of `held` with these texts set or removed. It takes its frame from `source`."""
    result = deepcopy(held)
    for slot, unit in units.items():
        _set(result, source, slot.names, unit)
    return result


def _set(node: Json, source: Json, names: tuple[str, ...], unit: StringUnit | None) -> None:
    if names:
        name, like = names[0], source.get(names[0], {})
        # A substitution says which argument it counts.
        frame = {key: like[key] for key in ("argNum", "formatSpecifier") if key in like}
        child = node.get(name, frame)
        _set(child, like, names[1:], unit)
        if any(isinstance(value, dict) for value in child.values()):
            put(node, name, child)
        else:
            node.pop(name, None)
        return
    kind = "stringSet" if "stringSet" in source or "stringSet" in node else "stringUnit"
    if unit is None:
        node.pop(kind, None)
    else:
        value = {"values": unit.text.split("\n")} if kind == "stringSet" else {"value": unit.text}
        put(node, kind, {**node.get(kind, {}), "state": unit.state, **value})


def put(parent: Json, name: str, value: Json) -> None:
    """A new member takes its place in Xcode's alphabetical order."""
    later = [] if name in parent else [key for key in parent if key > name]
    parent[name] = value
    for key in later:
        parent[key] = parent.pop(key)
