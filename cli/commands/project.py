"""`dragoman project`"""

import secrets
import sys
from pathlib import Path
from typing import Annotated, BinaryIO

import typer

from cli.client import AsJson, Client, Reply, Slug, project_path
from cli.commands import project_glossary, project_jobs, project_memory
from cli.output import print_findings, print_json, stderr
from cli.tables import print_done, print_fields, print_list
from dragoman.model.failures import ConfigError, Finding
from dragoman.service.forges.registry import ForgeKind
from dragoman.service.types.reviewers import read_names, read_reviewers

command = typer.Typer(no_args_is_help=True, help="Manage the projects of a running service.")

Settings = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="SETTING=VALUE...",
        help="repository, forge, forge_api, default_branch, model, cdn, cdn_unmerged, "
        "automatic_sessions, validation_allowed, monthly_budget, poll_interval, website, "
        "branches (feature/*,fix/*), pull_requests (one or per_locale) or reviewers "
        "(de:anna,ben,ja:kenji). "
        "An empty value clears a setting that has no default.",
    ),
]
SecretFile = Annotated[
    typer.FileBinaryRead | None, typer.Option(metavar="FILE", help="- is stdin.")
]

_LISTS = {"branches": read_names, "reviewers": read_reviewers}
# Stands in for an answer of the API that has no body.
_SUCCEEDED = {"status": "succeeded"}


@command.command()
def create(
    slug: Slug,
    repository: Annotated[str, typer.Argument(help="An address to clone from, or a path.")],
    settings: Settings = None,
    forge: Annotated[ForgeKind | None, typer.Option(help="Where pull requests go.")] = None,
    token_file: SecretFile = None,
    webhook_secret_file: SecretFile = None,
    as_json: AsJson = False,
) -> None:
    """Set a project up. Unless a webhook secret is given, one is made and shown."""
    secret = _text(webhook_secret_file) if webhook_secret_file else secrets.token_hex(24)
    body = {
        "slug": slug,
        "repository": str(Path(repository).resolve()) if Path(repository).is_dir() else repository,
        "forge": forge,
        "webhook_secret": secret,
        "forge_credential": {"token": _text(token_file)} if token_file else None,
    }
    client = Client()
    project = client.call("POST", "/projects", body | _parsed(settings))
    project["webhook_url"] = f"{client.url}/webhooks/{slug}"
    if not webhook_secret_file:
        project["webhook_secret"] = secret
    _print(project, as_json)


@command.command("list")
def list_projects(as_json: AsJson = False) -> None:
    """List the projects that the token can see."""
    columns = ("slug", "forge", "repository", "repository_error")
    print_list(Client().get_all("/projects"), columns, as_json)


@command.command()
def show(slug: Slug, as_json: AsJson = False) -> None:
    """Show a project's settings."""
    _print(Client().call("GET", project_path(slug)), as_json)


@command.command()
def branches(slug: Slug, as_json: AsJson = False) -> None:
    """List the translation branches, with their pull requests."""
    page = Client().call("GET", project_path(slug, "branches"))
    for branch in [] if as_json else page["items"]:
        session, pull_request = branch["session"] or {}, branch["pull_request"] or {}
        branch["status"] = branch["waiting_for"] or session.get("status")
        branch["pull_request"] = pull_request.get("url")
    print_list(page, ("name", "base", "locale", "status", "pull_request"), as_json)


@command.command()
def check(slug: Slug, as_json: AsJson = False) -> None:
    """Try the repository and its forge with the stored credential."""
    checked = Client().call("POST", project_path(slug, "connection"))
    if as_json:
        print_json(checked)
    else:
        print_findings(Finding("connection", text, is_error=False) for text in checked["warnings"])
        stderr.print(f"{slug} is connected.")


@command.command("set")
def change(slug: Slug, settings: Settings, as_json: AsJson = False) -> None:
    """Change settings, as in: set acme/docs cdn=true monthly_budget=20"""
    _print(Client().call("PATCH", project_path(slug), _parsed(settings)), as_json)


