"""Holds a person's text to the rules that a model's reply must pass."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, replace

from dragoman.formats.catalog import Catalog, Key
from dragoman.formats.checks import fit_phrase
from dragoman.formats.registry import format_of
from dragoman.model.cache import LruCache
from dragoman.model.doubts import Doubt
from dragoman.model.failures import Finding
from dragoman.model.items import Item
from dragoman.model.units import Phrase
from dragoman.service.store.catalogs import StoredFiles, read_files
from dragoman.service.store.database import Connection
from dragoman.service.types.refusals import InvalidError, NotFoundError
from dragoman.service.types.translations import Text, Translation, forms_of, text_of
from dragoman.state.files import Files
from dragoman.state.item_state import first_words
from dragoman.state.pages.block_checks import block_fault
from dragoman.state.pages.rows import Page
from dragoman.translation.doubting import judge_for

OPEN_FILES = 8

# The codes of findings that say only that an ICU message still lacks the text of some branches.
_UNFINISHED = ("empty", "plural", "select")


@dataclass(frozen=True)
class OpenCatalog:
    item: Item
    catalog: Catalog
    # By key.
    messages: Mapping[str, Key]

    def message(self, key: str) -> Key:
        if key not in self.messages:
            raise NotFoundError(f"{key} takes no translation in this language's file")
        return self.messages[key]

    def fault(self, key: str, value: Text) -> str:
        return fault_of(self.catalog, self.message(key), value)

    def checked(
        self, key: str, value: Text, held: Translation | None = None, *, is_draft: bool = False
    ) -> Text:
        """The value with its source's white space at the edges. `InvalidError` names its fault.

        A draft may leave some of its plural forms or branches for later.
        """
        units = self.message(key).forms
        forms = forms_of(value)
        # A language such as Japanese has one plural form, which needs no name.
        if isinstance(value, str) and len(units) == 1:
            forms = dict.fromkeys(units, value)
        if forms.keys() != units.keys():
            wanted = "a string" if "" in units else f"an object with the forms {', '.join(units)}"
            raise InvalidError(f"{key}: the value must be {wanted}")
        filled = [form for form in units if forms[form].strip()]
        fitted = dict.fromkeys(units, "")
        for form in filled if is_draft and filled else units:
            fitted[form] = fit_phrase(Phrase(units[form].source), forms[form])
            findings = self.catalog.check(units[form], fitted[form], strict=True)
            errors = [finding for finding in findings if finding.is_error]
            if errors and not (is_draft and filled and _is_unfinished(errors)):
                raise InvalidError(errors[0].message)
        return text_of(fitted)


@dataclass(frozen=True)
class OpenPage:
    item: Item
    source: Page
    # By key, which is the id of a block of prose.
    messages: Mapping[str, Key]
    indexes: Mapping[str, int]

    def message(self, key: str) -> Key:
        if key not in self.messages:
            raise NotFoundError(f"{self.item.source} no longer has this block")
        return self.messages[key]

    def fault(self, key: str, value: Text) -> str:
        """Text that a page in the repository holds is a block of it already."""
        return ""

    def checked(
        self, key: str, value: Text, held: Translation | None = None, *, is_draft: bool = False
    ) -> Text:
        """The block's content. `InvalidError` says how it would break the page."""
        label = f"“{first_words(self.message(key).forms[''].source)}”"
        if not isinstance(value, str):
            raise InvalidError(f"{label}: the value must be a string")
        before = forms_of(held.value).get("") if held and not held.is_outdated else None
        text = value if value == before else value.replace("\r\n", "\n").strip()
        if fault := block_fault(self.item, self.source, self.indexes[key], text, before):
            raise InvalidError(f"{label}: {fault}")
        return text


OpenFile = OpenCatalog | OpenPage

# By catalog and locale. Only the latest version, since each of a large catalog takes 100 MB.
_opened = LruCache[tuple[StoredFiles, OpenFile]](OPEN_FILES)


def fault_of(catalog: Catalog, key: Key, value: Text) -> str:
    """Why `dragoman check` would call the value broken, or ""."""
    for form, text in forms_of(value).items():
        for finding in catalog.check(key.forms[form], text) if form in key.forms else ():
            if finding.is_error:
                return finding.message
    return ""


def doubt_about(opened: OpenFile, key: str, value: Text) -> Doubt | None:
    """A message with branches is not judged, since each language has its own number of them."""
    judge, units = judge_for(opened.item), opened.message(key).forms
    for form, text in forms_of(value).items():
        unit = units[form]
        is_judged = text and (len(unit.phrases) == 1 or isinstance(opened, OpenPage))
        # A block is edited with its markup, and not with the tags that a model sees.
        phrase = replace(unit.phrases[0], text=unit.source) if is_judged else None
        if judge and phrase and (doubt := judge(phrase, text)):
            return doubt
    return None


async def open_stored(connection: Connection, catalog_id: int, locale: str) -> OpenFile:
    """The catalog or the page as the last sync read it."""
    stored, key = await read_files(connection, catalog_id, locale), (catalog_id, locale)
    known = _opened.find(key)
    opened = known[1] if known and known[0] == stored else await asyncio.to_thread(_open, stored)
    _opened.put(key, (stored, opened))
    return opened


def _open(stored: StoredFiles) -> OpenFile:
    files = Files(stored.item, stored.source, stored.target, None)
    if format_of(stored.item.source).has_keys:
        catalog = files.open_catalog().catalog
        return OpenCatalog(
            stored.item, catalog, {message.name: message for message in catalog.keys}
        )
    state = files.open_page()
    messages = {u.id: Key(u.id, (), "", {"": u.prose}) for u in state.units if u.prose}
    indexes = {unit.id: index for index, unit in enumerate(state.units)}
    return OpenPage(stored.item, state.source, messages, indexes)


def _is_unfinished(errors: list[Finding]) -> bool:
    """A branch without text also lacks its placeholders."""
    codes = {error.code for error in errors}
    return not codes.isdisjoint(_UNFINISHED) and codes <= {*_UNFINISHED, "placeholder"}
