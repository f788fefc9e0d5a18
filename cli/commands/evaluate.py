"""`dragoman evaluate`"""

import asyncio
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from enum import StrEnum
from itertools import product
from pathlib import Path
from typing import Annotated

import typer
from rich.live import Live
from rich.text import Text

from cli.commands.options import Locales
from cli.output import LINE_INTERVAL, count, inert, print_findings, print_json, stderr
from cli.summary import describe_usage
from cli.tables import print_table
from dragoman.config.providers import check_model
from dragoman.model.failures import ConfigError, Finding
from dragoman.model.options import MAX_BATCH_SIZE, MAX_CONCURRENCY, SessionOptions
from dragoman.model.reports import Status
from dragoman.model.usage import Usage
from dragoman.providers.credentials import credential_from_environment
from dragoman.providers.local.weights import prepare
from dragoman.repository.working_tree import find_root
from dragoman.sessions.evaluating import Sample, Score, Trial, hold_out
from dragoman.sessions.local import whole_checkout
from dragoman.sessions.preparing import require_model
from dragoman.settings import load_settings

MAX_SAMPLE = 10_000


class MemoryUse(StrEnum):
    ON = "on"
    OFF = "off"
    BOTH = "both"


def command(
    path: Annotated[Path, typer.Argument(help="The repository, or a folder in it.")] = Path(),
    model: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="A model to try; repeat it. By default, L10N.md's."),
    ] = None,
    locale: Locales = None,
    sample: Annotated[
        int, typer.Option(metavar="N", min=1, max=MAX_SAMPLE, help="Strings for each locale.")
    ] = 100,
    seed: Annotated[int, typer.Option(metavar="N", help="Another seed draws another sample.")] = 0,
    memory: Annotated[
        MemoryUse, typer.Option(help="Whether requests carry the translation memory's pairs.")
    ] = MemoryUse.ON,
    concurrency: Annotated[
        int, typer.Option(metavar="N", min=1, max=MAX_CONCURRENCY, help="Requests at once.")
    ] = SessionOptions.concurrency,
    batch_size: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, max=MAX_BATCH_SIZE, help="Catalog strings per request."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Score models against the repository's human translations. Nothing is written."""
    named = [name.strip() for given in model or () for name in given.split(",")]
    options = SessionOptions(next(iter(named), None), locale or [])
    tree, items = whole_checkout(find_root(path), options)
    samples = list(hold_out(tree, items, sample, seed))
    if not samples:
        raise ConfigError("There is no current translation by a person to compare a model with.")
    models = {
        each.locale: dict.fromkeys(named or (require_model(one.item) for one in each.held_out))
        for each in samples
    }
    for code, names in models.items():
        for name in names:
            check_model(name, items[0].source_locale, code)
    credentials = {n: credential_from_environment(n) for names in models.values() for n in names}
    for name in credentials:
        prepare(name, stderr.print)
    timing = load_settings().timing
    uses = [False, True] if memory is MemoryUse.BOTH else [memory is MemoryUse.ON]
    scores: list[Score] = []

    async def run_trials() -> None:
        for each in samples:
            for name, use in product(models[each.locale], uses):
                with _progress(name, each, use) as show:
                    trial = Trial(
                        name, credentials[name], timing, concurrency, batch_size, use, show
                    )
                    scores.append(await trial.run(tree, each))

    try:
        asyncio.run(run_trials())
    except KeyboardInterrupt:
        # The trials that have ended are paid for.
        _print_scores(scores, Status.CANCELLED, as_json)
        raise
    has_failed = any(score.error for score in scores)
    _print_scores(scores, Status.FAILED if has_failed else Status.SUCCEEDED, as_json)
    raise typer.Exit(int(has_failed))


@contextmanager
def _progress(
    model: str, sample: Sample, with_memory: bool
) -> Iterator[Callable[[int, Usage], None]]:
    """A live line in a terminal, and a plain one now and then elsewhere."""
    total, last_line = len(sample.held_out), time.monotonic()
    # A large sample leaves little in it.
    memory = f"{count(len(sample.memory), 'text')} in the memory" if with_memory else "no memory"
    stderr.print(inert(f"{model}: {count(total, 'string')} into {sample.locale}, with {memory}"))

    def show(done: int, usage: Usage) -> None:
        nonlocal last_line
        state = f"{done:,}/{total:,} strings · {describe_usage(usage)}"
        if stderr.console.is_terminal:
            live.update(Text(state), refresh=True)
        elif time.monotonic() - last_line >= LINE_INTERVAL:
            stderr.print(state)
            last_line = time.monotonic()

    with Live(console=stderr.console, transient=True, auto_refresh=False) as live:
        yield show


def _print_scores(scores: Sequence[Score], status: Status, as_json: bool) -> None:
    if as_json:
        print_json({"status": status, "scores": scores})
    elif rows := [_row(score) for score in scores]:
        print_table(rows, list(rows[0]))
        errors = (Finding(s.error.kind, f"{s.model}: {s.error.message}") for s in scores if s.error)
        print_findings(dict.fromkeys(errors))


def _row(score: Score) -> dict[str, object]:
    usage = score.usage
    return {
        "model": score.model,
        "locale": score.locale,
        "memory": "on" if score.with_memory else "off",
        "strings": score.strings,
        "chrF": None if score.chrf is None else f"{score.chrf:.1f}",
        "doubts": score.doubts,
        "failed": score.failed,
        "requests": usage.requests,
        "tokens": f"{usage.input_tokens:,} in, {usage.output_tokens:,} out",
        "cost": "unknown" if usage.unpriced_requests else f"${usage.cost:.4f}",
    }
