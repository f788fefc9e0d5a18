"""What all catalogs share: keys whose units are composed and checked by their patterns."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, islice

from dragoman.formats.catalog import Key, Origin, Shift
from dragoman.formats.checks import control_fault
from dragoman.formats.plurals import Numbers
from dragoman.formats.syntaxes.lengths import length_fault, limit_in, with_limit
from dragoman.formats.syntaxes.syntax import MessagePattern
from dragoman.model.failures import FailureKind, FileError, Finding
from dragoman.model.items import Item
from dragoman.model.units import Unit


class KeyNames:
    """Readable keys that never collide: a second "menu.open" is "menu.open (2)"."""

    def __init__(self) -> None:
        self._names: dict[Hashable, str] = {}
        self._uses: dict[str, int] = {}
        self.known = self._names.get

    def copy(self) -> "KeyNames":
        names = KeyNames()
        names._names.update(self._names)
        names._uses.update(self._uses)
        return names

    def of(self, identity: Hashable, wanted: str) -> str:
        if (name := self._names.get(identity)) is None:
            name = wanted
            while name in self._uses:
                self._uses[wanted] += 1
                name = f"{wanted} ({self._uses[wanted]})"
            self._uses[name] = 1
            self._names[identity] = name
        return name


class BaseCatalog(ABC):
    """A subclass adds its keys with `_add`, fills `values`, and confirms what it writes."""

    def __init__(self, item: Item) -> None:
        self.item = item
        self.keys: list[Key] = []
        self.units: list[Unit] = []
        self.values: dict[str, str] = {}
        self.drafts: dict[str, str] = {}
        self.surplus: dict[str, list[str]] = {}
        self.outgrown: set[str] = set()
        self.aliased: dict[str, str] = {}
        self.former_keys: dict[str, str] = {}
        self.set_aside: set[str] = set()
        self.skipped: dict[str, int] = {}
        self._names = KeyNames()
        self._patterns: dict[str, MessagePattern] = {}
        # The keys of the source's units that are not translated, as when L10N.md excludes them.
        self._left_out: set[str] = set()

    @abstractmethod
    def line_of(self, key: str) -> int | None: ...

    def literals(self) -> Mapping[str, tuple[str, str]]:
        return {}

    def shifts(self, origin_of: Callable[[str], Origin]) -> Sequence[Shift]:
        return ()

    def leave_out(self, is_excluded: Callable[[str], bool]) -> None:
        if self.skipped:
            staying = [0, *accumulate(not is_excluded(k.name) for k in self.keys for _ in k.forms)]
            self.skipped = {key: staying[before] for key, before in self.skipped.items()}
        excluded = (key for key in self.keys if is_excluded(key.name))
        self._left_out |= {unit.key for key in excluded for unit in key.forms.values()}
        self.keys = [key for key in self.keys if not is_excluded(key.name)]
        self.units = [unit for unit in self.units if unit.key not in self._left_out]
        kept = {unit.key for unit in self.units}
        for held in (self.values, self.drafts, self.surplus, self.aliased):
            for key in held.keys() - kept:
                if key in self._left_out or is_excluded(key):
                    del held[key]
                    self.set_aside.add(key)

    def compose(self, unit: Unit, translations: Sequence[str]) -> str:
        return self._patterns[unit.key].compose(translations)

    def check(self, unit: Unit, value: str, *, strict: bool = False) -> Iterator[Finding]:
        for finding in self._faults(unit, value, strict):
            message, line = f"{unit.key}: {finding.message}", self.line_of(unit.key)
            yield replace(finding, message=message, path=self.item.target, line=line)

    def _add(self, key: Key, patterns: Iterable[MessagePattern]) -> None:
        """With a pattern for each of the key's forms."""
        if limit := key.max_length or limit_in(key.note):
            forms = {
                category: replace(unit, phrases=tuple(with_limit(p, limit) for p in unit.phrases))
                for category, unit in key.forms.items()
            }
            key = key._replace(forms=forms, max_length=limit)
        self.keys.append(key)
        for unit, pattern in zip(key.forms.values(), patterns, strict=True):
            self.units.append(unit)
            self._patterns[unit.key] = pattern

    def _note_outgrown(self, forms: Iterable[tuple[Unit, Numbers]], count: int) -> None:
        """For forms that are known by their position, of which the target has only `count`.

        Its last was written for all remaining numbers, and the first of two for 1 alone.
        """
        for place, (unit, numbers) in enumerate(islice(forms, count), 1):
            if text := self.values.get(unit.key):
                is_faulty = any(fault.is_error for fault in self._faults(unit, text, strict=False))
                if is_faulty or place == count or (count == 2 and 1 not in numbers):
                    self.outgrown.add(unit.key)

    def _faults(self, unit: Unit, value: str, strict: bool) -> Iterator[Finding]:
        if unit.phrases and not value.strip():
            yield Finding("empty", "it is empty")
            return
        yield from self._patterns[unit.key].check(value, self.item.locale, strict)
        if unit.phrases and (fault := length_fault(unit.phrases[0], value)):
            yield Finding("length", fault, is_error=strict)
        if strict and (fault := control_fault(unit.source, value)):
            yield Finding("control-character", fault)

    def _confirm(self, wanted: Mapping[str, str], written: Mapping[str, str]) -> None:
        """The new file, parsed again, must hold exactly what was meant."""
        for key, value in wanted.items():
            if key in self._patterns and value.strip() and written.get(key) != value:
                cause = f"{key} would not read back as it was written"
                raise FileError(FailureKind.CATALOG_STRUCTURE, self.item.target, None, cause)
