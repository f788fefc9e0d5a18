"""What, besides its words, decides how a phrase is translated."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

from dragoman.formats.catalog import Key
from dragoman.model.digests import digest
from dragoman.model.plans import Need
from dragoman.model.units import Unit
from dragoman.state.catalogs import CatalogState
from dragoman.state.item_state import ItemState, UnitState

# English often has one text where other languages have one for each of these.
_ANY_VARIANT = re.compile(r"(?:fe)?male|masculine|feminine|neuter|(?:in)?formal|ordinal", re.I)
_VARIANT = re.compile(rf"(?<![a-z])(?:{_ANY_VARIANT.pattern})(?![a-z])", re.I)
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")


def key_context(name: str, note: str, form: str, *others: str) -> str:
    """Of one form of a catalog's key. A key's name alone is no context, or none would be equal."""
    variants = _VARIANT.findall(_HUMP.sub(" ", name)) if _ANY_VARIANT.search(name) else []
    return _context(note, form, " ".join(variants).lower(), *others)


def is_trusted(unit: UnitState) -> bool:
    """Whether its text may serve as a model for other translations."""
    return unit.is_settled and not (unit.is_fuzzy or unit.doubt)


def twin_keys(sources: Mapping[str, str]) -> set[str]:
    """Such as `invite` and `invite_admin` with one text, which is then a context of the latter."""
    bases = ((key, key.rpartition("_")[0]) for key in sources)
    return {
        each for key, base in bases if sources.get(base) == sources[key] for each in (key, base)
    }


class Contexts:
    def __init__(self, state: ItemState) -> None:
        self._state = state

    def of(self, unit: Unit) -> list[str]:
        """One for each phrase. Equal phrases with equal contexts may share a translation."""
        if unit.key not in self._keys:
            return [_context(phrase.note) for phrase in unit.phrases]
        key, form = self._keys[unit.key]
        if len(unit.phrases) == 1:
            return [key_context(key.name, key.note, form, *self._suffix(unit))]
        # A branch of a message means what it does only in that place of that message.
        places = map(str, range(len(unit.phrases)))
        return [key_context(key.name, key.note, form, unit.source, place) for place in places]

    def described(self, need: Need, unit: Unit) -> Need:
        """With what the unit's catalog says besides its notes."""
        if unit.key not in self._keys:
            return need
        key, own = self._keys[unit.key]
        others = {form: self._units[each.key] for form, each in key.forms.items() if form != own}
        return replace(
            need,
            forms={form: one.text for form, one in others.items() if one.text and is_trusted(one)},
            references=", ".join(key.references),
            previous_source=key.draft_source if need.previous_is_human else "",
        )

    def _suffix(self, unit: Unit) -> list[str]:
        """`invite_admin` with the text of `invite` exists only to be translated otherwise."""
        base, _, suffix = unit.key.rpartition("_")
        return [suffix] if base in self._units and self._units[base].source == unit.source else []

    @cached_property
    def _keys(self) -> Mapping[str, tuple[Key, str]]:
        keys = self._state.catalog.keys if isinstance(self._state, CatalogState) else ()
        return {unit.key: (key, form) for key in keys for form, unit in key.forms.items()}

    @cached_property
    def _units(self) -> Mapping[str, UnitState]:
        return {unit.id: unit for unit in self._state.units}


def _context(*parts: str) -> str:
    return digest(*parts, length=12) if any(parts) else ""
