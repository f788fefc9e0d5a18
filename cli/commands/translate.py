"""`dragoman translate`"""

import math
from typing import Annotated

import typer

from cli import translating
from cli.main import INTERRUPTED
from cli.selecting import Locales, Paths, scope_of
from cli.summary import print_report
from dragoman.model.failures import ConfigError, FailureKind
from dragoman.model.options import MAX_BATCH_SIZE, MAX_CONCURRENCY, SessionOptions
from dragoman.model.plans import Redo
from dragoman.model.reports import ItemStatus, SessionReport, Status


def command(
    paths: Paths = None,
    model: Annotated[
        str | None, typer.Option(metavar="ID", help="Use this provider/model for every file.")
    ] = None,
    locales: Locales = None,
    concurrency: Annotated[
        int, typer.Option(metavar="N", min=1, max=MAX_CONCURRENCY, help="Requests at once.")
    ] = SessionOptions.concurrency,
    batch_size: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, max=MAX_BATCH_SIZE, help="Catalog strings per request."),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="List the work, its cost and the human text at stake.")
    ] = False,
    budget: Annotated[
        float | None,
        typer.Option(metavar="USD", min=0, help="Start no request once this much is spent."),
    ] = None,
    refresh: Annotated[
        bool,
        typer.Option("--refresh", help="Redo machine text made under another model or guidance."),
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Redo everything, and overwrite human text.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Translate the working tree. Nothing is committed."""
    if budget is not None and not math.isfinite(budget):
        raise ConfigError("--budget must be an amount in US dollars.")
    scope = scope_of(paths, locales)
    redo = Redo.FORCE if force else Redo.REFRESH if refresh else Redo.NOTHING
    options = SessionOptions(model, list(scope.locales), concurrency, batch_size, budget, redo)
    if dry_run:
        report, estimate = translating.dry_run(scope, options)
    else:
        report, estimate = translating.translate_tree(scope, options), None
    print_report(report, estimate, as_json=as_json)
    raise typer.Exit(_exit_status(report))


def _exit_status(report: SessionReport) -> int:
    if report.status is Status.CANCELLED:
        return INTERRUPTED
    if report.error and report.error.kind is FailureKind.CONFIGURATION:
        return 2
    is_stale = any(item.status is ItemStatus.STALE for item in report.items)
    return int(is_stale or report.status is not Status.SUCCEEDED)
