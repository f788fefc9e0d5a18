"""`dragoman evaluate`"""

import asyncio
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from cli.output import count, print_findings, print_json, stderr
from cli.tables import print_table
from dragoman.config.providers import check_model
from dragoman.model.failures import ConfigError, Finding
from dragoman.model.options import MAX_CONCURRENCY, SessionOptions
from dragoman.providers.credentials import credential_from_environment
from dragoman.providers.local.weights import prepare
from dragoman.repository.working_tree import find_root
from dragoman.sessions.evaluating import Score, Trial, hold_out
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
    locale: Annotated[
        list[str] | None, typer.Option(metavar="CODE...", help="Only these target locales.")
    ] = None,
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

    async def run_trials() -> list[Score]:
        scores = []
        for each in samples:
            for name in models[each.locale]:
                stderr.print(f"{name}: {count(len(each.held_out), 'string')} into {each.locale}")
                for use in uses:
                    trial = Trial(name, credentials[name], timing, concurrency, use)
                    scores.append(await trial.run(tree, each))
        return scores

    scores = asyncio.run(run_trials())
    errors = [Finding(s.error.kind, f"{s.model}: {s.error.message}") for s in scores if s.error]
    if as_json:
        print_json({"status": "failed" if errors else "succeeded", "scores": scores})
    else:
        rows = [_row(score) for score in scores]
        print_table(rows, list(rows[0]))
        print_findings(dict.fromkeys(errors))
    raise typer.Exit(int(bool(errors)))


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