@command.command()
def delete(
    slug: Slug,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
    as_json: AsJson = False,
) -> None:
    """Delete a project with its keys, history and CDN files. The repository is untouched."""
    if not yes:
        typer.confirm(f"Delete {slug}, and any translations not yet in git?", abort=True, err=True)
    Client().call("DELETE", project_path(slug))
    print_done(_SUCCEEDED, f"Deleted {slug}.", as_json)


@command.command()
def credential(
    slug: Slug,
    name: Annotated[str, typer.Argument(help="forge, webhook, or a provider such as openai.")],
    base_url: Annotated[str | None, typer.Option(help="A provider's own endpoint.")] = None,
    username: Annotated[str | None, typer.Option(help="The owner of a forge token.")] = None,
    ssh_host_key_file: Annotated[
        typer.FileBinaryRead | None,
        typer.Option(metavar="FILE", help="From ssh-keyscan. The secret is then an SSH key."),
    ] = None,
    token_file: Annotated[
        typer.FileBinaryRead | None,
        typer.Option(metavar="FILE", help="A token for pull requests, beside an SSH key."),
    ] = None,
    app_id: Annotated[
        str | None, typer.Option(help="A GitHub App. The secret is then its private key.")
    ] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Remove it instead.")] = False,
    as_json: AsJson = False,
) -> None:
    """Store a secret, which is read from stdin or asked for."""
    client, path = Client(), project_path(slug, "credentials", name)
    if remove:
        client.call("DELETE", path)
        return print_done(_SUCCEEDED, f"Removed the {name} credential of {slug}.", as_json)
    host_key = _text(ssh_host_key_file) if ssh_host_key_file else None
    forge_field = "ssh_key" if host_key else "app_key" if app_id else "token"
    field = {"webhook": "secret", "forge": forge_field}.get(name, "key")
    given = {"base_url": base_url, "username": username, "ssh_host_key": host_key, "app_id": app_id}
    given["token"] = _text(token_file) if token_file else None
    body = {key: value for key, value in given.items() if value}
    if field not in body:
        body[field] = _read_secret(field)
        # An endpoint may need no key. Otherwise this is a slip, and would wipe the stored secret.
        if not (body[field] or base_url):
            raise ConfigError(f"the {field} is empty, so the {name} credential stays as it is")
    client.call("PUT", path, body)
    return print_done(_SUCCEEDED, f"Stored the {name} credential of {slug}.", as_json)


@command.command()
def reseal(as_json: AsJson = False) -> None:
    """Encrypt all stored credentials under the first key of the service's DRAGOMAN_SECRET_KEY."""
    _print(Client().call("POST", "/credentials/reseal"), as_json)


command.add_typer(project_jobs.commands)
command.add_typer(project_glossary.commands)
command.add_typer(project_memory.commands, name="memory")


def _parsed(settings: list[str] | None) -> dict[str, object]:
    parsed: dict[str, object] = {}
    for setting in settings or []:
        name, equals, value = setting.partition("=")
        if not equals:
            raise ConfigError(f"{setting} is not SETTING=VALUE, such as cdn=true")
        name = name.replace("-", "_")
        parsed[name] = _LISTS[name](value) if name in _LISTS else value or None
    return parsed


def _read_secret(label: str) -> str:
    if sys.stdin.isatty():
        return str(typer.prompt(label, default="", show_default=False, hide_input=True, err=True))
    return _text(sys.stdin.buffer)


def _text(file: BinaryIO) -> str:
    """Bytes that are not UTF-8 are refused when they are sent, as those of an argument are."""
    return file.read().decode("utf-8-sig", "surrogateescape").replace("\r\n", "\n").strip()


def _print(reply: Reply, as_json: bool) -> None:
    if as_json:
        print_json(reply)
    else:
        # The version is a digest of each field, for programs to send back.
        print_fields(reply, [name for name in reply if name != "version"])
