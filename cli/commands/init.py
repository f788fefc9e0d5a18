"""`dragoman init`"""

import os
import shlex
from pathlib import Path
from typing import Annotated

import typer

from cli.output import count, inert, print_json, stdout
from dragoman.config.layers import DOCUMENT_NAME
from dragoman.config.providers import DEFAULT_MODELS, split_model
from dragoman.detection.drafting import ConfigDraft, draft_config
from dragoman.detection.layout import Layout, matching_items
from dragoman.model.failures import ConfigError
from dragoman.model.locales import is_locale
from dragoman.providers.credentials import has_key_in_environment, own_server_variable
from dragoman.repository.working_tree import WorkingTree, find_root

_UNTOUCHED = " (no translations so far, so `targets: []`)"
_NO_MODEL = (
    f"No provider's key is set, so no model is chosen. Set one, such as OPENAI_API_KEY, and add "
    f"`model: {DEFAULT_MODELS[0]}` to {DOCUMENT_NAME}. Without a key, `--model pseudo/accents` "
    "tries the layout out, and `--model local/t5-small` gives drafts in de, fr and ro."
)


def command(
    path: Annotated[Path, typer.Argument(help="The repository.")] = Path(),
    model: Annotated[
        str | None, typer.Option(metavar="ID", help="Use this provider/model.")
    ] = None,
    locale: Annotated[
        list[str] | None,
        typer.Option(metavar="CODE...", help="These targets, instead of those that exist."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Write a first L10N.md, from what is in the repository."""
    top = find_root(path)
    for existing in (top / DOCUMENT_NAME, path / DOCUMENT_NAME):
        if os.path.lexists(existing):
            raise ConfigError(f"{existing} exists already, and is left as it is.")
    model, model_note = _choose_model(model)
    draft = draft_config(WorkingTree(path), _locales(locale or []), model)
    _write(path, draft.documents)
    notes = [*draft.notes, *filter(None, [model_note])]
    if top != path.resolve():
        notes.append(f"The service reads only an {DOCUMENT_NAME} at the repository's top, {top}.")
    place = [] if path.resolve() == Path.cwd() else [str(path)]
    trial = [] if model else ["--model", DEFAULT_MODELS[0]]
    next_command = shlex.join(["dragoman", "translate", *place, *trial, "--dry-run"])
    if as_json:
        print_json(_as_json(draft, model) | {"notes": notes, "next": next_command})
    else:
        _print(draft, notes, next_command)


def _locales(given: list[str]) -> list[str]:
    codes = [code for each in given for code in each.replace(",", " ").split()]
    if wrong := [code for code in codes if not is_locale(code)]:
        raise ConfigError(f"`{wrong[0]}` is not a locale code such as de, pt-BR or zh_Hans")
    return codes


def _choose_model(asked: str | None) -> tuple[str | None, str]:
    """With a note on the choice."""
    if asked is not None:
        split_model(asked)
        return asked, ""
    model = next(filter(has_key_in_environment, DEFAULT_MODELS), None)
    if model is None:
        return None, _NO_MODEL
    provider = split_model(model)[0]
    if not provider.models and (variable := own_server_variable(model)):
        # Often a gateway to the provider, so the usual model is still the best guess.
        return model, (
            f"The model is {model}, but {variable} names a server of your own. If that lacks "
            f"it, write `model: {provider.name}/NAME` in {DOCUMENT_NAME}, with one that it has."
        )
    return model, f"The model is {model}, since a key for {provider.name} is set."


def _write(root: Path, documents: dict[str, str]) -> None:
    # The root's comes last, so that a run which fails can be repeated.
    for name, text in reversed(documents.items()):
        try:
            with (root / name).open("x", encoding="utf-8", newline="\n") as file:
                file.write(text)
        except OSError as error:
            raise ConfigError(f"{root / name}: {error.strerror}") from error


def _as_json(draft: ConfigDraft, model: str | None) -> dict[str, object]:
    shown = ("name", "folder", "sources", "locales", "targets", "advice")
    return {
        "status": "succeeded",
        "written": list(draft.documents),
        "source_language": draft.config.source_locale,
        "targets": draft.targets,
        "model": model,
        "source_files": len({item.source for item in draft.config.items}),
        "layouts": [{name: getattr(each, name) for name in shown} for each in draft.layouts],
    }


def _extent(draft: ConfigDraft, layout: Layout) -> str:
    if not layout.targets:
        return "It has no translations so far. To start, fill in its `targets: []`."
    targets = {item.target for item in matching_items(draft.config.items, layout)}
    return f"{count(len(targets), 'target file')}, {len(targets & draft.new_files)} new."


def _print(draft: ConfigDraft, notes: list[str], next_command: str) -> None:
    for layout in draft.layouts:
        found = f", with {', '.join(layout.locales)}" if layout.locales else ""
        stdout.print(inert(f"Found {layout.title}{found}"), style="bold")
        lines = [
            f"{pattern} → {template}{_UNTOUCHED * (pattern in layout.untouched)}"
            for pattern, template in layout.sources.items()
        ]
        for line in [*lines, _extent(draft, layout), *layout.advice.splitlines()]:
            # Lines to paste must not be wrapped.
            stdout.print(inert(f"  {line}"))
    files = count(len({item.source for item in draft.config.items}), "file")
    sources = {item.source_locale for item in draft.config.items} or {draft.config.source_locale}
    languages = f"from {' and '.join(sorted(sources))} into {', '.join(draft.targets)}"
    stdout.print(inert(f"\nWrote {', '.join(draft.documents)}: {files} {languages}."))
    for note in notes:
        stdout.print(inert(note))
    stdout.print(inert(f"\nEdit it as you like. Then, for an estimate: {next_command}"))
