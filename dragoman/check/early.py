"""Checks of pages that are made as a run saves them, when their text is still parsed."""

from contextlib import suppress

from dragoman.check.items import ItemCheck, check_item
from dragoman.model.digests import digest
from dragoman.model.failures import FileError
from dragoman.model.items import Item
from dragoman.model.plans import Work
from dragoman.repository.tree import AmendedTree, Tree


class EarlyChecks:
    """They leave out where links lead, which only the end of the run can tell."""

    def __init__(self) -> None:
        self._checks: dict[str, tuple[str, ItemCheck]] = {}

    def make(self, tree: Tree, item: Item) -> None:
        with suppress(FileError):
            files = _read(tree, item)
            check = check_item(
                AmendedTree(tree, files), Work(item, 0), has_changed=False, errors_only=True
            )
            self._checks[item.id] = _digest(files), check

    def find(self, tree: Tree, item: Item) -> ItemCheck | None:
        """None if one of its files has changed since."""
        with suppress(FileError, KeyError):
            then, check = self._checks[item.id]
            return check if then == _digest(_read(tree, item)) else None
        return None


def _read(tree: Tree, item: Item) -> dict[str, bytes | None]:
    return {path: tree.read(path) for path in (item.source, item.target, item.lockfile)}


def _digest(files: dict[str, bytes | None]) -> str:
    return digest(*(data or b"" for data in files.values()))
