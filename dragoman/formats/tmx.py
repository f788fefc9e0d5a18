"""TMX 1.4, in which translation tools exchange their memories."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.metadata import version
from typing import NamedTuple
from xml.sax.saxutils import escape, quoteattr

from babel.core import get_global

from dragoman.formats.tags import TAG
from dragoman.formats.xml_file import Element, Text, XmlFile
from dragoman.model.failures import FailureKind
from dragoman.model.locales import hyphenated, language_of, locale_key
from dragoman.model.memory import MemoryPair

# How tools sign a machine's translation.
_MACHINE = "MT!"
_MACHINE_ID = re.compile(r"(?i)MT!?|AT!")
_CONTEXT, _ORIGIN, _EXAMPLE = "x-dragoman-context", "x-dragoman-origin", "x-dragoman-example"


class _Segment(NamedTuple):
    text: str
    is_human: bool


class _TranslationUnit(NamedTuple):
    # By locale key. A unit may have several wordings in one language.
    segments: Mapping[str, list[_Segment]]
    properties: Mapping[str, str]


@dataclass(frozen=True)
class TmxFile:
    path: str
    units: list[_TranslationUnit]

    @property
    def locales(self) -> list[str]:
        return sorted({hyphenated(code) for unit in self.units for code in unit.segments})

    def pairs(self, source_locale: str, locale: str) -> list[MemoryPair]:
        """Tools write `de-DE` for `de`, so a code also stands for its language's usual region."""
        is_other_language = language_of(source_locale) != language_of(locale)
        found = []
        for source, target, properties in self._wordings(source_locale, locale):
            pair = MemoryPair(
                source.text,
                target.text,
                target.is_human,
                self.path,
                properties.get(_CONTEXT, ""),
                is_exact=_EXAMPLE not in properties,
            )
            if pair.is_storable and not (is_other_language and pair.source == pair.target):
                found.append(pair)
        return list(dict.fromkeys(found))

    def _wordings(
        self, source_locale: str, locale: str
    ) -> Iterator[tuple[_Segment, _Segment, Mapping[str, str]]]:
        """Each with the other language's first, since all with all could be very many."""
        for segments, properties in self.units:
            if codes := _codes(frozenset(segments), source_locale, locale):
                sources, targets = segments[codes[0]], segments[codes[1]]
                yield from ((sources[0], target, properties) for target in targets)
                yield from ((source, targets[0], properties) for source in sources[1:])


@lru_cache(maxsize=1)
def read_tmx(path: str, data: bytes) -> TmxFile:
    """Kept for a moment, since each locale reads the same file. `FileError` if it is no TMX."""
    file = XmlFile(FailureKind.SOURCE_READ, path, data)
    body = file.root.find("body") if file.root.name == "tmx" else None
    if body is None:
        raise file.error(file.root.start, "not a TMX file: it has no <tmx> with a <body>")
    return TmxFile(path, [_unit(file, each) for each in body.elements("tu")])


def write_tmx(source_locale: str, pairs: Mapping[str, Iterable[MemoryPair]]) -> bytes:
    """`pairs` are by locale."""
    language = quoteattr(hyphenated(source_locale))
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<tmx version="1.4">',
        f'  <header creationtool="Dragoman" creationtoolversion="{version("dragoman")}" '
        f'segtype="paragraph" o-tmf="Dragoman" adminlang="en" srclang={language} '
        'datatype="plaintext"/>',
        "  <body>",
    ]
    for locale, each in pairs.items():
        unique = {(p.source, p.target, p.context, p.is_human): p for p in each}
        for pair in unique.values():
            lines += _unit_lines(pair, language, quoteattr(hyphenated(locale)))
    return "\n".join([*lines, "  </body>", "</tmx>", ""]).encode()


