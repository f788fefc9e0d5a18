"""Reads people's translations as the phrases and replies that a check would see."""

import re
from dataclasses import dataclass, replace

from dragoman.formats.checks import check_phrase
from dragoman.formats.registry import find_format, open_catalog, open_document
from dragoman.model.failures import FileError
from dragoman.model.items import Item
from dragoman.model.locales import language_of
from dragoman.model.units import Phrase

SOURCE_LOCALE = "en"
# The suffix of a file that holds a page's source as it was when the translation was begun.
SEEN = ".seen"


@dataclass(frozen=True)
class Translation:
    """One file in one locale."""

    folder: str
    locale: str
    has_keys: bool
    batch_size: int
    pairs: list[tuple[Phrase, str]]
    source_locale: str = SOURCE_LOCALE


def read_translations(root):
    """From files named `<locale>.<extension>` beside an `en` file. A .po is its own source."""
    for path in sorted(root.rglob("*.*")):
        # Android's files are known by their folder.
        prefix = "values/" if path.suffix == ".xml" else ""
        file_format = find_format(prefix + path.name)
        source = path if path.suffix == ".po" else path.with_stem(SOURCE_LOCALE)
        if not file_format or path.stem == SOURCE_LOCALE or not source.is_file():
            continue
        item = Item(prefix + source.name, prefix + path.name, path.stem)
        texts = source.read_bytes(), path.read_bytes()
        seen = path.with_suffix(SEEN) if path.with_suffix(SEEN).is_file() else source
        try:
            if file_format.has_keys:
                pairs = list(_catalog_pairs(item, *texts))
            else:
                pairs = list(_page_pairs(item, *texts, seen.read_bytes()))
        except FileError as error:
            print(f"Left out, in {path.parent}: {error}")
            continue
        # What breaks a placeholder or a tag never reaches the checks of meaning.
        pairs = [pair for pair in pairs if not check_phrase(*pair)]
        folder = str(path.parent.relative_to(root))
        yield Translation(folder, path.stem, file_format.has_keys, file_format.batch_size, pairs)


def from_another_source(translations, source_locale):
    """As if people's translations into that locale were the source, and English a translation."""
    sources = {each.folder: each for each in translations if each.locale == source_locale}
    for each in translations:
        if each.folder not in sources or language_of(each.locale) == SOURCE_LOCALE:
            continue
        texts = dict(sources[each.folder].pairs)
        is_source = each.locale == source_locale
        pairs = [
            (replace(phrase, text=texts[phrase]), phrase.text if is_source else text)
            for phrase, text in each.pairs
            if phrase in texts and phrase.text not in (text, texts[phrase])
        ]
        locale = SOURCE_LOCALE if is_source else each.locale
        yield replace(each, locale=locale, pairs=pairs, source_locale=source_locale)


def _catalog_pairs(item, source, target):
    catalog = open_catalog(item, source, target)
    for unit in catalog.units:
        if len(unit.phrases) == 1 and unit.key in catalog.values:
            yield unit.phrases[0], catalog.values[unit.key]


def _page_pairs(item, source, target, seen):
    """Only blocks that are surely each other's, and whose source the translator saw."""
    ours = _sections(open_document(item, item.source, source).blocks)
    theirs = _sections(open_document(item, item.target, target).blocks)
    if len(ours) != len(theirs):
        return
    seen = " ".join(seen.decode(errors="replace").split())
    for blocks, others in zip(ours, theirs, strict=True):
        if _shape(blocks) != _shape(others):
            continue
        for block, other in zip(blocks, others, strict=True):
            unit, translated = block.unit, other.unit
            is_prose = unit and translated and unit.phrases and translated.phrases
            if is_prose and " ".join(block.content.split()) in seen:
                yield unit.phrases[0], translated.phrases[0].text


def _sections(blocks):
    sections = [[]]
    for block in blocks:
        if re.fullmatch(r"h\d", block.kind):
            sections.append([])
        # Translations have settings of their own.
        if block.unit or "front-matter" not in block.kind:
            sections[-1].append(block)
    return sections


def _shape(blocks):
    """Not their links, since a translation's lead to other places."""
    return [block.kind for block in blocks]
