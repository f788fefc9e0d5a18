"""`.navigation.yml` of Nuxt Content, which gives a folder its title."""

from dragoman.formats.navigation.data_files import Data, data_of, rewrite
from dragoman.formats.navigation.menus import MenuCatalog, labelled
from dragoman.formats.trees.yaml_file import YamlFile
from dragoman.model.failures import FailureKind
from dragoman.model.items import Item


class NuxtFolder(MenuCatalog):
    def __init__(self, item: Item, source: bytes, target: bytes | None) -> None:
        file = YamlFile(FailureKind.SOURCE_READ, item.source, source)
        self._file = YamlFile(FailureKind.TARGET_READ, item.target, target) if target else file
        super().__init__(item, file, _menu(file), target)

    def read_target(self, data: bytes) -> Data:
        return _menu(YamlFile(FailureKind.TARGET_READ, self.item.target, data))

    def spell_target(self, menu: Data) -> bytes:
        return rewrite(self._file, self._file.root, menu)


def _menu(file: YamlFile) -> Data:
    menu = labelled(data_of(file, file.root), ("title", "description"), ("navigation",))
    if not isinstance(menu, dict):
        raise file.error(file.root.start, "expected a map, as with `title`")
    return menu
