"""Finds the command, and turns errors into exit statuses."""

import sys
from dataclasses import asdict
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from cli.output import print_findings, print_json
from dragoman.model.failures import ConfigError, DragomanError, Finding
from dragoman.model.locales import is_locale
from dragoman.model.reports import SessionReport, Status

# Each module has a `command`: a function, or a Typer application for a group.
COMMANDS = (
    *("init", "translate", "check", "approve", "evaluate", "memory", "mcp"),
    *("serve", "api", "worker", "runner", "migrate"),
    *("project", "session", "token"),
)


def run(typed: list[str]) -> None:
    arguments = _one_option_per_locale(typed)
    try:
        _application(arguments[:1])(arguments, prog_name="dragoman")
    except DragomanError as error:
        print_findings([Finding(error.kind, str(error))])
        _report_as_json(arguments, error)
        sys.exit(2 if isinstance(error, ConfigError) else 1)
    except SystemExit as ending:
        # Typer ends the process while it handles an unknown option or a wrong value.
        if isinstance(cause := ending.__context__, typer.TyperException):
            _report_as_json(arguments, ConfigError(cause.format_message()))
        raise


def _report_as_json(arguments: list[str], error: DragomanError) -> None:
    if "--json" in arguments:
        print_json(asdict(SessionReport(None, Status.FAILED, error=error.failure)))


def _one_option_per_locale(arguments: list[str]) -> list[str]:
    """Lets `--locale de fr` stand for `--locale de --locale fr`. A folder `fr` is then `./fr`."""
    spelled_out: list[str] = []
    for argument in arguments:
        if spelled_out[-2:-1] == ["--locale"] and _is_meant_as_locale(argument):
            spelled_out.append("--locale")
        spelled_out.append(argument)
    return spelled_out


def _is_meant_as_locale(argument: str) -> bool:
    """Folders such as `app`, `src` and `po` have the form of a code too."""
    if not Path(argument).exists():
        return is_locale(argument)
    # Imported here, since most runs can do without Babel.
    from dragoman.detection.codes import is_code

    return is_code(argument)


def _application(asked: list[str]) -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_root)
    # Only the command that runs is imported, so that one with nothing to do ends at once.
    for name in [name for name in COMMANDS if name in asked] or COMMANDS:
        command = import_module(f"cli.commands.{name}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        typer.echo(f"dragoman {version('dragoman')}")
        raise typer.Exit


def _root(
    _version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    """Continuous localization: translate Markdown and catalogs."""
