"""Holds what `dragoman translate` would call up to date to the rules of `dragoman check`.

A lockfile says that a text is for today's source, not that it is valid. So that a run with nothing
to do need not parse every file again, verdicts are cached in git's folder.
"""

import json
import re
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import astuple, replace
from pathlib import Path

from dragoman.check.baseline import BASELINE
from dragoman.formats.registry import format_of
from dragoman.model.digests import digest
from dragoman.model.failures import Failure, FileError, Finding
from dragoman.model.items import Config, Item
from dragoman.model.plans import Work
from dragoman.model.reports import ItemReport, ItemStatus
from dragoman.repository.tree import Tree

_UP_TO_DATE = (ItemStatus.CURRENT, ItemStatus.TRANSLATED)
# In a lockfile. Its summary does not count a block that a person deleted.
_HUMAN_RECORD = re.compile(rb" (?:human|revised):")
# In the message of an `anchor` finding.
_LINKED_PAGE = re.compile(r"leads to no heading of ([^;]+)")


def confirmed(
    tree: Tree,
    config: Config,
    reports: Sequence[ItemReport],
    *,
    worked_on: Collection[str],
    unsaved: Iterable[Work],
    cache: Path | None,
) -> list[ItemReport]:
    """`worked_on` has the ids of the run's items, and `unsaved` what a dry run left as it is."""
    done = {(one.target, one.locale) for one in reports if one.status in _UP_TO_DATE}
    items = [item for item in config.selected if (item.target, item.locale) in done]
    verdicts = _Verdicts(tree, items, cache)
    if due := [item for item in items if verdicts.is_due(item, item.id in worked_on)]:
        from dragoman.check.repository import check_items

        verdicts.learn(due, check_items(tree, config, due, unsaved))
    errors = {(item.target, item.locale): verdicts.errors(item) for item in items}
    return [_with_errors(one, errors.get((one.target, one.locale), [])) for one in reports]


def _with_errors(report: ItemReport, errors: list[Finding]) -> ItemReport:
    if not errors:
        return report
    if all(error.code == "outdated" for error in errors):
        # `human_edits: keep` asks for this, and the run has warned of it.
        is_written = report.status is ItemStatus.TRANSLATED
        return report if is_written else replace(report, status=ItemStatus.SKIPPED)
    cause = "it keeps text that fails `dragoman check`: mend that, or accept it in a baseline"
    failure = Failure(format_of(report.source).check_failure, cause)
    return replace(
        report, status=ItemStatus.FAILED, error=failure, findings=[*report.findings, *errors]
    )


class _Verdicts:
    def __init__(self, tree: Tree, items: Sequence[Item], cache: Path | None) -> None:
        self._tree, self._cache = tree, cache
        # Another installation of Dragoman may have other rules.
        rules = digest(str(Path(__file__).stat().st_mtime_ns), tree.read(BASELINE) or b"")
        self._keys = {item.id: digest(rules, *self._files(item)) for item in items}
        self._by_target = {item.target: self._keys[item.id] for item in items}
        self._paths = digest("\0".join(sorted(tree.paths())))
        self._whole = digest(*self._keys.values())
        self._known: dict[str, tuple[str, list[Finding]]] = {}
        with suppress(OSError, ValueError, TypeError):
            for name, key, errors in json.loads(cache.read_bytes()) if cache else ():
                self._known[name] = key, [Finding(*error) for error in errors]

    def is_due(self, item: Item, is_worked_on: bool) -> bool:
        if item.id in self._known:
            key, errors = self._known[item.id]
            return key != self._key(item, errors)
        if is_worked_on or format_of(item.source).has_keys:
            return True
        # A page that Dragoman wrote alone had its source's structure when it was assembled.
        return bool(_HUMAN_RECORD.search(self._files(item)[-1]))

    def errors(self, item: Item) -> list[Finding]:
        return self._known.get(item.id, ("", []))[1]

    def learn(self, items: Sequence[Item], reports: Sequence[ItemReport]) -> None:
        for item, report in zip(items, reports, strict=True):
            errors = [finding for finding in report.findings if finding.is_error]
            self._known[item.id] = self._key(item, errors), errors
        rows = [(name, key, [*map(astuple, errors)]) for name, (key, errors) in self._known.items()]
        if self._cache:
            with suppress(OSError):
                self._cache.write_text(json.dumps(rows))

    def _key(self, item: Item, errors: list[Finding]) -> str:
        """Changes with all that could mend these errors."""
        others = [self._linked(one) for one in errors if one.code in ("link", "anchor")]
        own = self._keys[item.id]
        return digest(own, self._paths, *others) if others else own

    def _linked(self, error: Finding) -> str:
        """A missing anchor is mended in its page, but any page may come to declare an address."""
        page = _LINKED_PAGE.search(error.message)
        return self._by_target.get(page[1], self._whole) if page else self._whole

    def _files(self, item: Item) -> list[bytes]:
        try:
            return [
                self._tree.read(one) or b"" for one in (item.source, item.target, item.lockfile)
            ]
        except FileError:
            return [b""]
