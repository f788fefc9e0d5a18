"""One rule for each documentation generator, and for Markdown that has none."""

import posixpath
import re
from collections.abc import Iterator
from functools import partial

from dragoman.config.sites import join, setting
from dragoman.detection.codes import as_code, is_code, is_widespread, lowercase, underscored
from dragoman.detection.files import RepositoryFiles, page_extension
from dragoman.detection.layout import Layout, in_use
from dragoman.detection.pages import APART, BESIDE, INSIDE, SUFFIX, page_pattern, page_sources
from dragoman.model.locales import hyphenated

_SCRIPT = r"\.[cm]?[jt]s"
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
        }
        sources = {
            page_pattern(files, join(site, folder)): f"{plugin}-{place}/{{relpath}}"
            for folder, place in folders.items()
        }
        sources[join(site, "i18n", language, "**/*.json")] = join(site, "i18n/{locale}/{relpath}")
        advice = f"List each target under `i18n.locales` in {path}."
        yield _site(
            "Docusaurus", site, sources, language, _listed(config), hyphenated, advice=advice
        )


def vitepress(files: RepositoryFiles) -> Iterator[Layout]:
    for site, path in files.find(rf"\.vitepress/config(/index)?{_SCRIPT}"):
        config = files.text(path)
        folder = join(site, setting(config, "srcDir") or "")
        sources, language = page_sources(files, folder, _root_language(config), [INSIDE])
        advice = f"Give each target an entry under `locales` in {path}."
        yield _site("VitePress", site, sources, language, _labelled(config), advice=advice)


def starlight(files: RepositoryFiles) -> Iterator[Layout]:
    for site, path in files.find(rf"astro\.config{_SCRIPT}"):
        config = files.text(path)
        if "starlight" in config:
            declared = as_code(setting(config, "defaultLocale")) or _root_language(config)
            folder = join(site, "src/content/docs")
            sources, language = page_sources(files, folder, declared, [INSIDE])
            advice = f"Give each target an entry under `locales` in {path}."
            locales = _labelled(config)
            yield _site("Starlight", site, sources, language, locales, lowercase, advice=advice)


def mkdocs(files: RepositoryFiles) -> Iterator[Layout]:
    for site, path in files.find(r"mkdocs\.ya?ml"):
        config = files.text(path)
        # The languages of the plugin mkdocs-static-i18n, each with its options.
        entries = re.findall(r"(?s)-\s+locale:\s*[\"']?([\w-]+)(.*?)(?=-\s+locale:|$)", config)
        default = next((code for code, rest in entries if setting(rest, "default") == "true"), None)
        declared = as_code(default or setting(config, "default_language|language"))
        styles = [INSIDE] if setting(config, "docs_structure") == "folder" else [SUFFIX, INSIDE]
        folder = join(site, setting(config, "docs_dir") or "docs")
        sources, language = page_sources(files, folder, declared, styles)
        advice = f"List each target for the plugin mkdocs-static-i18n in {path}."
        locales = [code for code, _ in entries]
        yield _site("MkDocs", site, sources, language, locales, advice=advice)


def hugo(files: RepositoryFiles) -> Iterator[Layout]:
    configs: dict[str, list[str]] = {}
    names = r"(config/_default/(hugo|config|languages)|hugo|config)\.(toml|ya?ml|json)"
    for site, path in files.find(names):
        configs.setdefault(site, []).append(path)
    for site, paths in configs.items():
        config = files.text(*paths)
        if not (any("hugo." in path for path in paths) or "baseurl" in config.lower()):
            continue
        declared = as_code(setting(config, "defaultContentLanguage")) or "en"
        sources, language = page_sources(files, join(site, "content"), declared, [SUFFIX, INSIDE])
        own = re.search(rf"(?s)[\s.\[]{declared}[\]:].*", config)
        named = join(site, (own and setting(own[0], "contentDir")) or "content")
        if posixpath.dirname(named) == join(site, "content") and not is_code(named.split("/")[-1]):
            # With `content/english`, the folders beside it hold the other languages.
            sources = {page_pattern(files, named): join(site, "content/{locale}/{relpath}")}
        locales = re.findall(r"(?i)\[languages\.([\w-]+)\]", config)
        advice = f"Give each target an entry under `languages` in {paths[0]}."
        yield _site("Hugo", site, sources, language, locales, lowercase, advice=advice)


def jekyll(files: RepositoryFiles) -> Iterator[Layout]:
    for site, path in files.find(r"_config\.ya?ml"):
        config = files.text(path)
        language = as_code(setting(config, "default_lang|lang"))
        inner = {
            posixpath.relpath(page, site or ".").rpartition("/")[0] for page in files.pages(site)
        }
        sources = {page_pattern(files, site, depth=""): join(site, "{locale}/{basename}.{ext}")}
        for name in sorted({folder.split("/")[0] for folder in inner} - {"", *_JEKYLL_MACHINERY}):
            if name.startswith("_"):
                # Jekyll looks for a collection only at the top of the site.
                sources |= page_sources(files, join(site, name), language, [INSIDE])[0]
            elif name == (language or "en"):
                sources[page_pattern(files, join(site, name))] = join(site, "{locale}/{relpath}")
            elif not (is_code(name) and is_widespread(name)):
                template = join(site, "{locale}", name, "{relpath}")
                sources[page_pattern(files, join(site, name))] = template
        advice = f"List each target for jekyll-polyglot in {path}, with `lang_from_path: true`."
        yield _site("Jekyll", site, sources, language, _listed(config), advice=advice)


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
        advice = "Build each language as its own book, with MDBOOK_BOOK__SRC set to its folder."
        yield Layout("mdBook", book, sources, language, advice=advice)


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


def docs_folder(files: RepositoryFiles) -> Iterator[Layout]:
    names = r"(?i:docs?|documentation|^content|^guides?|^manual|^handbook)"
    found = files.find(f"{names}/.*{page_extension()}")
    folders = {join(above, path[len(above) :].lstrip("/").split("/")[0]) for above, path in found}
    for folder in sorted(folders):
        sources, language = page_sources(files, folder, None, [INSIDE, SUFFIX, BESIDE, APART])
        yield Layout("Markdown", folder, sources, language)


def readme(files: RepositoryFiles) -> Iterator[Layout]:
    for folder, path in files.find(f"(?i:readme){page_extension()}"):
        if not folder:
            stem, extension = posixpath.splitext(path)
            templates = [f"{stem}{separator}{{locale}}{extension}" for separator in "._-"]
            yield Layout("README", "", in_use(files, path, templates))


def loose_pages(files: RepositoryFiles) -> Iterator[Layout]:
    """For a repository whose Markdown follows no convention."""
    sources, language = page_sources(files, "", None, [APART, INSIDE, SUFFIX])
    yield Layout("Markdown", "", sources, language)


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
