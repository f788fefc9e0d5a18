"""The pages whose addresses do not follow from their paths."""

from functools import cached_property

from dragoman.links import indexes
from dragoman.links.lookup import SETTINGS, Found, Lookup
from dragoman.model.sites import Site


class PageAddresses:
    """Addresses are below their language's prefix."""

    def __init__(self, lookup: Lookup, site: Site, questions: set[str]) -> None:
        """What an answer depends on is added to the `questions`."""
        self._lookup, self._site, self._questions = lookup, site, questions
        source, target = lookup.mirror[:2]
        self._folder = site.content if source == target else source

    def source_at(self, address: str) -> str | None:
        return indexes.pages_by_address(self._lookup, self._folder, self._site).get(address)

    def source_named(self, name: str) -> str | None:
        return indexes.pages_by_name(self._lookup, self._site.content).get(name)

    def patterned(self, found: Found) -> str | None:
        """That of the translation, whose title may be part of it, or else that of the source."""
        if address := self._address(found):
            self._questions.add(SETTINGS + found.path)
        return address

    def translation_at(self, address: str) -> str | None:
        found = self._translations.get(address)
        return found.translation if found and self.patterned(found) else None

    @cached_property
    def _translations(self) -> dict[str | None, Found]:
        pages = map(self._lookup.find, self._lookup.pages.targets)
        return {self._address(found): found for found in pages if found and found.translation}

    def _address(self, found: Found) -> str | None:
        page = found.translation or found.path
        return indexes.patterned_address(self._lookup, self._folder, self._site, found.path, page)
