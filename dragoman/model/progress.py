"""Validated translations of items that are not saved yet.

Every step of a session returns its effect on this as a patch of the same shape. The workflow
applies those patches as it goes, and a successor gets the same result from the history alone.
"""

from dataclasses import dataclass, field, replace

PROGRESS_VERSION = 1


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

    @property
    def validated(self) -> dict[str, str]:
        return {need: text for need, text in self.translations.items() if text is not None}

    def patch(self, translations: dict[str, str | None]) -> "ItemProgress":
        return replace(self, translations=translations)


@dataclass
class Progress:
    # By target. In a patch, None releases the item: from then on git is the memory.
    items: dict[str, ItemProgress | None] = field(default_factory=dict)
    version: int = PROGRESS_VERSION

    def apply(self, patch: "Progress") -> None:
        for target, change in patch.items.items():
            known = self.items.pop(target, None)
            if change is None:
                continue
            is_same_work = known and (known.basis, known.since) == (change.basis, change.since)
            kept = known.translations if known and is_same_work else {}
            for need, text in change.translations.items():
                if text is None:
                    kept.pop(need, None)
                else:
                    kept[need] = text
            self.items[target] = change.patch(kept)

    def without_expired(self, cutoff: float) -> "Progress":
        return Progress(
            {
                target: item
                for target, item in self.items.items()
                if item and item.translations and item.since > cutoff
            }
        )
