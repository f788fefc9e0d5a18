"""One rule for each documentation generator."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from dragoman.config.generators import (
    NEXT_FOLDERS,
    NUXT_CONFIGS,
    nuxt_site,
    rspress_folder,
    zola_site,
)
from dragoman.config.site_files import join, setting
from dragoman.detection import setups
from dragoman.detection.codes import (
    CATALOG_FOLDERS,
    as_code,
    is_code,
    is_surely_language,
    is_widespread,
    lowercase,
    underscored,
)
from dragoman.detection.files import RepositoryFiles
from dragoman.detection.layout import Layout, fixed_folder, in_use, matching
from dragoman.detection.pages import (
    APART,
    BESIDE,
    INSIDE,
    NAMED,
    SUFFIX,
    page_pattern,
    page_sources,
)
from dragoman.model.locales import hyphenated, language_of

_SCRIPT = r"\.[cm]?[jt]s"
_LOCALES_FILE = re.compile(rf"/locales(/index)?{_SCRIPT}$")
_I18N_SCRIPT = re.compile(rf"(^|/)i18n{_SCRIPT}$")
_SIDEBAR = re.compile(r"(^|/)(_category_|sidebars)\.\w+$")
# Its name, and then its options, in which braces may nest twice.
_CONTENT_PLUGIN = re.compile(
    r"""content-(docs|blog|pages)["']\)?\s*+,\s*+(?:/\*(?s:.{0,200}?)\*/\s*+)?\(?"""
    r"\{((?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+)"
)
_META = re.compile(r"/_meta(\.[\w-]+)?\.json$")
_JEKYLL_MACHINERY = ("_data", "_drafts", "_includes", "_layouts", "_plugins", "_sass", "_site")

_site = partial(Layout, has_titles_in_front_matter=True)


def docusaurus(files: RepositoryFiles) -> Iterator[Layout]:
    for site, path in files.find(rf"docusaurus\.config{_SCRIPT}"):
        config = files.text(path)
        language = as_code(setting(config, "defaultLocale")) or "en"
        options = re.search(r"(?s)\bdocs\s*:\s*\{(.*?)(\b(blog|theme|pages)\s*:|$)", config)
        docs = setting(options[1], "path") if options else None
        plugin = join(site, "i18n/{locale}/docusaurus-plugin-content")
        folders = {
            docs if docs and files.pages(join(site, docs)) else "docs": "docs/current",
            "versioned_docs": "docs",
            "blog": "blog",
            "src/pages": "pages",
            **dict(_further_instances(config)),
        }
        sources = {
            page_pattern(files, join(site, folder)): f"{plugin}-{place}/{{relpath}}"
            for folder, place in folders.items()
        }
        sources = {pattern: to for pattern, to in sources.items() if matching(files, pattern)}
        labels = join(site, "i18n", language, "**/*.json")
        sources[labels] = join(site, "i18n/{locale}/{relpath}")
        # Docusaurus reads no translated `_category_.json`, only the catalogs that it extracts.
        has_labels = "label" in config or any(map(_SIDEBAR.search, files.below(site)))
        lacks = has_labels and not matching(files, labels)
        advice = (
            f"Run `npx docusaurus write-translations` in {site or 'this folder'} now and whenever "
            "a label changes. It gathers those of _category_.json, the sidebars, navbar and footer."
        )
        yield _site(
            "Docusaurus",
            site,
            sources,
            language,
            _listed(config),
            hyphenated,
            advice=advice if lacks else "",
            lacks_sources=lacks,
            setup=partial(setups.i18n_option, path, language, _listed(config)),
        )


def _further_instances(config: str) -> Iterator[tuple[str, str]]:
    """The folders of content plugins listed on their own, each with its translations' place."""
    for kind, options in _CONTENT_PLUGIN.findall(config):
        name = setting(options, "id") or "default"
        place = kind if name == "default" else f"{kind}-{name}"
        if folder := setting(options, "path"):
            yield folder, f"{place}/current" if kind == "docs" else place
        if kind == "docs" and name != "default":
            yield f"{name}_versioned_docs", place


