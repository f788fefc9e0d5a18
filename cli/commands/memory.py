"""`dragoman memory`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from cli.commands.options import Locales
from cli.output import count, inert, stderr
from dragoman.config.loading import load_config
from dragoman.formats.tmx import write_tmx
from dragoman.model.failures import ConfigError
from dragoman.model.locales import locale_key
from dragoman.model.options import SessionOptions
from dragoman.repository.working_tree import WorkingTree, find_root
from dragoman.sessions.local import whole_checkout
from dragoman.translation.memory.files import TMX_FOLDER, memory_files, pairs_for_project, pairs_in

command = typer.Typer(no_args_is_help=True, help="Exchange the translation memory as TMX.")

Repository = Annotated[Path, typer.Argument(help="The repository, or a folder in it.")]


@command.command("import")
def import_memory(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="A TMX file.")],
    path: Repository = Path(),
) -> None:
    """Check a TMX file, and copy it to .dragoman/memory, where it is to be committed."""
    tree, data = WorkingTree(find_root(path)), file.read_bytes()
    found = pairs_for_project(str(file), data, load_config(tree))
    copy = f"{TMX_FOLDER}/{file.stem}.tmx"
    if tree.read(copy) not in (None, data):
        raise ConfigError(f"{copy} exists and differs. Delete it first, or rename {file}.")
    tree.apply({copy: data})
    counts = (f"{count(len(pairs), 'pair')} for {code}" for code, pairs in found.items())
    stderr.print(inert(f"Imported {', '.join(counts)} into {copy}."))


@command.command()
def export(
    path: Repository = Path(),
    locale: Locales = None,
) -> None:
    """Print the repository's current translations as TMX."""
    tree, items = whole_checkout(find_root(path), SessionOptions(locales=locale or []))
    if not items:
        raise ConfigError("L10N.md has nothing translated, so there is no memory.")
    files = memory_files(tree, items)
    pairs = {
        code: pairs_in(file for file in files if file.locale == code)
        for code in dict.fromkeys(locale_key(item.locale) for item in items)
    }
    sys.stdout.buffer.write(write_tmx(items[0].source_locale, pairs))