def _unit(file: XmlFile, unit: Element) -> _TranslationUnit:
    segments: dict[str, list[_Segment]] = {}
    for variant in unit.elements("tuv"):
        # Before TMX 1.3 the attribute had no prefix.
        code = variant.attributes.get("xml:lang") or variant.attributes.get("lang")
        segment = variant.find("seg")
        if not code or segment is None:
            raise file.error(variant.start, "a <tuv> needs xml:lang and a <seg>")
        signed = unit.attributes | variant.attributes
        author = signed.get("changeid") or signed.get("creationid") or ""
        text = "".join(_inline(segment, {})).strip()
        is_human = not _MACHINE_ID.fullmatch(author)
        segments.setdefault(locale_key(code.strip()), []).append(_Segment(text, is_human))
    properties = {each.attributes.get("type", ""): each.text for each in unit.elements("prop")}
    return _TranslationUnit(segments, properties)


def _inline(parent: Element, opened: dict[str, str]) -> Iterator[str]:
    """Inline codes give the markup that they hold, and empty ones a numbered tag."""
    for child in parent.children:
        if isinstance(child, Text):
            yield child.value
        elif isinstance(child, Element) and child.children:
            yield from _inline(child, opened)
        elif isinstance(child, Element):
            own = child.attributes.get("i", "1")
            number = child.attributes.get("x") or opened.get(own, own)
            if child.name == "bpt":
                opened[own] = number
            yield {"bpt": f"<g{number}>", "ept": f"</g{number}>"}.get(child.name, f"<g{number}/>")


def _unit_lines(pair: MemoryPair, source_language: str, language: str) -> Iterator[str]:
    yield "    <tu>" if pair.is_human else f'    <tu creationid="{_MACHINE}">'
    example = "" if pair.is_exact else "true"
    for name, value in {_ORIGIN: pair.origin, _CONTEXT: pair.context, _EXAMPLE: example}.items():
        if value and value.isprintable():
            yield f'      <prop type="{name}">{escape(value)}</prop>'
    for code, text in ((source_language, pair.source), (language, pair.target)):
        yield f"      <tuv xml:lang={code}><seg>{_segment(text)}</seg></tuv>"
    yield "    </tu>"


def _segment(text: str) -> str:
    pieces, position = [], 0
    for tag in TAG.finditer(text):
        number = tag["number"]
        name = "ph" if tag["empty"] else "ept" if tag["closes"] else "bpt"
        attributes = ("" if name == "ph" else f' i="{number}"') + (
            "" if name == "ept" else f' x="{number}"'
        )
        pieces += [_escaped(text[position : tag.start()]), f"<{name}{attributes}>"]
        pieces += [escape(tag[0]), f"</{name}>"]
        position = tag.end()
    return "".join([*pieces, _escaped(text[position:])])


def _escaped(text: str) -> str:
    return escape(text, {"\r": "&#13;"})


@lru_cache(maxsize=256)
def _codes(codes: frozenset[str], source_locale: str, locale: str) -> tuple[str, str] | None:
    """Which of a unit's languages are the source and the target. Any region may be a source."""
    target = _nearest(codes, locale)
    others = sorted(
        code for code in codes - {target} if language_of(code) == language_of(source_locale)
    )
    source = _nearest(others, source_locale) or next(iter(others), None)
    return (source, target) if source and target else None


def _nearest(codes: Collection[str], locale: str) -> str | None:
    if locale_key(locale) in codes:
        return locale_key(locale)
    return min((code for code in codes if _in_full(code) == _in_full(locale)), default=None)


@cache
def _in_full(code: str) -> tuple[str, ...]:
    """With the script and the region that CLDR finds likeliest: `zh-TW` is zh, Hant, TW."""
    language, *details = hyphenated(code).split("-")
    likely = get_global("likely_subtags")
    full = likely.get("_".join([language, *details])) or likely.get(language) or language
    by_length = {len(part) == 4: part for part in [*full.split("_")[1:], *details]}
    return language, by_length.get(True, ""), by_length.get(False, ""), *details[2:]
