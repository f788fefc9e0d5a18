"""Holds a person's text to the rules that a model's reply must pass."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from dragoman.formats.catalog import Catalog, Key
from dragoman.formats.checks import fit_phrase
from dragoman.model.units import Phrase
from dragoman.service.store.catalogs import StoredFiles, read_files
from dragoman.service.store.database import Connection
from dragoman.service.types.refusals import InvalidError, NotFoundError
from dragoman.service.types.translations import Text, forms_of, text_of
from dragoman.state.files import Files

OPEN_CATALOGS = 8


@dataclass(frozen=True)
class OpenCatalog:
    catalog: Catalog
    # By key.
    messages: Mapping[str, Key]

    def message(self, key: str) -> Key:
        if key not in self.messages:
            raise NotFoundError(f"{key} takes no translation in this language's file")
        return self.messages[key]

    def checked(self, key: str, value: Text) -> Text:
        """The value with its source's white space at the edges. `InvalidError` names its fault."""
        units = self.message(key).forms
        forms = forms_of(value)
        # A language such as Japanese has one plural form, which needs no name.
        if isinstance(value, str) and len(units) == 1:
            forms = dict.fromkeys(units, value)
        if forms.keys() != units.keys():
            wanted = "a string" if "" in units else f"an object with the forms {', '.join(units)}"
            raise InvalidError(f"{key}: the value must be {wanted}")
        fitted = {
            form: fit_phrase(Phrase(unit.source), forms[form]) for form, unit in units.items()
        }
        for form, unit in units.items():
            for finding in self.catalog.check(unit, fitted[form], strict=True):
                if finding.is_error:
                    raise InvalidError(finding.message)
        return text_of(fitted)


def fault_of(catalog: Catalog, key: Key, value: Text) -> str:
    """Why `dragoman check` would call the value broken, or ""."""
    for form, text in forms_of(value).items():
        for finding in catalog.check(key.forms[form], text) if form in key.forms else ():
            if finding.is_error:
                return finding.message
    return ""


async def open_stored(connection: Connection, catalog_id: int, locale: str) -> OpenCatalog:
    """The catalog as the last sync read it."""
    return await asyncio.to_thread(_open, await read_files(connection, catalog_id, locale))


@lru_cache(OPEN_CATALOGS)
def _open(files: StoredFiles) -> OpenCatalog:
    catalog = Files(files.item, files.source, files.target, None).open_catalog().catalog
    return OpenCatalog(catalog, {message.name: message for message in catalog.keys})
