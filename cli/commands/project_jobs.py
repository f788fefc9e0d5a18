"""The commands of `dragoman project` that concern jobs."""

from typing import Annotated

import typer

from cli.client import AsJson, Client, Limit, Reply, Slug, Wait, project_path
from cli.commands.options import Locales
from cli.output import print_findings, print_json, stdout
from cli.tables import print_fields, print_list, print_table
from dragoman.model.failures import Finding
from dragoman.service.types.jobs import JobType

commands = typer.Typer()

JobId = Annotated[str, typer.Argument(metavar="JOB")]

_ACTION_COLUMNS = ("at", "action", "details")


@commands.command()
def run(
    slug: Slug,
    job_type: Annotated[JobType, typer.Argument(metavar="TYPE", help=", ".join(JobType))],
    locale: Locales = None,
    pull_request: Annotated[
        bool, typer.Option("--pull-request", help="For a sync: also publish what git lacks.")
    ] = False,
    wait: Wait = False,
    as_json: AsJson = False,
) -> None:
    """Start a job."""
    client, locales = Client(), locale or []
    body = {"type": job_type, "pull_request": pull_request}
    where = {"locale": locales[0]} if len(locales) == 1 else {"locales": locales}
    job = client.call("POST", project_path(slug, "jobs"), {**body, **where})
    if wait:
        job = client.poll(project_path(slug, "jobs", job["id"]), lambda job: job["finished_at"])
    _print_job(job, as_json)
    if wait and job["status"] != "succeeded":
        raise typer.Exit(1)


@commands.command()
def jobs(slug: Slug, limit: Limit = 20, as_json: AsJson = False) -> None:
    """List a project's jobs."""
    page = Client().call("GET", project_path(slug, "jobs"), limit=limit)
    print_list(page, ("id", "type", "status", "trigger", "created_at"), as_json)


@commands.command()
def job(slug: Slug, job_id: JobId, as_json: AsJson = False) -> None:
    """Show a job with its messages and actions."""
    _print_job(Client().call("GET", project_path(slug, "jobs", job_id)), as_json)


@commands.command()
def cancel_job(slug: Slug, job_id: JobId, as_json: AsJson = False) -> None:
    """Cancel a job, so that it holds up its lane no longer."""
    _print_job(Client().call("POST", project_path(slug, "jobs", job_id, "cancel")), as_json)


@commands.command()
def activity(slug: Slug, limit: Limit = 50, as_json: AsJson = False) -> None:
    """Show a project's activity log."""
    page = Client().call("GET", project_path(slug, "activity"), limit=limit)
    print_list(page, _ACTION_COLUMNS, as_json)


def _print_job(job: Reply, as_json: bool) -> None:
    if as_json:
        print_json(job)
        return
    print_fields(job, ("id", "type", "status", "error", "session", "created_at", "finished_at"))
    message_columns = ("type", "locale", "status", "attempts", "error")
    for rows, columns in ((job["messages"], message_columns), (job["activity"], _ACTION_COLUMNS)):
        if rows:
            stdout.print()
            print_table(rows, columns)
    print_findings(Finding("problem", text, is_error=False) for text in job["problems"])
