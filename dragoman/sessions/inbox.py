"""What an agent has handed in, and no target holds yet. It outlives the agent's server."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from dragoman.model.digests import digest
from dragoman.model.failures import FailureKind, FileError
from dragoman.model.items import Item
from dragoman.repository.locks import folder_lock
from dragoman.repository.working_tree import WorkingTree


@dataclass
class HandedIn:
    """For one item."""

    # By need id, those that passed their checks.
    translations: dict[str, str] = field(default_factory=dict)
    # By need id, the digest of the text that was last turned down.
    turned_down: dict[str, str] = field(default_factory=dict)
    # Why the file made from the translations was turned down, and those that may be to blame.
    rejection: str = ""
    blamed: list[str] = field(default_factory=list)
    # The versions that the item's files went through by the agent's own writes, the latest last.
    versions: list[str] = field(default_factory=list)

    @property
    def usable(self) -> dict[str, str]:
        return {name: text for name, text in self.translations.items() if name not in self.blamed}


# Stands for the model in the recipe of an agent's text, which a refresh therefore replaces.
AGENT = "agent"

_JSON = TypeAdapter(HandedIn)


@dataclass(frozen=True)
class Inbox:
    folder: Path

    def read(self, item: Item) -> HandedIn:
        with self._explaining(), suppress(FileNotFoundError):
            try:
                return _JSON.validate_json(self._file(item).read_bytes())
            except ValidationError:
                cause = "it is damaged: delete it, and hand the file's translations in again"
                raise FileError(
                    FailureKind.TARGET_READ, str(self._file(item)), None, cause
                ) from None
        return HandedIn()

    @contextmanager
    def changing(self, item: Item) -> Iterator[HandedIn]:
        """Several servers may share a working tree, so they take turns."""
        with self._explaining():
            self.folder.mkdir(parents=True, exist_ok=True)
        with folder_lock(self.folder):
            held = self.read(item)
            yield held
            with self._explaining():
                self._write(self._file(item), held)

    def forget(self, items: Iterable[Item]) -> None:
        """Their targets are written, so a text that is deleted there must not come back."""
        with self._explaining(), folder_lock(self.folder):
            for item in items:
                self._file(item).unlink(missing_ok=True)

    def _write(self, file: Path, held: HandedIn) -> None:
        if held == HandedIn():
            file.unlink(missing_ok=True)
        else:
            draft = file.with_suffix(".draft")
            draft.write_bytes(_JSON.dump_json(held))
            draft.replace(file)

    def _file(self, item: Item) -> Path:
        return self.folder / f"{digest(item.id)}.json"

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            cause = f"handed-in translations cannot be kept here: {error.strerror}"
            raise FileError(FailureKind.PUBLICATION, str(self.folder), None, cause) from error


def inbox_of(tree: WorkingTree, home: Path) -> Inbox:
    return Inbox(tree.cache_file("handed-in") or home / "handed-in" / digest(str(tree.root)))
