"""The base for a menu that fills a file of its own, in the source and in each locale."""

from abc import abstractmethod
from typing import ClassVar

from dragoman.formats.navigation.data_files import Data, rewrite
from dragoman.formats.navigation.menus import MenuCatalog
from dragoman.formats.trees.json_file import JsonFile
from dragoman.formats.trees.nodes import TreeFile
from dragoman.model.failures import FailureKind
from dragoman.model.items import Item


class MenuFile(MenuCatalog):
    file_type: ClassVar[type[TreeFile]] = JsonFile

    def __init__(self, item: Item, source: bytes, target: bytes | None) -> None:
        file = self.file_type(FailureKind.SOURCE_READ, item.source, source)
        self._file = (
            self.file_type(FailureKind.TARGET_READ, item.target, target) if target else file
        )
        super().__init__(item, file, self.read_source(file), target)

    @abstractmethod
    def menu_of(self, file: TreeFile) -> Data:
        """With its `Label`s."""

    def read_source(self, file: TreeFile) -> Data:
        return self.menu_of(file)

    def read_target(self, data: bytes) -> Data:
        return self.menu_of(self.file_type(FailureKind.TARGET_READ, self.item.target, data))

    def spell_target(self, menu: Data) -> bytes:
        return rewrite(self._file, self._file.root, menu)
