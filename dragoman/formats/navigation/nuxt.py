"""`.navigation.yml` of Nuxt Content, which gives a folder its title."""

from dragoman.formats.navigation.data_files import Data, data_of
from dragoman.formats.navigation.menu_files import MenuFile
from dragoman.formats.navigation.menus import labelled
from dragoman.formats.trees.nodes import TreeFile
from dragoman.formats.trees.yaml_file import YamlFile


class NuxtFolder(MenuFile):
    file_type = YamlFile

    def menu_of(self, file: TreeFile) -> Data:
        menu = labelled(data_of(file, file.root), ("title", "description"), ("navigation",))
        if not isinstance(menu, dict):
            raise file.error(file.root.start, "expected a map, as with `title`")
        return menu
