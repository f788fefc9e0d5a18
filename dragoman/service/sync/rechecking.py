"""Checks, against a changed source, the values that the database holds and git does not show.

Those are approvals that have yet to be published, and all values of a target that is unreadable.
"""

from collections.abc import Mapping

from dragoman.formats.catalog import Catalog, Key
from dragoman.service.store.catalogs import KeyId
from dragoman.service.sync.checking import fault_of
from dragoman.service.sync.targets import TargetValues
from dragoman.service.types.translations import State, Text, Translation, forms_of
from dragoman.state.files import Files


def recheck(
    source: bytes, target: TargetValues, keys: Mapping[str, KeyId], held: Mapping[int, Translation]
) -> tuple[dict[int, Translation], list[str]]:
    """By id, the translations that lose their approval or leave the CDN. And why."""
    unchecked = {
        name: key.id
        for name, key in keys.items()
        if key.id in held and _is_unchecked(held[key.id], name, target)
    }
    if not unchecked:
        return {}, []
    item, changes, causes = target.file.item, {}, []
    catalog = Files(item, source, None, None).open_catalog().catalog
    for key in (key for key in catalog.keys if key.name in unchecked):
        old = new = held[unchecked[key.name]]
        if fault := _fault(catalog, key, old.released):
            new = new._replace(released=None)
        if old.proposed_by_model and _fault(catalog, key, old.proposed):
            new = new._replace(proposed_by_model=False)
        if _awaits_merge(old) and (own := _fault(catalog, key, old.value)):
            new, fault = new._replace(stage=State.DRAFT), own
        if new != old:
            changes[unchecked[key.name]] = new
        if fault:
            causes.append(f"{item.target}: {fault}")
    return changes, causes


def _is_unchecked(held: Translation, name: str, target: TargetValues) -> bool:
    if name not in target.merged:
        return True
    found = target.merged[name], target.proposed.get(name)
    return _awaits_merge(held) and all(held.value != each.value for each in found if each)


def _awaits_merge(held: Translation) -> bool:
    return held.edited and held.stage == State.APPROVED and not held.is_outdated


def _fault(catalog: Catalog, key: Key, value: Text | None) -> str:
    if value is None:
        return ""
    if key.forms.keys().isdisjoint(forms_of(value)):
        return f"{key.name}: it has other plural forms than its source"
    return fault_of(catalog, key, value)
