"""Rules for what a path alone does not show: Xcode's catalogs, and the texts of store listings."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator

from dragoman.config.site_files import join, setting
from dragoman.detection.codes import as_code, is_code, likely_source
from dragoman.detection.files import RepositoryFiles
from dragoman.detection.layout import Layout
from dragoman.formats.registry import locale_spelling
from dragoman.formats.stores import APP_STORE_LIMITS

_LOCALIZATION = re.compile(
    r'"([\w-]+)"\s*:\s*\{\s*"(?:stringUnit|stringSet|substitutions|variations)"'
)
# Cases of a variation that look like locales.
_CASES = ("one", "two", "few", "mac")
_LISTINGS = {
    "Google Play": (
        r"(metadata/android|play/listings)/([^/]+)/((?:title|(?:short|full)[_-]description)\.txt)"
    ),
    # The addresses are copied, since the App Store wants them in every language.
    "App Store": (
        rf"(fastlane/metadata)/([^/]+)/((?:{'|'.join(APP_STORE_LIMITS)}|[a-z]+_url)\.txt)"
    ),
}


def string_catalogs(files: RepositoryFiles) -> Iterator[Layout]:
    for folder, path in files.find(r"[^/]+\.xcstrings"):
        text = files.text(path)
        language = re.search(r'"sourceLanguage"\s*:\s*"([\w-]+)"', text)
        codes = sorted(set(_LOCALIZATION.findall(text)).difference(_CASES))
        source = as_code(language[1]) if language else None
        yield Layout("Xcode", folder, {path: path}, source, codes)


def lproj_folders(files: RepositoryFiles) -> Iterator[Layout]:
    found: defaultdict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for folder, path in files.find(r"[^/]+\.lproj/[^/]+\.strings(?:dict)?"):
        name = posixpath.basename(posixpath.dirname(path)).removesuffix(".lproj")
        found[folder][name].append(path)
    projects = [path for _, path in files.find(r"project\.pbxproj")] if found else []
    declared = as_code(setting(files.text(*projects[:1]), "developmentRegion"))
    for folder, paths in found.items():
        language = likely_source(filter(is_code, paths), declared)
        # A file in the source language's own folder wins over one of the same name in Base.
        sources = {
            posixpath.basename(path): path
            for name in ("Base", "English", language or "")
            for path in filter(files.has_messages, paths.get(name, ()))
        }
        templates = {path: join(folder, f"{{locale}}.lproj/{n}") for n, path in sources.items()}
        yield Layout("Xcode", folder, templates, language or declared)


def store_listings(files: RepositoryFiles) -> Iterator[Layout]:
    """Release notes by version are left out, since all but the latest are of no more use."""
    for store, ending in _LISTINGS.items():
        found: defaultdict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for folder, path in files.find(ending):
            parts = re.search(f"{ending}$", path)
            if parts and is_code(parts[2]) and files.text(path).strip():
                found[join(folder, parts[1])][parts[2]].append(parts[3])
        for folder, names in found.items():
            code = likely_source(names, None) or max(sorted(names), key=lambda c: len(names[c]))
            sources = {f"{folder}/{code}/{n}": f"{folder}/{{locale}}/{n}" for n in names[code]}
            yield Layout(store, folder, sources, locale_spelling(next(iter(sources))).read(code))
