"""`dragoman session`"""

from typing import Annotated

import typer

from cli.client import AsJson, Client, Limit, Reply, Slug, Wait, project_path
from cli.commands.options import Locales
from cli.output import print_findings, print_items, print_json, stdout
from cli.tables import print_fields, print_list, print_table
from dragoman.model.reports import SessionReport
from dragoman.service.store.json_values import from_json

command = typer.Typer(no_args_is_help=True, help="Manage the sessions of a running service.")

SessionId = Annotated[str, typer.Argument(metavar="SESSION")]
Branch = Annotated[str | None, typer.Option(metavar="NAME", help="A feature branch.")]

_COLUMNS = ("id", "status", "branch", "commit", "continues", "queued_at", "error")
_FIELDS = ("id", "status", "commit", "engine", "usage", "queued_at", "finished_at")
_OCCASIONAL_FIELDS = ("branch", "error", "waiting_for", "runner", "recovery", "workflow_url")


@command.command()
def start(
    slug: Slug,
    branch: Branch = None,
    model: Annotated[str | None, typer.Option(metavar="ID", help="provider/model")] = None,
    locale: Locales = None,
    concurrency: Annotated[int | None, typer.Option(metavar="N")] = None,
    batch_size: Annotated[int | None, typer.Option(metavar="N")] = None,
    budget: Annotated[float | None, typer.Option(metavar="USD")] = None,
    refresh: Annotated[
        bool, typer.Option("--refresh", help="Redo what other guidance or models made.")
    ] = False,
    force: Annotated[bool, typer.Option("--force", help="Redo all, human text too.")] = False,
    wait: Wait = False,
    as_json: AsJson = False,
) -> None:
    """Translate what is stale at the newest commit."""
    options = {
        "branch": branch,
        "model": model,
        "locales": locale,
        "concurrency": concurrency,
        "batch_size": batch_size,
        "budget": budget,
        "refresh": refresh,
        "force": force,
    }
    client = Client()
    given = {name: value for name, value in options.items() if value is not None}
    started = client.call("POST", project_path(slug, "sessions"), given)
    _report(client, slug, started["id"], wait, as_json)


@command.command("list")
def list_sessions(
    slug: Slug, branch: Branch = None, limit: Limit = 20, as_json: AsJson = False
) -> None:
    """List a project's sessions."""
    wanted = {"branch": branch} if branch else {}
    page = Client().call("GET", project_path(slug, "sessions"), limit=limit, **wanted)
    print_list(page, _COLUMNS, as_json)


@command.command()
def show(slug: Slug, session_id: SessionId, wait: Wait = False, as_json: AsJson = False) -> None:
    """Show a session with its items, failures and lineage."""
    _report(Client(), slug, session_id, wait, as_json)


@command.command()
def cancel(slug: Slug, session_id: SessionId, as_json: AsJson = False) -> None:
    """Stop a session. Its finished work is kept."""
    client = Client()
    cancelled = client.call("POST", project_path(slug, "sessions", session_id, "cancel"))
    _report(client, slug, cancelled["id"], False, as_json)


@command.command()
def retry(slug: Slug, session_id: SessionId, wait: Wait = False, as_json: AsJson = False) -> None:
    """Continue a failed or cancelled session, without paying again for its finished work."""
    client = Client()
    started = client.call("POST", project_path(slug, "sessions", session_id, "retry"))
    _report(client, slug, started["id"], wait, as_json)


def _report(client: Client, slug: str, session_id: str, wait: bool, as_json: bool) -> None:
    path = project_path(slug, "sessions", session_id)
    if wait:
        ended = client.poll(path, lambda session: session["lineage"][-1]["finished_at"])
        path = project_path(slug, "sessions", ended["lineage"][-1]["id"])
    session = client.call("GET", path)
    if as_json:
        print_json(session)
    else:
        _print_session(session)
    if wait and session["status"] != "succeeded":
        raise typer.Exit(1)


def _print_session(session: Reply) -> None:
    occasional = [name for name in _OCCASIONAL_FIELDS if session[name]]
    print_fields(session | {"engine": session["engine"] or "Not recorded"}, [*_FIELDS, *occasional])
    report = from_json(SessionReport, session | {"session": session["id"]})
    print_items(report.items)
    print_findings(report.warnings)
    if len(session["lineage"]) > 1:
        stdout.print()
        print_table(session["lineage"], _COLUMNS)
