"""`dragoman token`"""

from typing import Annotated

import typer

from cli.client import AsJson, Client
from cli.output import print_json, stderr, stdout
from cli.tables import print_done, print_list
from dragoman.service.store.tokens import Role

command = typer.Typer(no_args_is_help=True, help="Manage the tokens of a running service.")


@command.command()
def create(
    name: Annotated[str, typer.Argument(help="Who or what will hold it.")],
    role: Annotated[Role, typer.Option()] = Role.READER,
    account: Annotated[str | None, typer.Option(help="By default your token's own.")] = None,
    as_json: AsJson = False,
) -> None:
    """Issue a token for one account. It is shown only this once."""
    issued = Client().call("POST", "/tokens", {"name": name, "role": role, "account": account})
    if as_json:
        print_json(issued)
    else:
        stderr.print(f"Token {issued['id']}, {role} of {issued['account']}, shown only this once:")
        stdout.print(issued["token"])


@command.command("list")
def list_tokens(as_json: AsJson = False) -> None:
    """List tokens, without their secrets."""
    columns = ("id", "name", "account", "role", "created_at", "revoked_at")
    print_list(Client().get_all("/tokens"), columns, as_json)


@command.command()
def revoke(token_id: Annotated[int, typer.Argument(metavar="ID")], as_json: AsJson = False) -> None:
    """Revoke a token at once."""
    revoked = Client().call("DELETE", f"/tokens/{token_id}")
    print_done(revoked, f"Revoked token {token_id}.", as_json)
