"""The base for a configuration that lists its languages, each with its own navigation."""

from abc import abstractmethod
from collections.abc import Callable
from typing import ClassVar

from dragoman.formats.navigation.data_files import Data, data_of, rewrite, spelled
from dragoman.formats.navigation.menus import MenuCatalog
from dragoman.formats.trees.nodes import Node, NodeKind, TreeFile
from dragoman.model.failures import FailureKind, FileError
from dragoman.model.items import Item
from dragoman.model.locales import locale_key, same_locale


class ListedLanguages(MenuCatalog):
    file_type: ClassVar[type[TreeFile]]
    # The field of a language that has its code.
    code_field: ClassVar[str]
    # What to tell a user whose file has no list.
    hint: ClassVar[str]

    @staticmethod
    @abstractmethod
    def find_list(root: Node) -> Node | None: ...

    @abstractmethod
    def source_menu(self, file: TreeFile) -> Data: ...

    def __init__(self, item: Item, source: bytes, target: bytes | None) -> None:
        self.item = item
        file = self._file = self.file_type(FailureKind.SOURCE_READ, item.source, source)
        if target not in (None, source):
            self._file = self.file_type(FailureKind.TARGET_READ, item.target, target or b"")
        super().__init__(item, file, self.source_menu(file), target)

    @classmethod
    def split(cls, data: bytes, source_of: Callable[[TreeFile], Data]) -> dict[str, bytes] | None:
        """See `Format.splitter`. `source_of` gives all that translations are made from."""
        try:
            file = cls.file_type(FailureKind.SOURCE_READ, "", data)
            entries = (each for each in data_of(file, cls._list(file)) if isinstance(each, dict))
            parts = {locale_key(str(each.get(cls.code_field))): each for each in entries}
            parts[""] = source_of(file)
        except FileError:
            return None
        return {code: spelled(part).encode() for code, part in parts.items()}

    def language(self, file: TreeFile, code: str) -> Data:
        """Its entry, or None."""
        entries = data_of(file, self._list(file))
        return next((entry for entry in entries if self._is_for(entry, code)), None)

    def own_language(self, target: bytes | None = None) -> Data:
        kind, path = FailureKind.TARGET_READ, self.item.target
        file = self._file if target is None else self.file_type(kind, path, target)
        return self.language(file, self.item.locale)

    def with_language(self, entry: Data) -> bytes:
        """The target with this entry for the locale."""
        node = self._list(self._file)
        entries = data_of(self._file, node)
        places = (at for at, each in enumerate(entries) if self._is_for(each, self.item.locale))
        place = next(places, len(entries))
        entries[place : place + 1] = [entry]
        return rewrite(self._file, node, entries)

    @classmethod
    def _list(cls, file: TreeFile) -> Node:
        node = cls.find_list(file.root)
        if node is None or node.kind is not NodeKind.LIST or not node.members:
            raise file.error(0, cls.hint)
        return node

    def _is_for(self, entry: Data, code: str) -> bool:
        return isinstance(entry, dict) and same_locale(str(entry.get(self.code_field)), code)
