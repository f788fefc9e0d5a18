"""Rules for sites that are built as an app, with files for their menus among the pages."""

import re
from collections.abc import Iterator
from functools import partial

from dragoman.config.generators import (
    MARKDOC_FOLDERS,
    NEXT_FOLDERS,
    NUXT_CONFIGS,
    markdoc_site,
    nuxt_site,
    rspress_folder,
)
from dragoman.config.site_files import join, setting
from dragoman.detection import setups
from dragoman.detection.codes import as_code
from dragoman.detection.files import RepositoryFiles
from dragoman.detection.layout import Layout, fixed_folder
from dragoman.detection.pages import INSIDE, SUFFIX, page_sources
from dragoman.detection.sites.options import SCRIPT, listed_locales, site_layout

_I18N_SCRIPT = re.compile(rf"(^|/)i18n{SCRIPT}$")
_META = re.compile(r"/_meta(\.[\w-]+)?\.json$")


def nextra(files: RepositoryFiles) -> Iterator[Layout]:
    for site, path in files.find(rf"next\.config{SCRIPT}"):
        config = files.text(path)
        folders = (join(site, name) for name in NEXT_FOLDERS)
        if "nextra" not in config or not (folder := next(filter(files.pages, folders), "")):
            continue
        declared = as_code(setting(config, "defaultLocale"))
        # Up to version 2, the locale is in the names of files, and navigation is JSON.
        metas = [each for each in files.below(folder) if _META.search(each)]
        sources, language = page_sources(files, folder, declared, [SUFFIX if metas else INSIDE])
        own = language or "en"
        name = f"_meta.{own}.json"
        if any(each.endswith(name) for each in metas):
            sources[join(folder, "**", name)] = join(folder, "**/_meta.{locale}.json")
        elif metas:
            sources[join(folder, "**/_meta.json")] = join(folder, "**/_meta.{locale}.json")
        code = "" if metas else "Each `_meta.js` is code: copy it into a locale, and translate it."
        advice = code and f"{_move_advice(files, join(folder, own))} {code}".strip()
        setup = partial(setups.i18n_option, path, own, listed_locales(config))
        yield site_layout(
            "Nextra", site, sources, language, listed_locales(config), advice=advice, setup=setup
        )


def fumadocs(files: RepositoryFiles) -> Iterator[Layout]:
    for site, path in files.find(rf"source\.config{SCRIPT}"):
        folders = (join(site, name) for name in NEXT_FOLDERS)
        if "fumadocs" in files.text(path) and (folder := next(filter(files.pages, folders), "")):
            config = files.text(*filter(_I18N_SCRIPT.search, files.below(site)))
            declared = as_code(setting(config, "defaultLanguage"))
            advice, style = "", SUFFIX
            if setting(config, "parser") == "dir":
                folder = join(site, setting(files.text(path), "dir") or "content/docs")
                advice, style = _move_advice(files, join(folder, declared or "en")), INSIDE
            sources, language = page_sources(files, folder, declared, [style])
            sources |= _menus(sources, "meta.json")
            yield site_layout(
                "Fumadocs", site, sources, language, listed_locales(config), advice=advice
            )


def markdoc(files: RepositoryFiles) -> Iterator[Layout]:
    for site, path in files.find(rf"next\.config{SCRIPT}"):
        config = files.text(path)
        for found in (markdoc_site(name, site, config) for name in MARKDOC_FOLDERS):
            if found and files.pages(found.content):
                declared = as_code(setting(config, "defaultLocale"))
                sources, language = page_sources(files, found.content, declared, [INSIDE])
                yield site_layout("Markdoc", site, sources, language, [])


def nuxt(files: RepositoryFiles) -> Iterator[Layout]:
    for site in dict(files.find("|".join(map(re.escape, NUXT_CONFIGS)))):
        config = files.text(*(join(site, name) for name in NUXT_CONFIGS))
        if (found := nuxt_site(site, config)) and files.pages(found.content):
            declared = as_code(setting(config, "defaultLocale"))
            sources, language = page_sources(files, found.content, declared, [INSIDE])
            sources |= _menus(sources, ".navigation.yml", "_dir.yml")
            yield site_layout("Nuxt Content", site, sources, language, [])


def rspress(files: RepositoryFiles) -> Iterator[Layout]:
    for site, path in files.find(rf"rspress\.config{SCRIPT}"):
        config = files.text(path)
        folder = rspress_folder(site, config)
        declared = as_code(setting(re.sub(r"(?s)\blocales\s*:\s*\[.*?\]", "", config), "lang"))
        sources, language = page_sources(files, folder, declared, [INSIDE])
        sources |= _menus(sources, "_meta.json", "_nav.json")
        listed = re.findall(r"""\blang\s*:\s*['"]([\w-]+)""", config.partition("locales")[2])
        advice = _move_advice(files, join(folder, language or "en"))
        setup = partial(setups.rspress, path, language or "en", listed)
        yield site_layout("Rspress", site, sources, language, listed, advice=advice, setup=setup)


def _menus(sources: dict[str, str], *names: str) -> dict[str, str]:
    """For files of these names that lie among the pages, and go where those do."""
    pages, template = next(iter(sources.items()))
    return {join(fixed_folder(pages), "**", name): template for name in names}


def _move_advice(files: RepositoryFiles, folder: str) -> str:
    advice = f"For several languages, the pages must lie in {folder}: move them, and start again."
    return "" if files.below(folder) else advice
