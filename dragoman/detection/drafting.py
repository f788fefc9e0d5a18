"""From the layouts that were found to an L10N.md that is known to load."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from dragoman.config.layers import DOCUMENT_NAME
from dragoman.config.loading import load_config
from dragoman.config.providers import DEFAULT_MODELS
from dragoman.detection.detecting import detect_layouts
from dragoman.detection.exclusions import exclusions, linked_targets
from dragoman.detection.files import RepositoryFiles
from dragoman.detection.layout import Layout
from dragoman.detection.leftovers import leftovers
from dragoman.detection.pages import has_translated_titles
from dragoman.detection.partial import with_partial_locales
from dragoman.model.failures import ConfigError
from dragoman.model.items import Config
from dragoman.model.locales import language_of, locale_key, same_locale
from dragoman.repository.tree import AmendedTree, Tree

_FRONT_MATTER = "# Titles and descriptions, but never slugs.", "frontmatter: translate"
_EXAMPLE = Layout("An example", "docs", {"docs/**/*.md": "docs/{locale}/{relpath}"})


@dataclass(frozen=True)
class ConfigDraft:
    # Each with its targets.
    layouts: list[Layout]
    # Those of all layouts.
    targets: list[str]
    # By path.
    documents: dict[str, str]
    config: Config
    # The targets that do not exist yet.
    new_files: set[str]
    # What was assumed or left out.
    notes: list[str]


def draft_config(tree: Tree, locales: Sequence[str] = (), model: str | None = None) -> ConfigDraft:
    """`locales` replace the targets that the repository has."""
    drafter = _Drafter(tree, locales, model)
    layouts = detect_layouts(drafter.files)
    with suppress(ConfigError):
        return drafter.draft(layouts)
    # One layout may be refused, as for a target behind a symbolic link, and the others be of use.
    usable: list[Layout] = []
    refusals = []
    for layout in layouts:
        try:
            drafter.draft([*usable, layout])
            usable.append(layout)
        except ConfigError as error:
            cause = re.sub(rf"^{DOCUMENT_NAME}:\d+: ", "", str(error))
            refusals.append(f"{layout.title} is left out: {cause}")
    draft = drafter.draft(usable or layouts)
    return replace(draft, notes=refusals + draft.notes)


class _Drafter:
    def __init__(self, tree: Tree, locales: Sequence[str], model: str | None) -> None:
        self.files = RepositoryFiles(tree)
        self._tree = tree
        self._asked = locales
        self._model = model

    def draft(self, found: list[Layout]) -> ConfigDraft:
        # A stray file that nobody translates says least about the repository's language.
        outer_first = sorted(found, key=lambda layout: (not layout.locales, layout.folder))
        known = next((each.source_locale for each in outer_first if each.source_locale), None)
        source = known or "en"
        notes = [] if known else ["Nothing names the source language, so it is taken to be `en`."]
        wanted = list(self._asked)
        if not wanted and not any(layout.locales for layout in found):
            wanted = ["de" if language_of(source) == "en" else "en"]
            notes.append(f"There are no translations yet, so the target is `{wanted[0]}`.")
        layouts = [_with_targets(each, source, wanted) for each in found or [_EXAMPLE]]
        if not wanted:
            layouts = [with_partial_locales(self.files, each) for each in layouts]
        targets = _distinct(code for layout in layouts for code in layout.targets)
        if not targets:
            raise ConfigError(f"{source} is the source language. Name another locale as a target.")
        links = set(self._tree.links())
        linked = [linked_targets(self.files, links, each) for each in layouts]
        excluded = sorted(exclusions(self.files, layouts).union(*linked))
        settings = [*self._settings(layouts, source, excluded)]
        has_titles = any(layout.has_titles_in_front_matter for layout in layouts)
        text, config = self._document([*settings, *_FRONT_MATTER] if has_titles else settings)
        if not has_titles and has_translated_titles(self.files, config.items):
            text, config = self._document([*settings, *_FRONT_MATTER])
        notes += [
            f"{path} is left out, since its translation {link} is a symbolic link."
            for each in linked
            for path, link in each.items()
        ]
        notes += leftovers(self.files, found)
        if not found:
            notes.append("Found nothing to translate, so `sources` holds only an example.")
        new = {item.target for item in config.items if not self.files.has(item.target)}
        documents = {DOCUMENT_NAME: text}
        return ConfigDraft(layouts if found else [], targets, documents, config, new, notes)

    def _document(self, settings: list[str]) -> tuple[str, Config]:
        text = "\n".join(["---", *settings, "---", ""])
        return text, load_config(AmendedTree(self._tree, {DOCUMENT_NAME: text.encode()}))

    def _settings(self, layouts: list[Layout], source: str, excluded: list[str]) -> Iterator[str]:
        lists = Counter(tuple(layout.targets) for layout in layouts if layout.targets)
        usual = list(max(lists, key=lambda codes: (lists[codes], len(codes))))
        yield "# Settings come first. Below them, tell the model about audience, tone and terms."
        yield f"source_language: {_quoted(source)}"
        yield _targets_line(usual)
        if self._model:
            yield f"model: {_quoted(self._model)}"
        else:
            yield "# Choose a provider/model. Its key comes from the environment."
            yield f"# model: {DEFAULT_MODELS[0]}"
        yield "sources:"
        groups = [(each.title, list(_groups(each, source, usual))) for each in layouts]
        is_one = not any(
            lines[0].startswith(("targets:", "source_language:"))
            for _, own in groups
            for lines in own
        )
        for title, own in groups:
            yield f"  # {title}"
            for first, *rest in own:
                yield f"  {first}" if is_one else f"  - {first}"
                yield from (f"  {line}" if is_one else f"    {line}" for line in rest)
        if excluded:
            yield from ["exclude:", *(f"  - {_quoted(pattern)}" for pattern in excluded)]


def _with_targets(layout: Layout, source: str, wanted: Sequence[str]) -> Layout:
    """Those that are wanted, as its tool spells them, or else those that it has."""
    own = layout.source_locale or source
    codes = (layout.spelling(code) or code for code in wanted or layout.locales)
    targets = [code for code in _distinct(codes) if not same_locale(code, own)]
    setup = layout.setup(targets) if layout.setup else ""
    untouched = () if wanted else layout.untouched
    layout = replace(layout, untouched=untouched)
    return replace(layout, targets=targets, advice="\n".join(filter(None, [layout.advice, setup])))


def _distinct(codes: Iterable[str]) -> list[str]:
    firsts: dict[str, str] = {}
    for code in codes:
        firsts.setdefault(locale_key(code), code)
    return list(firsts.values())


def _groups(layout: Layout, source: str, usual: list[str]) -> Iterator[list[str]]:
    """The lines of each group of sources, which start with what differs from the document."""
    rules: dict[tuple[str, ...], list[str]] = {}
    for pattern, template in layout.sources.items():
        if pattern in layout.untouched:
            rules.setdefault((), []).append(f"{_quoted(pattern)}: {_quoted(template)}")
            continue
        exceptions = layout.exceptions.get(pattern, {})
        partial = layout.partial.get(pattern, {})
        regular = tuple(code for code in layout.targets if code not in exceptions | partial)
        odd = [((code,), path) for code, path in exceptions.items() if code in layout.targets]
        for codes, target in [(regular, template), *odd]:
            if target and (codes or partial or not layout.targets):
                rules.setdefault(codes, []).append(f"{_quoted(pattern)}: {_quoted(target)}")
        for rule in dict.fromkeys(rule for each in partial.values() for rule in each.items()):
            codes = tuple(code for code in layout.targets if rule[0] in partial.get(code, {}))
            rules.setdefault(codes, []).append(": ".join(map(_quoted, rule)))
    language = layout.source_locale or source
    for codes, lines in rules.items():
        own = [] if list(codes) == usual else [_targets_line(codes)]
        own += [] if language == source else [f"source_language: {_quoted(language)}"]
        yield own + lines


def _targets_line(codes: Sequence[str]) -> str:
    return f"targets: [{', '.join(map(_quoted, codes))}]"


def _quoted(text: str) -> str:
    """Other readers of YAML take a bare `no` for false."""
    is_plain = re.fullmatch(r"[A-Za-z][\w./-]*", text) and text.lower() != "no"
    return text if is_plain else json.dumps(text, ensure_ascii=False)