def vitepress(files: RepositoryFiles) -> Iterator[Layout]:
    for site, path in files.find(rf"\.vitepress/config(/index)?{_SCRIPT}"):
        config = files.text(path)
        folder = join(site, setting(config, "srcDir") or "")
        sources, language = page_sources(files, folder, _root_language(config), [INSIDE])
        # They may be imported from a file of their own.
        apart = filter(_LOCALES_FILE.search, files.below(join(site, ".vitepress")))
        locales = _labelled(config) or _labelled(files.text(*apart))
        setup = partial(setups.vitepress, path, language or "en", locales, files, folder)
        yield _site("VitePress", site, sources, language, locales, setup=setup)


def vuepress(files: RepositoryFiles) -> Iterator[Layout]:
    for site, path in files.find(rf"\.vuepress/config{_SCRIPT}"):
        config = files.text(path)
        root = re.search(r"""["']/["']\s*:\s*\{([^}]*)""", config)
        declared = as_code(setting(root[1] if root else config, "lang"))
        sources, language = page_sources(files, site, declared and language_of(declared), [INSIDE])
        listed = list(dict.fromkeys(re.findall(r"""["']/([\w-]+)/["']\s*:\s*\{""", config)))
        setup = partial(setups.vuepress, path, language or "en", listed)
        yield _site("VuePress", site, sources, language, list(filter(is_code, listed)), setup=setup)


def starlight(files: RepositoryFiles) -> Iterator[Layout]:
    for site, path in files.find(rf"astro\.config{_SCRIPT}"):
        config = files.text(path)
        if "starlight" in config:
            declared = as_code(setting(config, "defaultLocale")) or _root_language(config)
            folder = join(site, "src/content/docs")
            sources, language = page_sources(files, folder, declared, [INSIDE])
            locales = _labelled(config)
            setup = partial(setups.starlight, path, language or "en", locales, config)
            layout = _site("Starlight", site, sources, language, locales, lowercase, setup=setup)
            # Nothing can be said of a list that is imported.
            is_imported = not locales and re.search(r"\bimport\b[^;\n]*\blocales\b", config)
            yield replace(layout, setup=None) if is_imported else layout


def mkdocs(files: RepositoryFiles) -> Iterator[Layout]:
    for site, path in files.find(r"mkdocs\.ya?ml"):
        config = files.text(path)
        entries = _mkdocs_languages(config)
        default = next((code for code, rest in entries if setting(rest, "default") == "true"), None)
        declared = as_code(default or setting(config, "default_language|language"))
        styles = [INSIDE] if setting(config, "docs_structure") == "folder" else [SUFFIX, INSIDE]
        folder = join(site, setting(config, "docs_dir") or "docs")
        sources, language = page_sources(files, folder, declared, styles)
        locales = [code for code, _ in entries]
        if language and language in site.split("/"):
            # Each language is a site of its own.
            advice = "Build each language from its folder, with a copy of mkdocs.yml."
            yield _site("MkDocs", site, sources, language, advice=advice)
            continue
        by_folder = any("{locale}/" in template for template in sources.values())
        if re.search(r"(?m)^nav\s*:", config):
            sources[path] = path
        setup = partial(setups.mkdocs, path, language or "en", locales, by_folder)
        yield _site("MkDocs", site, sources, language, locales, setup=setup)


def _mkdocs_languages(config: str) -> list[tuple[str, str]]:
    """Those of the plugin mkdocs-static-i18n, each with its options in whatever order."""
    listed = re.search(r"(?m)^ +languages:\s*?(?:^ *#.*+\s*?)*^( +- )", config)
    entries = config[listed.start(1) :].split(f"\n{listed[1]}") if listed else []
    return [(code, each) for each in entries if (code := setting(each, "locale"))]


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
        yield _site("Mintlify", site, sources, language, listed, advice=advice, setup=setup)


def nextra(files: RepositoryFiles) -> Iterator[Layout]:
    for site, path in files.find(rf"next\.config{_SCRIPT}"):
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
        setup = partial(setups.i18n_option, path, own, _listed(config))
        yield _site("Nextra", site, sources, language, _listed(config), advice=advice, setup=setup)


