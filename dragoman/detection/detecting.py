"""Applies the rules, so that no file belongs to two layouts."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from dragoman.detection import catalogs, mobile, plain_pages
from dragoman.detection.codes import is_code
from dragoman.detection.files import RepositoryFiles, untranslated_part
from dragoman.detection.gettext import gettext
from dragoman.detection.hugo import hugo
from dragoman.detection.layout import Layout, existing_targets, fixed_folder, matching
from dragoman.detection.nicknames import with_nicknames
from dragoman.detection.readme import readme
from dragoman.detection.sites import apps, blogs, docusaurus, folders, manuals, mkdocs
from dragoman.detection.suffixed import qt, suffixed
from dragoman.model.locales import language_of, locale_key, same_locale

Rule = Callable[[RepositoryFiles], Iterator[Layout]]

_FOR_CONTRIBUTORS = re.compile(r"(^|/)((?i:readme)[^/]*|[A-Z_-]{4,}\.\w+)$")

# The more particular ones come first.
RULES: tuple[Rule, ...] = (
    docusaurus.docusaurus,
    folders.starlight,
    folders.vitepress,
    folders.vuepress,
    mkdocs.mkdocs,
    folders.mintlify,
    apps.nextra,
    apps.fumadocs,
    apps.markdoc,
    apps.nuxt,
    apps.rspress,
    blogs.zola,
    hugo,
    manuals.mdbook,
    manuals.quarto,
    manuals.sphinx,
    manuals.documenter,
    manuals.docc,
    folders.retype,
    blogs.pelican,
    blogs.hexo,
    blogs.jekyll,
    catalogs.flutter,
    catalogs.rails,
    catalogs.shopify,
    catalogs.vs_code,
    gettext,
    suffixed,
    qt,
    catalogs.conventions,
    mobile.string_catalogs,
    mobile.lproj_folders,
    mobile.store_listings,
    catalogs.by_locale,
    plain_pages.suffixed_folders,
    plain_pages.named_by_language,
    plain_pages.marked_pages,
    plain_pages.docs_folder,
    plain_pages.language_folders,
)


def detect_layouts(files: RepositoryFiles) -> list[Layout]:
    claimed: set[str] = set()
    readmes = list(readme(files))
    # They may lie among the docs, and are no pages of those.
    files = files.without({path for each in readmes for path in each.translations})
    found = [layout for rule in RULES for layout in _apply(rule, files, claimed)]
    found = [each for each in found if not any(_lies_among(each, other) for other in found)]
    if not found and not all(map(_FOR_CONTRIBUTORS.search, files.pages(""))):
        found += _apply(plain_pages.loose_pages, files, claimed)
    return found + [each for each in readmes if each.locales or not claimed & set(each.sources)]


def _lies_among(layout: Layout, other: Layout) -> bool:
    """Among the other's targets, files in another language translate a library or a plugin."""
    folders = {f"{fixed_folder(template)}/" for template in other.sources.values()}
    is_foreign = language_of(layout.language) not in ("en", language_of(other.language))
    return is_foreign and f"{layout.folder}/".startswith(tuple(folders - {"/"}))


def _apply(rule: Rule, files: RepositoryFiles, claimed: set[str]) -> list[Layout]:
    # Where `docs/en` and `docs/de` each hold a site, the English one claims the other.
    candidates = sorted(rule(files), key=lambda layout: "en" not in layout.folder.split("/"))
    layouts = [_claim(candidate, files, claimed) for candidate in candidates]
    return [with_nicknames(files, layout) for layout in layouts if layout.sources]


def _claim(layout: Layout, files: RepositoryFiles, claimed: set[str]) -> Layout:
    """The layout with the patterns that have files of their own, and with their locales."""
    sources, own, begun = {}, set(), set()
    locales = {locale_key(code): code for code in layout.locales if is_code(code)}
    for pattern, template in layout.sources.items():
        matched = {path for path in matching(files, pattern) if not untranslated_part(path)}
        targets = existing_targets(files, pattern, template, layout.language)
        translated = {path for paths in targets.values() for path in paths}
        if (matched or translated) & claimed:
            continue
        own |= matched | translated
        if matched or layout.lacks_sources:
            sources[pattern] = template
            # Where the files spell a code otherwise than the configuration, they count.
            spelled = {locale_key(code): code for code in targets}
            for key in spelled.keys() & locales.keys() if layout.has_all_locales else spelled:
                locales[key] = spelled[key]
            if translated - matched or any(set(paths) < matched for paths in targets.values()):
                begun.add(pattern)
    if sources:
        claimed.update(own, layout.translations)
    others = sorted(code for code in locales.values() if not same_locale(code, layout.language))
    sections = [each for each in sources if re.search(r"\*\.(md|\{.*\})$", each)]
    untouched = tuple(each for each in sections if each not in begun and begun & set(sections))
    return replace(layout, sources=sources, locales=others, untouched=untouched)
