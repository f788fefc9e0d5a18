"""A translator may vary by number or by device a message that the source does not."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from dragoman.formats.apple.localizations import Json, Slot, StringUnit

Path = tuple[str, ...]

_ANY_DEVICE = ("variations", "device", "other")
_ARGUMENT = re.compile(r"%(?:\d+\$)?(?:\(\w+\))?[\d.]*+[hlqztj]*+[@dDiuUf]")
_SUBSTITUTION = re.compile(r"%(?:(\d+)\$)?#@(\w+)@")
_UNNUMBERED = re.compile(r"%(?!\d+\$|#@)(?:arg|[\d.]*+[hlqztj]*+[@dDiuUf])")


class OwnShape(NamedTuple):
    # The source's text for each of the translation's places.
    source: dict[Slot, StringUnit]
    # By its path, the source's that each text or plural stands for. Variants have their own.
    origins: dict[Path, Path]


def own_shape(
    key: str, source: Mapping[Slot, StringUnit], held: Mapping[Slot, StringUnit]
) -> OwnShape | None:
    """None unless each of the translation's texts says all that one of the source's does."""
    paths = {slot.path for slot in source}
    if any("substitutions" in path for path in paths):
        return None
    shape = OwnShape({}, {})
    # The general case comes first, so that it gets the source's name.
    parts = sorted({slot.part for slot in held}, key=lambda part: (part[0] != _ANY_DEVICE, part))
    for path, is_plural in parts:
        is_substitution = "substitutions" in path
        whole = path[:-2] if is_substitution else path
        if not is_plural and _inner(path, held):
            shape.source[Slot(path)] = held[Slot(path)]
            continue
        origin = next((each for each in (whole, _ANY_DEVICE, ()) if each in paths), None)
        forms = {slot.category: unit for slot, unit in source.items() if slot.path == origin}
        general = forms.get("") or forms.get("other")
        if origin is None or general is None or not (is_plural or "" in forms):
            return None
        count = max(len(_ARGUMENT.findall(text)) for text in (key, general.text))
        # Xcode refuses a plural without a number. A substitution has its own order of arguments.
        if (is_plural and not count) or (
            is_substitution and (count > 1 or _inner(whole, held) != path)
        ):
            return None
        if is_plural and "" in forms:
            own = (slot.category for slot in held if slot.path == path)
            forms = dict.fromkeys(["other", *own], general)
        shape.source.update({Slot(path, category): unit for category, unit in forms.items()})
        is_taken = origin in shape.origins.values() or (whole != origin and origin in dict(parts))
        shape.origins[path] = whole if is_taken else origin
    return shape if paths <= set(shape.origins.values()) else None


def renamed_shape(source: Mapping[Slot, StringUnit], frame: Json, held: Json) -> OwnShape | None:
    """For a translation that has other names for the source's substitutions."""
    ours, theirs = _by_argument(frame), _by_argument(held)
    if not ours or ours.keys() != theirs.keys():
        return None
    names = {name: theirs[number] for number, name in ours.items()}
    shape = OwnShape({}, {})
    for slot, unit in source.items():
        path = tuple(names.get(step, step) for step in slot.path)
        text = re.sub(r"(?<=#@)\w+(?=@)", lambda name: names.get(name[0], name[0]), unit.text)
        shape.source[Slot(path, slot.category)] = unit._replace(text=text)
        shape.origins[path] = slot.path
    return shape


def flat_shape(source: Mapping[Slot, StringUnit], frame: Json) -> OwnShape | None:
    """For a language without plurals, whose translator wrote the substitutions out."""
    if Slot() not in source or _UNNUMBERED.search(text := source[Slot()].text):
        return None
    for number, name in _by_argument(frame).items():
        if not (form := source.get(Slot(("substitutions", name), "other"))):
            return None
        argument = f"%{number}${frame['substitutions'][name].get('formatSpecifier', 'lld')}"
        words = argument.join(_UNNUMBERED.split(form.text))
        text = words.join(re.split(rf"%(?:\d+\$)?#@{name}@", text))
    return OwnShape({Slot(): source[Slot()]._replace(text=text)}, {(): ()})


def _by_argument(localization: Json) -> dict[str, str]:
    """The names of its substitutions. One that names no argument takes that of its place."""
    substitutions = localization.get("substitutions", {})
    found = _SUBSTITUTION.findall(localization.get("stringUnit", {}).get("value", ""))
    return {
        str(substitutions[name].get("argNum") or number or place): name
        for place, (number, name) in enumerate(found, start=1)
        if name in substitutions
    }


def _inner(path: Path, held: Mapping[Slot, StringUnit]) -> Path | None:
    """Of the substitution that is the whole text at this path."""
    found = _SUBSTITUTION.fullmatch(held[Slot(path)].text) if Slot(path) in held else None
    return (*path, "substitutions", found[2]) if found else None
