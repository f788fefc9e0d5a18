"""Reads people's translations as the phrases and replies that a check would see."""

from dataclasses import dataclass
from difflib import SequenceMatcher

from dragoman.formats.checks import check_phrase
from dragoman.formats.registry import find_format, open_catalog, open_document
from dragoman.model.failures import FileError
from dragoman.model.items import Item
from dragoman.model.units import Phrase

SOURCE_LOCALE = "en"
# Pages are paired only where this many blocks in a row have the same kind, code and links.
_SHORTEST_RUN = 6


@dataclass(frozen=True)
class Translation:
    """One file in one locale."""

    folder: str
    locale: str
    has_keys: bool
    batch_size: int
    pairs: list[tuple[Phrase, str]]


def read_translations(root):
    """From files named `<locale>.<extension>` beside an `en` file. A .po is its own source."""
    for path in sorted(root.rglob("*.*")):
        file_format = find_format(path.name)
        source = path if path.suffix == ".po" else path.with_stem(SOURCE_LOCALE)
        if not file_format or path.stem == SOURCE_LOCALE or not source.is_file():
            continue
        item = Item(source.name, path.name, path.stem)
        read = _catalog_pairs if file_format.has_keys else _page_pairs
        try:
            pairs = list(read(item, source.read_bytes(), path.read_bytes()))
        except FileError as error:
            print(f"Left out, in {path.parent}: {error}")
            continue
        # What breaks a placeholder or a tag never reaches the checks of meaning.
        pairs = [pair for pair in pairs if not check_phrase(*pair)]
        folder = str(path.parent.relative_to(root))
        yield Translation(folder, path.stem, file_format.has_keys, file_format.batch_size, pairs)


def _catalog_pairs(item, source, target):
    catalog = open_catalog(item, source, target)
    for unit in catalog.units:
        if len(unit.phrases) == 1 and unit.key in catalog.values:
            yield unit.phrases[0], catalog.values[unit.key]


def _page_pairs(item, source, target):
    ours = open_document(item, item.source, source).blocks
    theirs = open_document(item, item.target, target).blocks
    shapes = ([(block.kind, block.landmarks) for block in blocks] for blocks in (ours, theirs))
    for start, other, size in SequenceMatcher(None, *shapes, autojunk=False).get_matching_blocks():
        for offset in range(size if size >= _SHORTEST_RUN else 0):
            unit, translated = ours[start + offset].unit, theirs[other + offset].unit
            if unit and translated and unit.phrases and translated.phrases:
                yield unit.phrases[0], translated.phrases[0].text
