"""Puts a repository's L10N documents together into items."""

import posixpath
from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from dragoman.config.catalogs import catalog_settings
from dragoman.config.deepl import guidance_warnings
from dragoman.config.dependencies import Dependencies
from dragoman.config.documents import L10nDocument
from dragoman.config.glossary.csv import read_glossary
from dragoman.config.glossary.terms import Glossary, terms_for
from dragoman.config.layers import DOCUMENT_NAME, Layers, nearest
from dragoman.config.providers import check_model
from dragoman.config.selection import Selection, SourceFile
from dragoman.config.sites import SiteFinder
from dragoman.config.warnings import likely_mistakes
from dragoman.formats.registry import format_of
from dragoman.model.failures import ConfigError, Finding
from dragoman.model.items import Config, Item, Term, Validation, lockfile_of, recorded_name
from dragoman.model.locales import same_locale
from dragoman.model.sites import LocalePages
from dragoman.repository.tree import Tree


def load_config(
    tree: Tree, *, model: str | None = None, locales: Sequence[str] = (), paths: Sequence[str] = ()
) -> Config:
    """`model` replaces every configured model. `locales` and `paths` select among the items."""
    layers = Layers(tree)
    is_wanted = cache(lambda code: not locales or any(same_locale(code, one) for one in locales))
    selection = Selection(tree, layers, is_wanted)
    _refuse_unknown_locales(layers, locales)
    resolver = _Resolver(tree, layers, model)
    items = [
        resolver.item(source, locale)
        for source in selection.sources
        for locale in source.targets
        if is_wanted(locale)
    ]
    warnings = [warning for document in layers.documents for warning in document.warnings]
    if not any(document.sources for document in layers.documents):
        message = "there are no `sources`, so nothing is translated"
        warnings.append(Finding("config-pattern", message, DOCUMENT_NAME, is_error=False))
    lockfiles = frozenset(
        lockfile_of(recorded_name(source.path, target, locale))
        for source in selection.sources
        for locale, target in source.targets.items()
    )
    warnings += [*selection.warnings, *likely_mistakes(tree, layers, selection.sources)]
    warnings += guidance_warnings(items)
    return Config(
        layers.source_language,
        items,
        lockfiles,
        warnings,
        selection.patterns,
        tuple(locales),
        tuple(paths),
    )


def _refuse_unknown_locales(layers: Layers, locales: Sequence[str]) -> None:
    known = sorted({code for document in layers.documents for code in document.all_targets})
    for locale in locales:
        if not any(same_locale(locale, code) for code in known):
            listed = ", ".join(known) or "none"
            raise ConfigError(f"{DOCUMENT_NAME}: `{locale}` is not among the targets: {listed}")


class _Resolver:
    def __init__(self, tree: Tree, layers: Layers, model: str | None) -> None:
        self._tree = tree
        self._layers = layers
        self._model = model
        self._sites = SiteFinder(tree)
        self._pages: defaultdict[str, LocalePages] = defaultdict(LocalePages)
        self._is_page = cache(lambda path: not format_of(path).has_keys)
        self._needs_pages = cache(lambda path: self._is_page(path) or format_of(path).lists_pages)
        self._first_targets: dict[tuple[str, str], str] = {}
        self._glossary = cache(self._read_glossary)
        self._dependencies = Dependencies(tree)
        self._terms = cache(self._find_terms)

    def item(self, source: SourceFile, locale: str) -> Item:
        folder = posixpath.dirname(source.path)
        general = self._layers.general(folder)
        by_depth = self._layers.by_depth(folder, locale)
        bodies = [
            document.guidance for document in general + self._layers.for_locale(folder, locale)
        ]
        languages = [*(each.source_language for each in general), source.route.source_language]
        source_locale = nearest(languages) or ""
        targets = [*(each.targets for each in general), source.route.targets]
        names = (each.get(locale) or None for each in targets if each)
        glossary = nearest(_glossary_path(document) for document in general)
        target = source.targets[locale]
        if is_page := self._is_page(source.path):
            self._pages[locale].targets.setdefault(source.path, target)
        # In a book's table of contents, headings are labels, and an anchor would show as text.
        has_anchors = is_page and posixpath.basename(source.path) != "SUMMARY.md"
        model, model_origin = self._checked_model(by_depth, source_locale, locale)
        return Item(
            source=source.path,
            target=target,
            locale=locale,
            source_locale=source_locale,
            language=nearest(names) or "",
            model=model,
            model_origin=model_origin,
            guidance="\n\n".join(filter(None, bodies)),
            glossary=self._terms(glossary, source_locale, locale) if glossary else (),
            validation=_validation(by_depth),
            translate_front_matter=nearest(each.frontmatter for each in general) == "translate",
            pin_anchors=has_anchors and nearest(each.anchors for each in general) != "preserve",
            pin_unlinked=has_anchors and nearest(each.anchors for each in general) == "pin",
            localize_links=is_page and nearest(each.links for each in general) != "preserve",
            site=self._sites.site_of(source.path, target) if is_page else None,
            locale_pages=self._pages[locale] if self._needs_pages(source.path) else None,
            keep_human_edits=nearest(each.human_edits for each in general) == "keep",
            checks_meaning=nearest(each.meaning_checks for each in general) != "false"
            and not model.startswith("pseudo/"),
            catalog=catalog_settings(source.path, general, self._dependencies),
            is_copy=self._first_targets.setdefault((source.path, locale), target) != target,
        )

    def _checked_model(
        self, documents: list[L10nDocument], source_locale: str, locale: str
    ) -> tuple[str, str]:
        """With the file and line that name it."""
        if self._model is not None:
            check_model(self._model, source_locale, locale)
            return self._model, ""
        declaring = nearest(document if document.model else None for document in documents)
        if declaring is None or declaring.model is None:
            return "", ""
        try:
            check_model(declaring.model, source_locale, locale)
        except ConfigError as error:
            raise ConfigError(f"{declaring.path}: `model`: {error}") from error
        return declaring.model, f"{declaring.path}:{declaring.model_line}"

    def _find_terms(self, path: str, source_locale: str, locale: str) -> tuple[Term, ...]:
        return terms_for(self._glossary(path, source_locale), locale)

    def _read_glossary(self, path: str, source_locale: str) -> Glossary:
        if path.split("/")[0] in ("", "..") or self._tree.crosses_link(path):
            raise ConfigError(f"{path}: a `glossary` must be a plain file in the repository")
        data = self._tree.read(path)
        if data is None:
            raise ConfigError(f"{path}: {DOCUMENT_NAME} names this `glossary`, but it is missing")
        return read_glossary(path, data, source_locale)


def _glossary_path(document: L10nDocument) -> str | None:
    if not document.glossary:
        return document.glossary
    return posixpath.normpath(posixpath.join(posixpath.dirname(document.path), document.glossary))


def _validation(documents: list[L10nDocument]) -> Validation | None:
    """An empty list switches an inherited command off."""
    declaring = nearest(None if each.validation is None else each for each in documents)
    if declaring is None or not declaring.validation:
        return None
    return Validation(tuple(declaring.validation), declaring.path)
