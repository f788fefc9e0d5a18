"""What all catalogs share: keys whose units are composed and checked by their patterns."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from dragoman.formats.catalog import Key
from dragoman.formats.checks import check_phrase, control_fault
from dragoman.formats.syntaxes.patterns import PlainPattern
from dragoman.formats.syntaxes.syntax import MessagePattern
from dragoman.model.failures import FailureKind, FileError, Finding
from dragoman.model.items import Item
from dragoman.model.units import Unit


class KeyNames:
    """Readable keys that never collide: a second "menu.open" is "menu.open (2)"."""

    def __init__(self) -> None:
        self._names: dict[Hashable, str] = {}
        self._uses: dict[str, int] = {}

    def copy(self) -> "KeyNames":
        names = KeyNames()
        names._names, names._uses = self._names.copy(), self._uses.copy()
        return names

    def known(self, identity: Hashable) -> str | None:
        return self._names.get(identity)

    def of(self, identity: Hashable, wanted: str) -> str:
        if identity not in self._names:
            name = wanted
            while name in self._uses:
                self._uses[wanted] += 1
                name = f"{wanted} ({self._uses[wanted]})"
            self._uses[name] = 1
            self._names[identity] = name
        return self._names[identity]


class BaseCatalog(ABC):
    """A subclass adds its keys with `_add`, fills `values`, and confirms what it writes."""

    def __init__(self, item: Item) -> None:
        self.item = item
        self.keys: list[Key] = []
        self.units: list[Unit] = []
        self.values: dict[str, str] = {}
        self.drafts: dict[str, str] = {}
        self.surplus: dict[str, list[str]] = {}
        self.aliased: dict[str, str] = {}
        self._names = KeyNames()
        self._patterns: dict[str, MessagePattern] = {}

    @abstractmethod
    def line_of(self, key: str) -> int | None: ...

    def literals(self) -> Mapping[str, tuple[str, str]]:
        return {}

    def compose(self, unit: Unit, translations: Sequence[str]) -> str:
        return self._patterns[unit.key].compose(translations)

    def check(self, unit: Unit, value: str, *, strict: bool = False) -> Iterator[Finding]:
        line = self.line_of(unit.key)
        findings = list(self._faults(unit, value))
        if strict and not any(finding.is_error for finding in findings):
            findings += self._strict_faults(unit, value)
        for finding in findings:
            message = f"{unit.key}: {finding.message}"
            yield replace(finding, message=message, path=self.item.target, line=line)

    def _add(self, key: Key, patterns: Iterable[MessagePattern]) -> None:
        """With a pattern for each of the key's forms."""
        self.keys.append(key)
        for unit, pattern in zip(key.forms.values(), patterns, strict=True):
            self.units.append(unit)
            self._patterns[unit.key] = pattern

    def _faults(self, unit: Unit, value: str) -> Iterator[Finding]:
        if unit.phrases and not value.strip():
            yield Finding("empty", "it is empty")
        else:
            yield from self._patterns[unit.key].check(value, self.item.locale)

    def _strict_faults(self, unit: Unit, value: str) -> Iterator[Finding]:
        pattern = self._patterns[unit.key]
        if fault := control_fault(unit.source, value):
            yield Finding("control-character", fault)
        elif isinstance(pattern, PlainPattern) and (fault := check_phrase(pattern.phrase, value)):
            yield Finding("placeholder", fault)

    def _confirm(self, wanted: Mapping[str, str], written: Mapping[str, str]) -> None:
        """The new file, parsed again, must hold exactly what was meant."""
        for key, value in wanted.items():
            if key in self._patterns and value.strip() and written.get(key) != value:
                cause = f"{key} would not read back as it was written"
                raise FileError(FailureKind.CATALOG_STRUCTURE, self.item.target, None, cause)
