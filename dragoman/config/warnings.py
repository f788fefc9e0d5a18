"""Settings that are valid, but most likely not what their author meant."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator, Sequence

from dragoman.config.layers import DOCUMENT_NAME, Layers, is_l10n_document
from dragoman.config.lookalikes import find_lookalikes
from dragoman.config.routes import Route, excluder, matcher
from dragoman.config.selection import SourceFile
from dragoman.model.failures import Finding
from dragoman.model.locales import is_language, same_locale
from dragoman.repository.tree import Tree


def likely_mistakes(tree: Tree, layers: Layers, sources: Sequence[SourceFile]) -> Iterator[Finding]:
    yield from _unknown_languages(layers)
    yield from _unused_locale_documents(tree, layers)
    yield from _shallow_excludes(layers, sources)
    yield from _unmatched_excludes(tree, layers)
    yield from _translated_sources(sources)


def _unknown_languages(layers: Layers) -> Iterator[Finding]:
    for document in layers.documents:
        for code, name in document.all_targets.items():
            if not name and not is_language(code):
                message = (
                    f"`{code}` is no known language, and gets the plural rules of English. "
                    f"If it is meant, give its name: `targets: {{{code}: Its name}}`"
                )
                yield Finding("config-locale", message, document.path, is_error=False)


def _unused_locale_documents(tree: Tree, layers: Layers) -> Iterator[Finding]:
    targets = {code for document in layers.documents for code in document.all_targets}
    for path in sorted(filter(is_l10n_document, tree.paths())):
        name = posixpath.basename(path)
        is_used = any(same_locale(name.removesuffix(".md"), code) for code in targets)
        if not is_used and name not in (DOCUMENT_NAME, "README.md"):
            message = "it is ignored, since it is not named after one of the `targets`"
            yield Finding("config-locale", message, path, is_error=False)


def _shallow_excludes(layers: Layers, sources: Sequence[SourceFile]) -> Iterator[Finding]:
    """In .gitignore, a bare name would match at any depth."""
    for document in layers.documents:
        for pattern in [pattern for pattern in document.exclude or () if "/" not in pattern]:
            matches = matcher(posixpath.dirname(document.path), f"**/{pattern}", document.path)
            if path := next((source.path for source in sources if matches(source.path)), None):
                message = (
                    f"`exclude`: `{pattern}` does not cover {path}; "
                    f"write `**/{pattern}` if it should, or else `./{pattern}`"
                )
                yield Finding("config-pattern", message, document.path, is_error=False)


def _unmatched_excludes(tree: Tree, layers: Layers) -> Iterator[Finding]:
    """A bare name or a wildcard is often a precaution, but a path is meant to exist."""
    paths = [*tree.paths(), *tree.links()]
    for document in layers.documents:
        for pattern in document.exclude or ():
            if "/" not in pattern.strip("./") or "*" in pattern:
                continue
            if not any(map(excluder(document.path, pattern), paths)):
                message = f"`exclude`: `{pattern}` matches no file"
                yield Finding("config-pattern", message, document.path, is_error=False)


def _translated_sources(sources: Sequence[SourceFile]) -> Iterator[Finding]:
    """`docs/fr/a.md` beside `docs/a.md`, where French is not among the targets."""
    paths: defaultdict[Route, set[str]] = defaultdict(set)
    for source in sources:
        paths[source.route].add(source.path)
    for route, own in paths.items():
        for found in find_lookalikes(route, own):
            yield route.warning(
                f"{min(found.originals)} is a source, but looks like a translation; "
                f"add `{found.code}` to `targets`, or its files to `exclude`"
            )
