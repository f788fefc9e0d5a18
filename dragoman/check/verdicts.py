"""A cache of what `dragoman check` said of each item, and of all that this rested on."""

import json
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import astuple
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from dragoman.check.baseline import BASELINE
from dragoman.formats.registry import format_of
from dragoman.links.lookup import Lookups
from dragoman.links.record import LinkRecord
from dragoman.model.digests import digest
from dragoman.model.failures import FileError, Finding
from dragoman.model.items import Config, Item
from dragoman.repository.tree import Tree
from dragoman.state.lockfile import has_human_records, read_summary
from dragoman.state.survey import is_current

if TYPE_CHECKING:
    from dragoman.check.items import ItemCheck
    from dragoman.check.links import Anchors


# The code of such a finding.
_DEAD_LINK = "link"


class _Files(NamedTuple):
    """What is kept of an item's three files."""

    digest: str
    has_human_records: bool


class _Verdict(NamedTuple):
    files: str
    errors: list[Finding]
    # See `LinkVerdict`. `surroundings` is the digest of what those had to say.
    questions: Sequence[str] = ()
    pages: Sequence[str] = ()
    surroundings: str = ""


class _PageAnchors(NamedTuple):
    files: str
    digest: str
    # Those of the source that the target does not have.
    lacking: Sequence[str]


class Verdicts:
    def __init__(
        self, tree: Tree, config: Config, path: Path | None, current: Collection[str]
    ) -> None:
        """`current` has the ids of the items that are known to be as their lockfiles say."""
        self._tree, self._path, self._lookups = tree, path, Lookups(tree)
        self._current = current
        self._pages = {item.target: item for item in config.items if item.site}
        self._selected = config.selected
        # Another installation of Dragoman may have other rules.
        self._rules = digest(str(Path(__file__).stat().st_mtime_ns), tree.read(BASELINE) or b"")
        self._files = cache(self._read_files)
        # By item id, and by target.
        self._known: dict[str, _Verdict] = {}
        self._anchors: dict[str, _PageAnchors] = {}
        self._is_unsaved = False
        with suppress(OSError, ValueError, TypeError, KeyError):
            stored = json.loads(path.read_bytes()) if path else {}
            self._anchors = {name: _PageAnchors(*row) for name, row in stored["anchors"].items()}
            for name, (files, errors, *rest) in stored["verdicts"].items():
                self._known[name] = _Verdict(files, [Finding(*error) for error in errors], *rest)

    def has_changed(self, item: Item, is_worked_on: bool) -> bool:
        """Whether its own files call for a check."""
        files = self._files(item)
        if known := self._known.get(item.id):
            return known.files != files.digest
        # A page that Dragoman wrote alone had its source's structure when it was assembled.
        return is_worked_on or files.has_human_records or format_of(item.source).has_keys

    def has_other_surroundings(self, item: Item) -> bool:
        """Whether a link of an unchanged page may have died, or been mended, in another file."""
        if item.site is None:
            return False
        if known := self._known.get(item.id):
            return known.surroundings != self._surroundings(item, known)
        if item.localize_links and item.pin_anchors:
            lacking = self._lacking[item.locale]
            return bool(lacking) and not lacking.isdisjoint(self._link_record(item).linked)
        record = self._link_record(item)
        return bool(record.linked if item.localize_links else record.known)

    def errors(self, item: Item) -> list[Finding]:
        return self._known[item.id].errors if item.id in self._known else []

    def learn(self, items: Sequence[Item], checks: Sequence["ItemCheck"]) -> None:
        for page in filter(None, (check.page for check in checks)):
            self._note_anchors(page.item, page.anchors)
        for item, check in zip(items, checks, strict=True):
            errors = [finding for finding in check.report.findings if finding.is_error]
            verdict = _Verdict(self._files(item).digest, errors)
            if check.links:
                verdict = verdict._replace(questions=check.links.questions, pages=check.links.pages)
            around = self._surroundings(item, verdict) if item.site else ""
            self._known[item.id] = verdict._replace(surroundings=around)
        self._is_unsaved = True

    def save(self) -> None:
        if self._path and self._is_unsaved:
            verdicts = {
                name: (files, [*map(astuple, errors)], *rest)
                for name, (files, errors, *rest) in self._known.items()
            }
            with suppress(OSError):
                self._path.write_text(json.dumps({"verdicts": verdicts, "anchors": self._anchors}))

    def _surroundings(self, item: Item, verdict: _Verdict) -> str:
        pages = (self._pages[path] for path in verdict.pages if path in self._pages)
        parts = [self._anchors_of(page).digest for page in pages]
        # Any page may come to declare the address that a dead link names.
        if any(error.code == _DEAD_LINK for error in verdict.errors):
            parts.append(self._all_pages)
        return digest(self._lookups.of(item).answers(verdict.questions), *parts)

    @cached_property
    def _all_pages(self) -> str:
        return digest(*(self._files(item).digest for item in self._selected if item.site))

    def _link_record(self, item: Item) -> LinkRecord:
        summary, _ = read_summary(item.lockfile, self._tree.read(item.lockfile) or b"")
        return LinkRecord.read(summary.links)

    @cached_property
    def _lacking(self) -> defaultdict[str, set[str]]:
        """By locale. Where anchors are pinned, only a person can have taken one away."""
        found: defaultdict[str, set[str]] = defaultdict(set)
        for item in self._selected:
            if item.site and self._files(item).has_human_records:
                found[item.locale].update(self._anchors_of(item).lacking)
        return found

    def _anchors_of(self, item: Item) -> _PageAnchors:
        known = self._anchors.get(item.target)
        if known is None or known.files != self._files(item).digest:
            from dragoman.check.links import read_anchors

            self._note_anchors(item, read_anchors(self._tree, item))
        return self._anchors[item.target]

    def _note_anchors(self, item: Item, anchors: "Anchors | None") -> None:
        source, target = map(sorted, anchors or ((), ()))
        lacking = sorted(set(source).difference(target))
        both = digest(" ".join(source), " ".join(target))
        self._anchors[item.target] = _PageAnchors(self._files(item).digest, both, lacking)
        self._is_unsaved = True

    def _read_files(self, item: Item) -> _Files:
        # A page's lockfile has the digests of the other two.
        is_as_locked = item.site and (item.id in self._current or is_current(self._tree, item))
        paths = [item.lockfile] if is_as_locked else [item.source, item.target, item.lockfile]
        try:
            files = [self._tree.read(one) or b"" for one in paths]
        except FileError:
            files = [b""]
        return _Files(digest(self._rules, *files), has_human_records(files[-1]))
