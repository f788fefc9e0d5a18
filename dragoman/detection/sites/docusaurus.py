"""The rule for Docusaurus, which keeps translations by content plugin."""

import re
from collections.abc import Iterator
from functools import partial

from dragoman.config.site_files import join, setting
from dragoman.detection import setups
from dragoman.detection.codes import as_code
from dragoman.detection.files import RepositoryFiles
from dragoman.detection.layout import Layout, matching
from dragoman.detection.pages import page_pattern
from dragoman.detection.sites.options import SCRIPT, listed_locales, site_layout
from dragoman.model.locales import hyphenated

_SIDEBAR = re.compile(r"(^|/)(_category_|sidebars)\.\w+$")
# Its name, and then its options, in which braces may nest twice.
_CONTENT_PLUGIN = re.compile(
    r"""content-(docs|blog|pages)["']\)?\s*+,\s*+(?:/\*(?s:.{0,200}?)\*/\s*+)?\(?"""
    r"\{((?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+)"
)


def docusaurus(files: RepositoryFiles) -> Iterator[Layout]:
    for site, path in files.find(rf"docusaurus\.config{SCRIPT}"):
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
        yield site_layout(
            "Docusaurus",
            site,
            sources,
            language,
            listed_locales(config),
            hyphenated,
            advice=advice if lacks else "",
            lacks_sources=lacks,
            setup=partial(setups.i18n_option, path, language, listed_locales(config)),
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
