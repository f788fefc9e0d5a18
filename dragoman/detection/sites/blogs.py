"""Rules for generators of blogs and other plain sites."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from dragoman.config.generators import pelican_site, zola_site
from dragoman.config.site_files import join, setting
from dragoman.detection import setups
from dragoman.detection.codes import (
    CATALOG_FOLDERS,
    as_code,
    is_code,
    is_surely_language,
    is_widespread,
)
from dragoman.detection.files import RepositoryFiles
from dragoman.detection.layout import Layout, in_use, matching
from dragoman.detection.pages import INSIDE, NAMED, SUFFIX, page_pattern, page_sources
from dragoman.detection.sites.options import listed_locales, site_layout
from dragoman.model.locales import same_locale

_PELICAN_LANGUAGE = re.compile(r"(?im)^lang: *([\w-]+)")
_JEKYLL_MACHINERY = ("_data", "_drafts", "_includes", "_layouts", "_plugins", "_sass", "_site")


def _lies_above_languages(files: RepositoryFiles, site: str, language: str) -> bool:
    """Beside `en/index.md`, an `index.md` only leads to the languages."""
    folder = join(site, language)
    return any(files.has(join(site, page[len(folder) + 1 :])) for page in files.pages(folder))


def hexo(files: RepositoryFiles) -> Iterator[Layout]:
    for site, path in files.find(r"_config\.ya?ml"):
        if _is_hexo(files, site):
            config = files.text(path)
            folder = join(site, setting(config, "source_dir") or "source")
            declared = as_code(setting(config, "language"))
            sources, language = page_sources(files, folder, declared, [INSIDE])
            yield site_layout("Hexo", site, sources, language, listed_locales(config))


def _is_hexo(files: RepositoryFiles, site: str) -> bool:
    """Its configuration has the name of Jekyll's."""
    return '"hexo"' in files.text(join(site, "package.json"))


def jekyll(files: RepositoryFiles) -> Iterator[Layout]:
    for site, path in files.find(r"_config\.ya?ml"):
        config = files.text(path)
        if _is_hexo(files, site):
            continue
        language = as_code(setting(config, "default_lang|lang"))
        inner = {
            posixpath.relpath(page, site or ".").rpartition("/")[0] for page in files.pages(site)
        }
        # As in `lang/de/index.md`.
        shelves = (each.split("/") for each in sorted(inner) if "/" in each)
        shelf = next(
            (a for a, b, *_ in shelves if re.fullmatch(CATALOG_FOLDERS, a) and is_code(b)), ""
        )
        place = join(site, shelf, "{locale}")
        templates = [f"{place}/{{basename}}.{{ext}}", join(site, "{name}.{locale}.{ext}")]
        sources = in_use(files, page_pattern(files, site, depth=""), templates)
        if _lies_above_languages(files, site, language or "en"):
            sources = {}
        names = {folder.split("/")[0] for folder in inner} - {"", shelf, *_JEKYLL_MACHINERY}
        for name in sorted(names):
            if name.startswith("_"):
                # Jekyll looks for a collection only at the top of the site.
                sources |= page_sources(files, join(site, name), language, [INSIDE, NAMED])[0]
            elif name == (language or "en"):
                sources[page_pattern(files, join(site, name))] = join(site, "{locale}/{relpath}")
            elif not (is_code(name) and is_widespread(name)):
                template = join(place, name, "{relpath}")
                sources[page_pattern(files, join(site, name))] = template
        setup = partial(setups.jekyll, path, language or "en", listed_locales(config))
        # A site that has translations without the plugin shows them in a way of its own.
        has_own_way = "polyglot" not in config and any(
            is_surely_language(name) and name != (language or "en")
            for folder in inner
            for name in folder.split("/")
        )
        layout = site_layout("Jekyll", site, sources, language, listed_locales(config))
        advice = _permalink_advice(files, sources)
        yield layout if has_own_way else replace(layout, setup=setup, advice=advice)


def _permalink_advice(files: RepositoryFiles, patterns: Iterable[str]) -> str:
    """jekyll-polyglot takes the locale's folder out of a post's address, but of no other page's."""
    pages = (page for each in patterns if "_posts/" not in each for page in matching(files, each))
    texts = ((page, files.text(page)) for page in pages)
    lacking = (p for p, text in texts if text.startswith("---") and "\npermalink:" not in text)
    if (page := next(lacking, None)) is None:
        return ""
    return f"Give {page} and pages like it a `permalink`, by which polyglot finds a translation."


def zola(files: RepositoryFiles) -> Iterator[Layout]:
    for site, path in files.find(r"(zola|config)\.toml"):
        config = files.text(path)
        if (found := zola_site(site, config)) and files.pages(found.content):
            declared = as_code(setting(config, "default_language")) or "en"
            sources, language = page_sources(files, found.content, declared, [SUFFIX])
            listed = re.findall(r"(?m)^\[languages\.([\w-]+)\]", config)
            yield site_layout(
                "Zola", site, sources, language, listed, setup=partial(setups.zola, path, listed)
            )


def pelican(files: RepositoryFiles) -> Iterator[Layout]:
    """It goes by a page's `Lang` and `Slug`, so each site names the files in a way of its own."""
    for site, path in files.find(r"pelicanconf\.py"):
        config = files.text(path)
        folder = pelican_site(site, config).content
        language = as_code(setting(config, "DEFAULT_LANG")) or "en"
        heads = {page: re.split(r"\n\r?\n", files.text(page))[0] for page in files.pages(folder)}
        codes = {
            page: found[1] for page in heads if (found := _PELICAN_LANGUAGE.search(heads[page]))
        }
        others = {page: code for page, code in codes.items() if not same_locale(code, language)}
        joints = Counter(
            found[1]
            for page, code in others.items()
            if (found := re.search(rf"(?i)([._-]){code}\.\w+$", page))
        )
        if others and not joints:
            sources = page_sources(files, folder, language, [INSIDE])[0]
        else:
            joint = max(joints, key=joints.__getitem__, default=".")
            template = join(folder, f"**/{{name}}{joint}{{locale}}.{{ext}}")
            sources = {page_pattern(files, folder): template}
        own = {page: head for page, head in heads.items() if page not in others}
        advice = _pelican_advice(own)
        listed = sorted(set(others.values()))
        yield site_layout(
            "Pelican", site, sources, language, listed, has_all_locales=True, advice=advice
        )


def _pelican_advice(heads: dict[str, str]) -> str:
    """A translation has the settings of its source, and no others."""
    for page, head in heads.items():
        if lacking := [key for key in ("Lang", "Slug") if not re.search(f"(?im)^{key}:", head)]:
            keys = " and ".join(f"a `{key}`" for key in lacking)
            return f"Give {page} and pages like it {keys}, by which Pelican finds a translation."
    return ""
