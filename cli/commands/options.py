"""Options that several commands read in the same way."""

from typing import Annotated

import typer


def split_list(given: list[str] | None) -> list[str] | None:
    """An option may be repeated, and each value may name several things, as `de,fr` does."""
    if not given:
        return None
    names = " ".join(given).replace(",", " ").split()
    # No name would mean all, which an unset shell variable must not bring about.
    if not names:
        raise typer.BadParameter("it is empty")
    return names


Locales = Annotated[
    list[str] | None,
    typer.Option("--locale", metavar="CODE...", callback=split_list, help="Only these locales."),
]
