"""Rules for generators that serve each locale from a folder among the pages."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from dragoman.config.site_files import join, setting
from dragoman.detection import setups
from dragoman.detection.codes import as_code, is_code, lowercase
from dragoman.detection.files import RepositoryFiles
from dragoman.detection.layout import Layout
from dragoman.detection.pages import INSIDE, page_sources
from dragoman.detection.sites.options import SCRIPT, labelled_locales, root_language, site_layout
from dragoman.model.locales import language_of

_LOCALES_FILE = re.compile(rf"/locales(/index)?{SCRIPT}$")


def vitepress(files: RepositoryFiles) -> Iterator[Layout]:
    for site, path in files.find(rf"\.vitepress/config(/index)?{SCRIPT}"):
        config = files.text(path)
        folder = join(site, setting(config, "srcDir") or "")
        sources, language = page_sources(files, folder, root_language(config), [INSIDE])
        # They may be imported from a file of their own.
        apart = filter(_LOCALES_FILE.search, files.below(join(site, ".vitepress")))
        locales = labelled_locales(config) or labelled_locales(files.text(*apart))
        setup = partial(setups.vitepress, path, language or "en", locales, files, folder)
        yield site_layout("VitePress", site, sources, language, locales, setup=setup)


def vuepress(files: RepositoryFiles) -> Iterator[Layout]:
    for site, path in files.find(rf"\.vuepress/config{SCRIPT}"):
        config = files.text(path)
        root = re.search(r"""["']/["']\s*:\s*\{([^}]*)""", config)
        declared = as_code(setting(root[1] if root else config, "lang"))
        sources, language = page_sources(files, site, declared and language_of(declared), [INSIDE])
        listed = list(dict.fromkeys(re.findall(r"""["']/([\w-]+)/["']\s*:\s*\{""", config)))
        setup = partial(setups.vuepress, path, language or "en", listed)
        yield site_layout(
            "VuePress", site, sources, language, list(filter(is_code, listed)), setup=setup
        )


def starlight(files: RepositoryFiles) -> Iterator[Layout]:
    for site, path in files.find(rf"astro\.config{SCRIPT}"):
        config = files.text(path)
        if "starlight" in config:
            declared = as_code(setting(config, "defaultLocale")) or root_language(config)
            folder = join(site, "src/content/docs")
            sources, language = page_sources(files, folder, declared, [INSIDE])
            locales = labelled_locales(config)
            setup = partial(setups.starlight, path, language or "en", locales, config)
            layout = site_layout(
                "Starlight", site, sources, language, locales, lowercase, setup=setup
            )
            # Nothing can be said of a list that is imported.
            is_imported = not locales and re.search(r"\bimport\b[^;\n]*\blocales\b", config)
            yield replace(layout, setup=None) if is_imported else layout


def mintlify(files: RepositoryFiles) -> Iterator[Layout]:
    for site, path in files.find(r"docs\.json"):
        config = files.text(path)
        if not (re.search(r'"navigation"\s*:\s*\{', config) and '"theme"' in config):
            continue
        navigation = config.partition('"navigation"')[2]
        listed = re.findall(r'"language"\s*:\s*"([\w-]+)"', navigation)
        default = re.search(r'"language"\s*:\s*"([\w-]+)",\s*"default"\s*:\s*true', config)
        declared = as_code(default[1] if default else next(iter(listed), None))
        sources, language = page_sources(files, site, declared, [INSIDE])
        advice = ""
        if "$ref" in navigation:
            advice = f"The navigation in {path} is left out, since a `$ref` is not followed."
        elif files.is_navigation(path):
            sources[path] = path
        setup = partial(setups.mintlify, path, language or "en", listed)
        yield site_layout("Mintlify", site, sources, language, listed, advice=advice, setup=setup)


def retype(files: RepositoryFiles) -> Iterator[Layout]:
    for site, path in files.find(r"retype\.(ya?ml|json)"):
        config = files.text(path)
        folder = join(site, setting(config, "input") or "")
        sources, language = page_sources(
            files, folder, as_code(setting(config, "locale")), [INSIDE]
        )
        yield site_layout("Retype", site, sources, language, [])
