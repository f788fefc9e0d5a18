"""From the layouts that were found to L10N documents that are known to load."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from dragoman.config.layers import DOCUMENT_NAME
from dragoman.config.loading import load_config
from dragoman.config.providers import DEFAULT_MODELS
from dragoman.config.sites import join
from dragoman.detection.codes import is_surely_language
from dragoman.detection.detecting import detect_layouts
from dragoman.detection.files import RepositoryFiles, untranslated_part
from dragoman.detection.layout import Layout, existing_targets, matching
from dragoman.model.failures import ConfigError
from dragoman.model.items import Config
from dragoman.model.locales import language_of, same_locale
from dragoman.repository.tree import AmendedTree, Tree

_EXAMPLE = Layout("An example", "docs", {"docs/**/*.md": "docs/{locale}/{relpath}"})


@dataclass(frozen=True)
class Languages:
    source: str
    targets: list[str]


@dataclass(frozen=True)
class ConfigDraft:
    layouts: list[Layout]
    languages: Languages
    # By path: the root's, and one for each folder whose tool needs other codes.
    documents: dict[str, str]
    config: Config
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
            usable = drafter.draft([*usable, layout]).layouts
        except ConfigError as error:
            cause = re.sub(rf"^{DOCUMENT_NAME}:\d+: ", "", str(error))
            refusals.append(f"{title(layout)} is left out: {cause}")
    draft = drafter.draft(usable or layouts)
    return replace(draft, notes=refusals + draft.notes)


def title(layout: Layout) -> str:
    return f"{layout.name} in {layout.folder}" if layout.folder else layout.name


class _Drafter:
    def __init__(self, tree: Tree, locales: Sequence[str], model: str | None) -> None:
        self.files = RepositoryFiles(tree)
        self._tree = tree
        self._asked = locales
        self._model = model

    def draft(self, layouts: list[Layout]) -> ConfigDraft:
        outer_first = sorted(layouts, key=lambda layout: layout.home)
        known = next((each.source_locale for each in outer_first if each.source_locale), None)
        source = known or "en"
        existing = [code for layout in layouts for code in layout.locales]
        default = "de" if language_of(source) == "en" else "en"
        wanted = list(self._asked) or existing or [default]
        root = _languages(source, wanted, outer_first)
        if not root.targets:
            raise ConfigError(f"{source} is the source language. Name another locale as a target.")
        documents = {DOCUMENT_NAME: self._root_document(layouts, root)}
        documents |= self._nested_documents(outer_first, root, wanted)
        amended = AmendedTree(self._tree, {path: text.encode() for path, text in documents.items()})
        notes = [] if known else ["Nothing names the source language, so it is taken to be `en`."]
        if not (self._asked or existing):
            notes.append(f"There are no translations yet, so the target is `{default}`.")
        if unused := _unused_pages(self.files, layouts):
            notes.append(f"Pages in no known layout are left out, such as {unused[0]}.")
        if not layouts:
            notes.append("Found nothing to translate, so `sources` holds only an example.")
        return ConfigDraft(layouts, root, documents, load_config(amended), notes)

    def _nested_documents(
        self, layouts: list[Layout], root: Languages, wanted: list[str]
    ) -> Iterator[tuple[str, str]]:
        """Django reads `pt_BR` where Docusaurus reads `pt-BR`."""
        in_force = {"": root}
        for layout in layouts:
            home, path = layout.home, join(layout.home, DOCUMENT_NAME)
            above = max((f for f in in_force if not f or f"{home}/".startswith(f"{f}/")), key=len)
            outer = in_force[above]
            own = _languages(layout.source_locale or outer.source, outer.targets + wanted, [layout])
            if own != outer and home not in in_force and not self.files.has(path):
                in_force[home] = own
                comment = f"# {layout.name} has its own codes. All else is in the root's L10N.md."
                yield path, _front_matter([comment, *_language_lines(own)])

    def _root_document(self, layouts: list[Layout], languages: Languages) -> str:
        lines = [
            "# Settings come first. Below them, tell the model about audience, tone and terms."
        ]
        lines += _language_lines(languages)
        if self._model:
            lines.append(f"model: {_quoted(self._model)}")
        else:
            lines += ["# Choose a provider/model. Its key comes from the environment."]
            lines += [f"# model: {DEFAULT_MODELS[0]}"]
        lines.append("sources:")
        for layout in layouts or [_EXAMPLE]:
            lines.append(f"  # {title(layout)}")
            lines += [f"  {_quoted(key)}: {_quoted(to)}" for key, to in layout.sources.items()]
        if excluded := sorted(set(self._excluded(layouts, languages.targets))):
            lines += ["exclude:", *(f"  - {_quoted(pattern)}" for pattern in excluded)]
        if any(layout.has_titles_in_front_matter for layout in layouts):
            lines += ["# Titles and descriptions, but never slugs.", "frontmatter: translate"]
        return _front_matter(lines)

    def _excluded(self, layouts: list[Layout], targets: list[str]) -> Iterator[str]:
        """What the patterns match, but is vendored, or is a translation and yet no target."""
        for pattern, template in (rule for layout in layouts for rule in layout.sources.items()):
            matched = set(matching(self.files, pattern))
            translations = existing_targets(self.files, pattern, template)
            for code, paths in translations.items():
                if matched > set(paths):
                    matched -= set(paths)
                    if code not in targets:
                        yield _as_pattern(template, code)
            yield from filter(None, map(untranslated_part, matched))
            yield from (path for path in matched if _original_of(path) in matched)


def _languages(source: str, wanted: Iterable[str], layouts: Sequence[Layout]) -> Languages:
    """Each code once, as the first layout that cares would spell it."""
    targets: list[str] = []
    for code in wanted:
        if not any(same_locale(code, taken) for taken in (source, *targets)):
            targets.append(next(filter(None, (each.spelling(code) for each in layouts)), code))
    return Languages(source, targets)


def _language_lines(languages: Languages) -> list[str]:
    source, *targets = map(_quoted, [languages.source, *languages.targets])
    return [f"source_language: {source}", f"targets: [{', '.join(targets)}]"]


def _original_of(path: str) -> str | None:
    """`README.md` for `README_fr.md`, which follows another convention than the other pages."""
    found = re.fullmatch(r"(.+?)[._]([a-z]{2}(?:[-_]\w{2,4})?)(\.\w+)", path)
    return found[1] + found[3] if found and is_surely_language(found[2]) else None


def _unused_pages(files: RepositoryFiles, layouts: list[Layout]) -> list[str]:
    """Markdown in folders that no layout covers."""
    rules = (text for layout in layouts for rule in layout.sources.items() for text in rule)
    covered = tuple({re.split(r"[*{]", text)[0] for text in rules})
    pages = (page for page in files.pages("") if "/" in page and "readme" not in page.lower())
    return [page for page in pages if not page.startswith(covered)]


def _as_pattern(template: str, code: str) -> str:
    folder_or_files = template.replace("{locale}", code).removesuffix("/{relpath}")
    return re.sub(r"\{\w+\}", "*", folder_or_files)


def _quoted(text: str) -> str:
    """Other readers of YAML take a bare `no` for false."""
    is_plain = re.fullmatch(r"[a-z][\w./-]*", text) and text != "no"
    return text if is_plain else json.dumps(text, ensure_ascii=False)


def _front_matter(lines: list[str]) -> str:
    return "\n".join(["---", *lines, "---", ""])
