"""The commands of `dragoman project` for the translation memory."""

import sys
from typing import Annotated

import typer

from cli.client import AsJson, Client, Slug, project_path
from cli.output import count
from cli.tables import print_done

commands = typer.Typer(no_args_is_help=True, help="Exchange a project's translation memory as TMX.")


@commands.command("import")
def import_memory(
    slug: Slug,
    file: Annotated[typer.FileBinaryRead, typer.Argument(help="A TMX file; - is stdin.")],
    as_json: AsJson = False,
) -> None:
    """Add the pairs of a TMX file."""
    done = Client().call("POST", project_path(slug, "memory.tmx"), file.read())
    counts = (f"{count(number, 'pair')} for {code}" for code, number in done["pairs"].items())
    print_done(done, f"Imported {', '.join(counts)}.", as_json)


@commands.command()
def export(
    slug: Slug,
    locale: Annotated[str | None, typer.Option(metavar="CODE", help="Only this locale.")] = None,
) -> None:
    """Print the project's translations as TMX."""
    query = {"locale": locale} if locale else {}
    sys.stdout.buffer.write(Client().download(project_path(slug, "memory.tmx"), **query))


@commands.command()
def clear(slug: Slug, as_json: AsJson = False) -> None:
    """Remove every imported pair."""
    done = Client().call("DELETE", project_path(slug, "memory.tmx"))
    print_done(done, "Removed the imported pairs.", as_json)
