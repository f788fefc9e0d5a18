"""The commands of `dragoman project` for the glossary, the context and proposals for them."""

import sys
from typing import Annotated

import typer

from cli.client import AsJson, Client, Slug, project_path
from cli.output import count, inert, print_json, stderr, stdout
from cli.tables import print_done, print_fields, print_list, print_table
from dragoman.config.glossary.terms import normal_term
from dragoman.model.failures import ConfigError

commands = typer.Typer()
glossary = typer.Typer(no_args_is_help=True, help="Edit a project's own glossary.")
proposals = typer.Typer(no_args_is_help=True, help="Decide on what the analyses propose.")
commands.add_typer(glossary, name="glossary")
commands.add_typer(proposals, name="proposals")

Ids = Annotated[list[int], typer.Argument(metavar="ID...")]


@glossary.command("list")
def list_terms(
    slug: Slug,
    text: Annotated[str, typer.Argument(help="Only terms that have this text.")] = "",
    as_json: AsJson = False,
) -> None:
    """List the terms."""
    terms = Client().get_all(project_path(slug, "glossary"), q=text)
    print_list(terms, ("source", "translations"), as_json)


@glossary.command("set")
def set_term(
    slug: Slug,
    term: str,
    translations: Annotated[list[str], typer.Argument(metavar="LOCALE=TEXT...")],
    as_json: AsJson = False,
) -> None:
    """Add a term or translations of it, as in: set acme/docs workspace de=Arbeitsbereich"""
    if wrong := [each for each in translations if "=" not in each]:
        raise ConfigError(f"{wrong[0]} is not LOCALE=TEXT, such as de=Arbeitsbereich")
    body = {"source": term, "translations": dict(each.split("=", 1) for each in translations)}
    saved = Client().call("POST", project_path(slug, "glossary"), body)
    print_done(saved, f"Saved {saved['source']}.", as_json)


@glossary.command()
def remove(slug: Slug, term: str, as_json: AsJson = False) -> None:
    """Remove a term with all its translations."""
    try:
        source = normal_term(term)
    except ValueError as error:
        raise ConfigError(str(error)) from None
    client = Client()
    found = client.get_all(project_path(slug, "glossary"), q=source)["items"]
    row = next((row for row in found if row["source"] == source), None)
    if row is None:
        raise ConfigError(f"the glossary of {slug} has no term {source!r}")
    client.call("DELETE", project_path(slug, "glossary", str(row["id"])))
    print_done(row, f"Removed {source}.", as_json)


@glossary.command("import")
def import_terms(
    slug: Slug,
    file: Annotated[typer.FileBinaryRead, typer.Argument(help="A CSV file; - is stdin.")],
    replace: Annotated[
        bool, typer.Option("--replace", help="Remove the terms that the file lacks.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Add the terms of a CSV file."""
    path = project_path(slug, "glossary.csv")
    done = Client().call("POST", path, file.read(), replace=replace)
    print_done(
        done, f"Imported {count(done['terms'], 'term')}: {', '.join(done['locales'])}.", as_json
    )


@glossary.command()
def export(slug: Slug) -> None:
    """Print the terms as CSV."""
    sys.stdout.buffer.write(Client().download(project_path(slug, "glossary.csv")))


@proposals.command("list")
def list_proposals(slug: Slug, as_json: AsJson = False) -> None:
    """List the open proposals."""
    found = Client().get_all(project_path(slug, "proposals"))
    if as_json:
        return print_json(found)
    terms = [each for each in found["items"] if each["kind"] == "term"]
    print_table(terms, ("id", "text", "translations", "reason"))
    for each in found["items"]:
        if each["kind"] == "context":
            stdout.print(inert(f"\n{each['id']}  context: {each['reason']}\n{each['text']}"))
    return None


@proposals.command()
def accept(slug: Slug, ids: Ids, as_json: AsJson = False) -> None:
    """Add terms to the glossary, or make a context the project's."""
    done = Client().call("POST", project_path(slug, "proposals", "accept"), {"ids": ids})
    print_done(done, f"Accepted {count(done['count'], 'proposal')}.", as_json)


@proposals.command()
def dismiss(slug: Slug, ids: Ids, as_json: AsJson = False) -> None:
    """Turn proposals down, so that they are not made again."""
    done = Client().call("POST", project_path(slug, "proposals", "dismiss"), {"ids": ids})
    print_done(done, f"Dismissed {count(done['count'], 'proposal')}.", as_json)


@commands.command()
def context(
    slug: Slug,
    text: Annotated[str | None, typer.Argument(help='A new context; "" removes it.')] = None,
    as_json: AsJson = False,
) -> None:
    """Show or set what every request tells the model about the project."""
    client, path = Client(), project_path(slug, "context")
    held = client.call("GET", path) if text is None else client.call("PUT", path, {"text": text})
    if as_json:
        print_json(held)
    else:
        stdout.print(inert(held["text"]))


@commands.command()
def analysis(slug: Slug, as_json: AsJson = False) -> None:
    """Show what the latest analyses of the repository and the website found."""
    found = Client().call("GET", project_path(slug, "analysis"))
    if as_json:
        print_json(found)
        return
    if report := found["repository"]:
        print_fields(report, ("commit", "finished_at", "problems"))
        print_table(report["frameworks"], ("name", "folder", "source_locale", "locales"))
        columns = ("locale", "documents", "catalogs", "keys", "translated_keys")
        print_table(report["translations"], columns)
        if report["suggested_config"]:
            stdout.print(inert(f"\nAn L10N.md to start from:\n{report['suggested_config']}"))
    if report := found["website"]:
        print_fields(report, ("website", "finished_at", "model", "pages"))
    if not any(found.values()):
        stderr.print(f"There is none yet: dragoman project run {slug} repo_analysis")
