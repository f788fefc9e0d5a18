"""`dragoman check`"""

import os
from collections.abc import Iterable
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated

import typer

from cli.output import Stream, count, inert, print_findings, print_items, print_json, stderr, stdout
from cli.selecting import Locales, Paths, scope_of
from dragoman.check.annotations import annotation
from dragoman.check.baseline import BASELINE, BaselineUse, write_baseline
from dragoman.check.repository import Check, check_repository
from dragoman.model.doubts import DOUBTED
from dragoman.model.failures import ConfigError, Finding
from dragoman.model.reports import ItemStatus, SessionReport, Status
from dragoman.repository.tree import AmendedTree
from dragoman.repository.working_tree import WorkingTree


def command(
    paths: Paths = None,
    locales: Locales = None,
    updates_baseline: Annotated[
        bool, typer.Option("--update-baseline", help="Accept today's findings from now on.")
    ] = False,
    ignores_baseline: Annotated[
        bool, typer.Option("--no-baseline", help="Report accepted findings too.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Tell whether every translation is current and valid. Needs no model and no server."""
    if updates_baseline and ignores_baseline:
        raise ConfigError("--update-baseline and --no-baseline exclude each other.")
    scope = scope_of(paths, locales)
    tree = WorkingTree(scope.root)
    config, _, lockfiles = scope.survey(tree)
    use = BaselineUse.IGNORE if ignores_baseline else BaselineUse.APPLY
    use = BaselineUse.UPDATE if updates_baseline else use
    check = check_repository(AmendedTree(tree, lockfiles), config, use)
    if updates_baseline:
        tree.apply({BASELINE: write_baseline(check.baseline.elements())})
    if as_json:
        status = Status.SUCCEEDED if check.has_passed else Status.FAILED
        report = SessionReport(None, status, check.items, warnings=config.warnings)
        baseline = {"accepted": check.accepted, "gone": check.gone}
        print_json(asdict(report) | {"coverage": check.coverage, "baseline": baseline})
    else:
        print_findings(config.warnings)
        _print_check(check)
    if os.environ.get("GITHUB_ACTIONS") == "true":
        findings = [*config.warnings, *(one for item in check.items for one in item.findings)]
        _annotate(findings, tree.root, stderr if as_json else stdout)
    raise typer.Exit(0 if check.has_passed else 1)


def _print_check(check: Check) -> None:
    # An item's error repeats one of its findings.
    print_items(
        replace(item, error=None, findings=[_on_one_line(finding) for finding in item.findings])
        for item in check.items
        if item.findings or item.status is not ItemStatus.SKIPPED
    )
    for locale, coverage in check.coverage.items():
        counts = {
            "revised": coverage.revised_units,
            "doubted": coverage.doubted_units,
            "undated": coverage.undated_units,
        }
        others = "".join(f", {number:,} {kind}" for kind, number in counts.items() if number)
        stdout.print(
            f"{locale:>10}  {coverage.percent:3}%"
            f"  {coverage.current_units:,} of {count(coverage.units, 'unit')}"
            f" ({coverage.human_units:,} human{others}),"
            f" {coverage.current_files:,} of {count(coverage.files, 'file')} current"
        )
    if check.accepted:
        stdout.print(f"{BASELINE} accepts {count(check.accepted, 'finding')}.")
    if check.gone:
        stdout.print(f"`--update-baseline` would forget {count(check.gone, 'mended finding')}.")
    codes = {finding.code for item in check.items for finding in item.findings}
    if codes & {"missing", "stale", "moved"}:
        stdout.print("Run `dragoman translate` to bring stale files up to date.")
    if DOUBTED in codes:
        stdout.print("Edit doubted text, or accept it with `dragoman approve SOURCE:LINE`.")


def _on_one_line(finding: Finding) -> Finding:
    """A CI runner would obey a line of quoted text that looks like one of its commands."""
    return replace(finding, message=" ".join(finding.message.split()))


def _annotate(findings: Iterable[Finding], root: Path, stream: Stream) -> None:
    checkout = Path(os.environ.get("GITHUB_WORKSPACE", root)).resolve()
    folder = root.relative_to(checkout).as_posix() if root.is_relative_to(checkout) else ""
    for finding in findings:
        stream.print(inert(annotation(finding, folder)))
