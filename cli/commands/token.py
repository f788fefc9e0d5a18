"""`dragoman token`"""

import re
from datetime import UTC, date, datetime, time, timedelta
from typing import Annotated

import typer

from cli.client import AsJson, Client, Reply
from cli.commands.options import Locales, split_list
from cli.output import print_json, stderr, stdout
from cli.tables import print_done, print_list
from dragoman.model.failures import ConfigError
from dragoman.service.store.tokens import Role

command = typer.Typer(no_args_is_help=True, help="Manage the tokens of a running service.")


@command.command()
def create(
    name: Annotated[str, typer.Argument(help="Who or what will hold it.")],
    role: Annotated[Role, typer.Option()] = Role.READER,
    account: Annotated[str | None, typer.Option(help="By default your token's own.")] = None,
    projects: Annotated[
        list[str] | None,
        typer.Option(
            "--project", metavar="ACCOUNT/PROJECT", callback=split_list, help="Only these projects."
        ),
    ] = None,
    locales: Locales = None,
    expires: Annotated[
        str | None,
        typer.Option(metavar="WHEN", help="After 12h or 30d, or at the end of 2027-03-31 in UTC."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Issue a token for one account. It is shown only this once."""
    new = {"name": name, "role": role, "account": account}
    limits = {
        "projects": projects,
        "locales": locales,
        "expires_at": None if expires is None else _expiry(expires).isoformat(),
    }
    # A service of an earlier release refuses even an empty field that it does not know.
    given = {field: value for field, value in limits.items() if value is not None}
    issued = Client().call("POST", "/tokens", {**new, **given})
    if as_json:
        print_json(issued)
    else:
        stderr.print(f"Token {issued['id']}, {role} of {_limits(issued)}, shown only this once:")
        stdout.print(issued["token"])


@command.command("list")
def list_tokens(as_json: AsJson = False) -> None:
    """List tokens, without their secrets."""
    columns = ("id", "name", "account", "role", "projects", "locales")
    page = Client().get_all("/tokens")
    if not as_json:
        # A dash is for a token whose projects are all deleted.
        unlimited = {"projects": "all", "locales": "all", "expires_at": "never"}
        for token in page["items"]:
            token |= {name: word for name, word in unlimited.items() if token.get(name) is None}
    print_list(page, (*columns, "created_at", "expires_at", "revoked_at"), as_json)


@command.command()
def revoke(token_id: Annotated[int, typer.Argument(metavar="ID")], as_json: AsJson = False) -> None:
    """Revoke a token at once."""
    revoked = Client().call("DELETE", f"/tokens/{token_id}")
    print_done(revoked, f"Revoked token {token_id}.", as_json)


def _expiry(typed: str) -> datetime:
    try:
        if span := re.fullmatch(r"(\d{1,6}) ?([hd])", typed.strip().lower()):
            return datetime.now(UTC) + timedelta(hours=int(span[1]) * {"h": 1, "d": 24}[span[2]])
        return datetime.combine(date.fromisoformat(typed.strip()) + timedelta(1), time(), UTC)
    except (ValueError, OverflowError):
        raise ConfigError(
            f"--expires {typed}: give hours, days or a last day, such as 12h, 30d or 2027-03-31"
        ) from None


def _limits(token: Reply) -> str:
    words = [", ".join(token.get("projects") or [token["account"]])]
    if locales := token.get("locales"):
        words.append(f"in {', '.join(locales)}")
    if expiry := token.get("expires_at"):
        words.append(f"until {datetime.fromisoformat(expiry):%Y-%m-%d %H:%M} UTC")
    return " ".join(words)
