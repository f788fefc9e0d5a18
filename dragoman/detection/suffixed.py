"""Catalogs whose translations lie beside them, with a locale at the end of the name."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from dragoman.detection.codes import is_code, is_surely_language, likely_source, underscored
from dragoman.detection.files import RepositoryFiles
from dragoman.detection.layout import Layout
from dragoman.model.locales import hyphenated

_LAST_CODE = re.compile(r"(?<=[._-])[a-z]{2,3}(?:[-_@]\w+)?(?=\.\w+$)")


class _Platform(NamedTuple):
    name: str
    extension: str
    # What may stand before the locale, the usual one first.
    separators: str
    # The names of files that are catalogs even where they have no translation yet.
    usual_name: str
    spell: Callable[[str], str] = hyphenated


_PLATFORMS = (
    _Platform("Java", "properties", "_", r"(?i)\w*(?:messages|bundle|strings|labels)"),
    _Platform(".NET", "resx", ".", ".+"),
    _Platform("XLIFF", "xlf|xliff", "._-", "messages"),
)
_QT = _Platform("Qt", "ts", "_-.", ".+", underscored)


def suffixed(files: RepositoryFiles) -> Iterator[Layout]:
    for platform in _PLATFORMS:
        yield from _layouts(files, platform, _paths(files, platform))


def qt(files: RepositoryFiles) -> Iterator[Layout]:
    paths = _paths(files, _QT)
    # One file tells for its folder, since a TypeScript project has thousands.
    samples = {posixpath.dirname(path): path for path in paths}
    folders = {name for name, path in samples.items() if files.text(path).startswith("<")}
    paths = [path for path in paths if posixpath.dirname(path) in folders]
    yield from _layouts(files, _QT, paths)
    for (base, template), codes in _families(paths, _QT).items():
        if not files.has(base) and not likely_source(codes, None):
            source = template.replace("{locale}", "en")
            yield Layout(
                _QT.name,
                posixpath.dirname(base),
                {source: template},
                spell=_QT.spell,
                advice=f"Make the source with lupdate: lupdate . -ts {source}",
                lacks_sources=True,
            )


def _paths(files: RepositoryFiles, platform: _Platform) -> list[str]:
    return [path for _, path in files.find(rf"[^/]+\.(?:{platform.extension})")]


def _layouts(files: RepositoryFiles, platform: _Platform, paths: list[str]) -> Iterator[Layout]:
    """The source is the file without a locale, or else the English one."""
    folders: defaultdict[str, dict[str, str]] = defaultdict(dict)
    taken = set()
    for (base, template), codes in _families(paths, platform).items():
        english = codes.get(likely_source(codes, None) or "", "")
        above = "" if files.has(base) else _extracted_above(files, base, codes.values())
        candidates = filter(files.has, (base, above, english))
        source = next(filter(files.has_messages, candidates), None)
        # Families without translations come last.
        if source and (codes or source not in taken):
            folders[posixpath.dirname(base)][source] = template
            taken.add(source)
    for folder, sources in folders.items():
        yield Layout(platform.name, folder, sources, spell=platform.spell)


def _extracted_above(files: RepositoryFiles, base: str, translations: Collection[str]) -> str:
    """Angular extracts its messages into an outer folder. An English file is then a stale copy."""
    name = posixpath.basename(base)
    if (folder := files.nearest(base, name)) is None or not translations:
        return ""
    path = posixpath.join(folder, name)
    keys = files.message_keys(max(translations, key=lambda each: len(files.text(each))))
    return path if 2 * len(keys & files.message_keys(path)) > len(keys) else ""


def _families(paths: list[str], platform: _Platform) -> dict[tuple[str, str], dict[str, str]]:
    """By their path without a locale and by their template, the files in each locale."""
    families: defaultdict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    alone = []
    for path in paths:
        stem, extension = posixpath.splitext(path)
        name = stem.rfind("/") + 1
        places = [at for at in range(name, len(stem)) if stem[at] in platform.separators]
        if is_code(stem[name:]):
            continue
        if at := next((at for at in places if is_code(stem[at + 1 :])), None):
            template = f"{stem[: at + 1]}{{locale}}{extension}"
            families[stem[:at] + extension, template][stem[at + 1 :]] = path
        elif re.fullmatch(platform.usual_name, stem[name:]):
            alone.append((path, f"{stem}{platform.separators[0]}{{locale}}{extension}"))
    found = {key: codes for key, codes in families.items() if any(map(is_surely_language, codes))}
    # Beside `app_de.ts`, `app_grc.ts` is a translation too, in a language that CLDR lacks.
    taken = {base for base, _ in found} | {template for _, template in found}
    return found | {
        key: {} for key in alone if not taken & {key[0], _LAST_CODE.sub("{locale}", key[0])}
    }
