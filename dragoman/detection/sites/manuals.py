"""Rules for generators of books and manuals, most of which build each language on its own."""

import posixpath
import re
from collections.abc import Iterator
from functools import partial

from dragoman.config.generators import documenter_site
from dragoman.config.site_files import join, setting
from dragoman.detection import setups
from dragoman.detection.codes import as_code, underscored
from dragoman.detection.files import RepositoryFiles
from dragoman.detection.layout import Layout
from dragoman.detection.pages import APART, BESIDE, INSIDE, SUFFIX, page_sources
from dragoman.detection.sites.options import listed_locales, site_layout
from dragoman.model.sites import DOCC_CATALOG


def quarto(files: RepositoryFiles) -> Iterator[Layout]:
    for site, path in files.find(r"_quarto\.ya?ml"):
        config = files.text(path)
        declared = as_code(setting(config, "mainlanguage") or setting(config, "lang"))
        # babelquarto reads `page.de.qmd`. Without it, a folder is simply more pages.
        styles = [SUFFIX, INSIDE] if "babelquarto" in config else [INSIDE, SUFFIX]
        sources, language = page_sources(files, site, declared, styles)
        yield site_layout("Quarto", site, sources, language, listed_locales(config))


def mdbook(files: RepositoryFiles) -> Iterator[Layout]:
    for book, path in files.find(r"book\.toml"):
        config = files.text(path)
        declared = as_code(setting(config, "language"))
        if "preprocessor.gettext" in config:
            template = join(book, "po/messages.pot")
            sources, lacks = {template: join(book, "po/{locale}.po")}, not files.has(template)
            advice = f"Extract {template} with mdbook-xgettext, and commit it." if lacks else ""
            yield Layout("mdBook", book, sources, declared, advice=advice, lacks_sources=lacks)
            continue
        # At the depth of the sources, `{{#include ../listings/a.rs}}` still finds its file.
        folder = join(book, setting(config, "src") or "src")
        sources, language = page_sources(files, folder, declared, [BESIDE, INSIDE])
        setup = partial(setups.mdbook, book, next(iter(sources.values())))
        yield Layout("mdBook", book, sources, language, setup=setup)


def sphinx(files: RepositoryFiles) -> Iterator[Layout]:
    for folder, path in files.find(r"conf\.py"):
        config = files.text(path)
        if not re.search(r"sphinx|myst|html_theme|(?m:^project\s*=)", config):
            continue
        declared = as_code(setting(config, "language"))
        catalogs = join(folder, setting(config, "locale_dirs") or "locales")
        if files.pages(folder) and "myst" in config and not files.below(catalogs):
            sources, language = page_sources(files, folder, declared, [BESIDE, APART, INSIDE])
            advice = f"Build each language from its folder, with `sphinx-build -c {folder or '.'}`."
            yield Layout("Sphinx", folder, sources, language, advice=advice)
            continue
        near = files.below(folder) + files.below(catalogs)
        found = [each for each in near if each.endswith(".pot")]
        templates = posixpath.dirname(min(found, key=lambda p: p.count("/"))) if found else ""
        pots = templates or join(catalogs, "pot")
        sources = {join(pots, "**/*.pot"): join(catalogs, "{locale}/LC_MESSAGES/{relpath}")}
        advice = (
            "" if found else f"Run `sphinx-build -b gettext {folder or '.'} {pots}`, and commit."
        )
        yield Layout(
            "Sphinx",
            folder,
            sources,
            declared,
            spell=underscored,
            advice=advice,
            lacks_sources=not found,
        )


def documenter(files: RepositoryFiles) -> Iterator[Layout]:
    for site, path in files.find(r"make\.jl"):
        if (found := documenter_site(site, files.text(path))) and files.pages(found.content):
            # In one build, each heading and docstring would be there twice, which fails it.
            sources, language = page_sources(files, found.content, None, [BESIDE])
            advice = f"{_overlay_advice(found.content)} Name that as the `source` of `makedocs`."
            yield Layout("Documenter", site, sources, language, advice=advice)


def docc(files: RepositoryFiles) -> Iterator[Layout]:
    paths = (page.partition(DOCC_CATALOG) for page in files.pages(""))
    catalogs = {name + mark.rstrip("/") for name, mark, _ in paths if mark}
    for catalog in sorted(each for each in catalogs if not each.startswith("translations/")):
        # A package's target can have only one catalog.
        sources, language = page_sources(files, catalog, None, [APART])
        yield Layout("DocC", catalog, sources, language, advice=_overlay_advice(catalog))


def _overlay_advice(folder: str) -> str:
    return f"Build each language from a copy of {folder}, with its translations copied over it."