def fumadocs(files: RepositoryFiles) -> Iterator[Layout]:
    for site, path in files.find(rf"source\.config{_SCRIPT}"):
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
            yield _site("Fumadocs", site, sources, language, _listed(config), advice=advice)


def nuxt(files: RepositoryFiles) -> Iterator[Layout]:
    for site in dict(files.find("|".join(map(re.escape, NUXT_CONFIGS)))):
        config = files.text(*(join(site, name) for name in NUXT_CONFIGS))
        if (found := nuxt_site(site, config)) and files.pages(found.content):
            declared = as_code(setting(config, "defaultLocale"))
            sources, language = page_sources(files, found.content, declared, [INSIDE])
            sources |= _menus(sources, ".navigation.yml", "_dir.yml")
            yield _site("Nuxt Content", site, sources, language, [])


def rspress(files: RepositoryFiles) -> Iterator[Layout]:
    for site, path in files.find(rf"rspress\.config{_SCRIPT}"):
        config = files.text(path)
        folder = rspress_folder(site, config)
        declared = as_code(setting(re.sub(r"(?s)\blocales\s*:\s*\[.*?\]", "", config), "lang"))
        sources, language = page_sources(files, folder, declared, [INSIDE])
        sources |= _menus(sources, "_meta.json", "_nav.json")
        listed = re.findall(r"""\blang\s*:\s*['"]([\w-]+)""", config.partition("locales")[2])
        advice = _move_advice(files, join(folder, language or "en"))
        setup = partial(setups.rspress, path, language or "en", listed)
        yield _site("Rspress", site, sources, language, listed, advice=advice, setup=setup)


def _menus(sources: dict[str, str], *names: str) -> dict[str, str]:
    """For files of these names that lie among the pages, and go where those do."""
    pages, template = next(iter(sources.items()))
    return {join(fixed_folder(pages), "**", name): template for name in names}


def _move_advice(files: RepositoryFiles, folder: str) -> str:
    advice = f"For several languages, the pages must lie in {folder}: move them, and start again."
    return "" if files.below(folder) else advice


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
            yield _site("Hexo", site, sources, language, _listed(config))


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
        setup = partial(setups.jekyll, path, language or "en", _listed(config))
        # A site that has translations without the plugin shows them in a way of its own.
        has_own_way = "polyglot" not in config and any(
            is_surely_language(name) and name != (language or "en")
            for folder in inner
            for name in folder.split("/")
        )
        layout = _site("Jekyll", site, sources, language, _listed(config))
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
            yield _site(
                "Zola", site, sources, language, listed, setup=partial(setups.zola, path, listed)
            )


def quarto(files: RepositoryFiles) -> Iterator[Layout]:
    for site, path in files.find(r"_quarto\.ya?ml"):
        config = files.text(path)
        declared = as_code(setting(config, "mainlanguage") or setting(config, "lang"))
        # babelquarto reads `page.de.qmd`. Without it, a folder is simply more pages.
        styles = [SUFFIX, INSIDE] if "babelquarto" in config else [INSIDE, SUFFIX]
        sources, language = page_sources(files, site, declared, styles)
        yield _site("Quarto", site, sources, language, _listed(config))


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


def _listed(config: str) -> list[str]:
    """As in `locales: ['en', 'fr']`."""
    found = re.search(r"\b(?:locales|languages)\s*:\s*\[([^\]]*)\]", config)
    return re.findall(r"[\w-]+", found[1]) if found else []


def _labelled(config: str) -> list[str]:
    """As in `locales: { fr: { label: 'Français' } }`, but for those that link to another site."""
    entry = r"""([\w-]{2,12})["']?\s*:\s*\{\s*((?:label|lang)\b[^{}]*)"""
    entries = re.findall(entry, config.partition("locales")[2])
    return [code for code, options in entries if setting(options, "link") not in ("http", "https")]


def _root_language(config: str) -> str | None:
    root = re.search(r"\broot\s*:\s*\{([^}]*)", config)
    return as_code(setting(root[1] if root else config.partition("locales")[0], "lang"))
