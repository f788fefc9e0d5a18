"""Validated translations of items that are not saved yet.

Every step of a session returns its effect on this as a patch of the same shape. The workflow
applies those patches as it goes, and a successor gets the same result from the history alone.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal

from dragoman.model.items import Item


@dataclass
class ItemProgress:
    # Digest of all that the translations depend on. They are reused only while it is the same.
    basis: str
    # When the work began, in seconds since the epoch.
    since: float
    # By need id. In a patch, None withdraws a translation.
    translations: dict[str, str | None] = field(default_factory=dict)
    # Repair attempts begun, and why the file was turned down before the latest.
    repairs: int = 0
    rejection: str = ""
    # The item's recipe when the work began. A project's glossary may change before it is saved.
    recipe: str = ""
    # How many of the translations came from the translation memory.
    reused: int = 0

    @property
    def validated(self) -> dict[str, str]:
        return {need: text for need, text in self.translations.items() if text is not None}

    def patch(self, translations: dict[str, str | None]) -> "ItemProgress":
        return replace(self, translations=translations)


@dataclass
class Progress:
    # By item id. In a patch, None drops the item, whose translations are now in its files.
    items: dict[str, ItemProgress | None] = field(default_factory=dict)
    # Version 1 has the items by target.
    version: Literal[1, 2] = 2

    def apply(self, patch: "Progress | None") -> None:
        for key, change in patch.items.items() if patch else ():
            known = self.items.pop(key, None)
            if change is None:
                continue
            is_same_work = known and (known.basis, known.since) == (change.basis, change.since)
            kept = known.translations if known and is_same_work else {}
            for need, text in change.translations.items():
                if text is None:
                    kept.pop(need, None)
                else:
                    kept[need] = text
            self.items[key] = change.patch(kept)

    def add(self, other: "Progress") -> None:
        """Another branch's translations, where they do not displace these."""
        for key, theirs in other.items.items():
            ours = self.items.get(key)
            if ours is None:
                self.items[key] = theirs
            elif theirs and theirs.basis == ours.basis:
                self.items[key] = ours.patch({**theirs.validated, **ours.translations})

    def without_expired(self, cutoff: float) -> "Progress":
        fresh = {
            key: item
            for key, item in self.items.items()
            if item and item.translations and item.since > cutoff
        }
        return replace(self, items=dict(fresh))

    def upgraded(self, items: Iterable[Item]) -> "Progress":
        """Version 1 by item id, given the items that its session had to translate."""
        upgraded = Progress()
        for item in items:
            if known := self.items.get(item.target):
                upgraded.items[item.id] = known
        return upgraded
