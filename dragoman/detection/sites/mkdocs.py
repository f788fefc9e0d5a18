"""The rule for MkDocs, with or without mkdocs-static-i18n."""

import re
from collections.abc import Iterator
from functools import partial

from dragoman.config.site_files import join, setting
from dragoman.detection import setups
from dragoman.detection.codes import as_code
from dragoman.detection.files import RepositoryFiles
from dragoman.detection.layout import Layout
from dragoman.detection.pages import INSIDE, SUFFIX, page_sources
from dragoman.detection.sites.options import site_layout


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
            yield site_layout("MkDocs", site, sources, language, advice=advice)
            continue
        by_folder = any("{locale}/" in template for template in sources.values())
        if re.search(r"(?m)^nav\s*:", config):
            sources[path] = path
        setup = partial(setups.mkdocs, path, language or "en", locales, by_folder)
        yield site_layout("MkDocs", site, sources, language, locales, setup=setup)


def _mkdocs_languages(config: str) -> list[tuple[str, str]]:
    """Those of the plugin mkdocs-static-i18n, each with its options in whatever order."""
    listed = re.search(r"(?m)^ +languages:\s*?(?:^ *#.*+\s*?)*^( +- )", config)
    entries = config[listed.start(1) :].split(f"\n{listed[1]}") if listed else []
    return [(code, each) for each in entries if (code := setting(each, "locale"))]
