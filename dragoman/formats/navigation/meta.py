"""`_meta.json` of Nextra, which is a map, and of Rspress, where it and `_nav.json` are lists."""

from dragoman.formats.navigation.data_files import Data, data_of
from dragoman.formats.navigation.menu_files import MenuFile
from dragoman.formats.navigation.menus import label, labelled
from dragoman.formats.trees.nodes import TreeFile


class MetaCatalog(MenuFile):
    title_fields = ("title", "label", "text")

    def menu_of(self, file: TreeFile) -> Data:
        data = data_of(file, file.root)
        return (
            labelled(data, ("label", "text"), ("items",))
            if isinstance(data, list)
            else _pages(data)
        )

    def read_source(self, file: TreeFile) -> Data:
        for each in (file, self._file):
            if not each.root.is_collection or each.root.kind is not file.root.kind:
                raise each.error(
                    each.root.start, "expected a map of pages, or a list in both files"
                )
        return self.menu_of(file)

    def marks(self, entry: Data) -> list[str]:
        if not isinstance(entry, dict):
            return [str(entry)]
        if own := entry.get("name") or entry.get("link"):
            prefixes = (f"/{code}/" for code in (self.item.locale, self.item.source_locale))
            prefix = next(filter(str(own).startswith, prefixes), "/")
            return [str(own).removeprefix(prefix) or "/"]
        items = entry["items"] if isinstance(entry.get("items"), list) else []
        inner = [f"menu of {mark}" for each in items for mark in self.marks(each)]
        return inner or [str(entry.get("type", "entry"))]


def _pages(pages: Data) -> Data:
    if not isinstance(pages, dict):
        return pages
    readers = {"title": label, "items": _pages}
    return {
        name: {k: readers[k](v) if k in readers else v for k, v in page.items()}
        if isinstance(page, dict)
        else label(page)
        for name, page in pages.items()
    }
