"""Takes the values of a changed target from its `ItemState` on each of the two branches."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from dragoman.formats.registry import format_of
from dragoman.model.cache import LruCache
from dragoman.model.digests import digest
from dragoman.model.failures import FailureKind, FileError
from dragoman.model.items import Item
from dragoman.model.records import Author
from dragoman.repository.tree import AmendedTree, Tree
from dragoman.service.store.catalogs import TargetFile
from dragoman.service.sync.checking import fault_of
from dragoman.service.sync.comparison import GitValue, is_plain
from dragoman.service.types.translations import Text, is_storable
from dragoman.state.files import read_files
from dragoman.state.recording import record_target

# By the size of their sources. The default branch stays as it is through many publications.
_merged_values = LruCache[Mapping[str, GitValue | None]](4_000_000, at_least=1)


@dataclass(frozen=True)
class ChangedTarget:
    file: TargetFile
    # Read only because the source changed, so the keys that it left alone are as they were.
    has_same_files: bool = False
    # History adds to what the default branch's lockfile says.
    is_corrected: bool = False
    # Where keys have moved: the source and the target as the last sync saw them together.
    earlier: tuple[bytes, bytes] | None = None


@dataclass(frozen=True)
class TargetValues:
    file: TargetFile
    # By key: on the default branch, and on the translation branch where that differs.
    merged: Mapping[str, GitValue | None] = field(default_factory=dict)
    proposed: Mapping[str, GitValue | None] = field(default_factory=dict)

    def adopted_text(self, name: str) -> Text | None:
        """The key's value, if it is a person's and current, and there is no more to know of it."""
        found = self.merged[name]
        is_adopted = found and not (found.by_model or found.outdated)
        is_all = is_adopted and is_plain(found, self.proposed.get(name))
        return found.value if found and is_all else None

    @property
    def faulty(self) -> set[str]:
        sides = self.merged, self.proposed
        return {name for side in sides for name, found in side.items() if found and found.fault}


def read_values(target: ChangedTarget, merged: Tree, proposed: Tree) -> TargetValues:
    file, item = target.file, target.file.item
    if file.problem:
        return TargetValues(file)
    lock = merged.read(item.lockfile)
    has_same_lockfile = proposed.read(item.lockfile) == lock
    # The default branch's lockfile may be missing or behind. Texts can follow their keys only if
    # it is on record which source each was written for, so the database then keeps its own.
    if target.earlier and (recorded := record_target(item, *target.earlier, file.lockfile or lock)):
        file = file._replace(lockfile=recorded)
    if file.lockfile:
        amended = {item.lockfile: file.lockfile}
        merged = AmendedTree(merged, amended)
        proposed = AmendedTree(proposed, amended) if has_same_lockfile else proposed
    try:
        if has_same_lockfile and proposed.read(item.target) == merged.read(item.target):
            return TargetValues(file, git_values(item, merged))
        values = dict(_values_behind_branch(item, merged))
    except FileError as error:
        return TargetValues(file.failed(str(error)))
    try:
        on_branch = git_values(item, proposed)
    except FileError as error:
        return TargetValues(file.failed(f"on the translation branch, {error}"), values)
    proposals = {}
    for name, found in on_branch.items():
        if (held := values.get(name, found)) == found:
            continue
        # The same text proposes nothing if all that the branch adds is that its source has changed.
        if found and held and found.outdated and found.value == held.value:
            values[name] = held._replace(outdated=True, is_stale=found.is_stale)
        else:
            proposals[name] = found
    return TargetValues(file, values, proposals)


def _values_behind_branch(item: Item, tree: Tree) -> Mapping[str, GitValue | None]:
    files = [tree.read(path) or b"" for path in (item.source, item.target, item.lockfile)]
    key = item, item.locale_pages, digest(*files)
    return _merged_values.get(key, lambda: git_values(item, tree), len(files[0]) + 1000)


def git_values(item: Item, tree: Tree) -> dict[str, GitValue | None]:
    read = _key_values if format_of(item.source).has_keys else _block_values
    return read(item, tree)


def _block_values(item: Item, tree: Tree) -> dict[str, GitValue | None]:
    values: dict[str, GitValue | None] = {}
    for unit in read_files(tree, item).open_page().units:
        if unit.prose is None:
            continue
        if unit.text is None or unit.author in (None, Author.COPY):
            values[unit.id] = None
        elif is_storable(unit.text):
            by_model, is_stale = () if unit.author is Author.HUMAN else ("",), unit.is_outdated
            values[unit.id] = GitValue(unit.text, by_model, is_stale, True, unit.doubt, is_stale)
        else:
            raise unstorable(FailureKind.TARGET_READ, item.target, None, unit.label)
    return values


def _key_values(item: Item, tree: Tree) -> dict[str, GitValue | None]:
    state = read_files(tree, item).open_catalog()
    is_clean = is_storable("".join(state.catalog.values.values()))
    for unit in () if is_clean else state.units:
        if unit.text and not (unit.is_fuzzy or is_storable(unit.text)):
            line = state.catalog.line_of(unit.previous_id or unit.id)
            raise unstorable(FailureKind.TARGET_READ, item.target, line, unit.id)
    adopted, current = state.adopted_texts(), state.current_records
    values = {}
    for key in state.catalog.keys:
        if (only := key.forms.get("")) and only.key in adopted:
            found: GitValue | None = GitValue(adopted[only.key], (), False, True)
        elif only and (record := current.get(only.key)):
            by_model = () if record.author is Author.HUMAN else ("",)
            found = GitValue(state.catalog.values[only.key], by_model, False, True, record.doubt)
        else:
            found = GitValue.of(key.forms, state)
        fault = found and fault_of(state.catalog, key, found.value)
        values[key.name] = found._replace(fault=fault) if found and fault else found
    return values


def unstorable(kind: FailureKind, path: str, line: int | None, key: str) -> FileError:
    return FileError(kind, path, line, f"{key!a} holds a NUL or half of a surrogate pair")
