"""Holds what `dragoman translate` would call up to date to the rules of `dragoman check`.

A lockfile says that a text is for today's source, not that it is valid. So that a run with nothing
to do need not parse every file again, verdicts are cached in git's folder.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from dragoman.check.verdicts import Verdicts
from dragoman.formats.registry import format_of
from dragoman.model.failures import Failure, Finding
from dragoman.model.items import Config, Item
from dragoman.model.plans import Work
from dragoman.model.reports import ItemReport, ItemStatus
from dragoman.repository.tree import Tree

if TYPE_CHECKING:
    from dragoman.check.early import EarlyChecks

_UP_TO_DATE = (ItemStatus.CURRENT, ItemStatus.TRANSLATED)


def confirmed(
    tree: Tree,
    config: Config,
    reports: Sequence[ItemReport],
    *,
    worked_on: Collection[str],
    unsaved: Sequence[Work],
    cache: Path | None,
    early: "EarlyChecks | None" = None,
) -> list[ItemReport]:
    """`worked_on` has the ids of the run's items, and `unsaved` what a dry run left as it is."""
    done = {(one.target, one.locale) for one in reports if one.status in _UP_TO_DATE}
    items = [item for item in config.selected if (item.target, item.locale) in done]
    current = () if worked_on else {item.id for item in items}
    verdicts = Verdicts(tree, config, cache, current)

    def check(due: Sequence[Item]) -> None:
        if due:
            from dragoman.check.repository import check_items

            verdicts.learn(due, check_items(tree, config, due, unsaved, early))

    check([item for item in items if verdicts.has_changed(item, item.id in worked_on)])
    # Second, since that has brought the anchors of the changed pages up to date.
    check([item for item in items if verdicts.has_other_surroundings(item)])
    verdicts.save()
    errors = {(item.target, item.locale): verdicts.errors(item) for item in items}
    return [_with_errors(one, errors.get((one.target, one.locale), [])) for one in reports]


def _with_errors(report: ItemReport, errors: list[Finding]) -> ItemReport:
    if not errors:
        return report
    if all(error.code == "outdated" for error in errors):
        # `human_edits: keep` asks for this, and the run has warned of it.
        is_written = report.status is ItemStatus.TRANSLATED
        return report if is_written else replace(report, status=ItemStatus.SKIPPED)
    cause = (
        "it keeps text that fails `dragoman check`; mend that in the translation, or accept it "
        "with `dragoman check --update-baseline`"
    )
    failure = Failure(format_of(report.source).check_failure, cause)
    return replace(
        report, status=ItemStatus.FAILED, error=failure, findings=[*report.findings, *errors]
    )
