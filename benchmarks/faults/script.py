"""What developers, reviewers and translators do in a run. It follows from the seed alone.

The right result does not depend on timing: no text occurs twice, and a unit that a person has
translated may move, but is never reworded or deleted.
"""

import json
import random
from dataclasses import dataclass

LOCALES = ("de", "fr")
JSON_CATALOG, GETTEXT_CATALOG = "locale/app.json", "po/mail.pot"
L10N = f"""---
source_language: en
meaning_checks: false
targets: [{", ".join(LOCALES)}]
sources:
  docs/*.md: "{{locale}}/{{relpath}}"
  {JSON_CATALOG}: "locale/{{locale}}/app.json"
  {GETTEXT_CATALOG}: "po/{{locale}}.po"
---
"""
WORDS = ("anchor", "beacon", "cargo", "deck", "ferry", "gull", "harbor", "island", "keel", "lamp",
         "mast", "north", "oar", "pier", "reef", "sail", "tide", "wave")  # fmt: skip


@dataclass(frozen=True)
class Push:
    # None deletes a file.
    files: dict[str, str | None]


@dataclass(frozen=True)
class Correction:
    """A person's translation of the unit whose text is `source`."""

    locale: str
    source: str
    value: str


class Fix(Correction):
    """A reviewer's, on the translation branch."""


class Approval(Correction):
    """A translator's, through the API."""


class Draft(Correction):
    """A translator's unfinished one, which must stay in the database."""


@dataclass(frozen=True)
class Publication:
    locale: str


@dataclass(eq=False)
class _Unit:
    key: str
    text: str
    corrected_by: type[Correction] | None = None


def write_script(seed, length):
    """The first step makes the repository. The last needs the model, a push and the CDN."""
    author = _Author(random.Random(f"script {seed}"))
    kinds = [author.fix, author.approve, author.push, author.publish, author.push, author.draft]
    weights = [4, 3, 5, 2, 5, 1]
    steps = [author.begin()]
    # However short, a script has each kind of step.
    steps += [kind() for kind in kinds]
    steps += [kind() for kind in author.random.choices(kinds, weights, k=length - len(kinds))]
    return [*steps, *map(Publication, LOCALES), author.end()]


class _Author:
    def __init__(self, generator):
        self.random = generator
        self._count = 0
        self._sources = {}
        self._pushed = {}

    def begin(self):
        for _ in range(3):
            self._add_page()
        for catalog in (JSON_CATALOG, GETTEXT_CATALOG):
            self._sources[catalog] = [self._unit() for _ in range(12)]
        return Push(self._changes().files | {"L10N.md": L10N})

    def end(self):
        self._sources[JSON_CATALOG].append(self._unit())
        return self._changes()

    def push(self):
        rare = [self._add_page, self._move_page, self._delete_page]
        common = [self._reword, self._insert, self._move, self._delete]
        for change in self.random.choices(rare + common, [1, 1, 1, 5, 5, 2, 2], k=3):
            change()
        return self._changes()

    def fix(self):
        return self._correct(Fix, self._sources)

    def approve(self):
        return self._correct(Approval, [JSON_CATALOG, GETTEXT_CATALOG])

    def draft(self):
        return self._correct(Draft, [JSON_CATALOG, GETTEXT_CATALOG])

    def publish(self):
        return Publication(self.random.choice(LOCALES))

    def _correct(self, kind, paths):
        """Only translators come back to a unit, so that a late retry has something to undo."""
        may_be = (None, Approval) if kind is Approval else (None,)
        units = [u for path in paths for u in self._sources[path] if u.corrected_by in may_be]
        if not units:
            return self.push()
        unit = self.random.choice(units)
        unit.corrected_by = kind
        return kind(self.random.choice(LOCALES), unit.text, f"{kind.__name__}: {self._text()}")

    def _add_page(self):
        units = [self._unit() for _ in range(self.random.choice([4, 50, 130]))]
        self._sources[f"docs/page-{self._number()}.md"] = units

    def _move_page(self):
        path = self.random.choice(self._pages())
        self._sources[f"docs/page-{self._number()}.md"] = self._sources.pop(path)

    def _delete_page(self):
        path = self.random.choice(self._pages())
        if len(self._pages()) > 2 and not any(unit.corrected_by for unit in self._sources[path]):
            del self._sources[path]

    def _reword(self):
        units = self._any_source()
        unit = self.random.choice(units)
        if not unit.corrected_by:
            unit.text = f"{unit.text.rpartition(' ')[0]} {self._number()}."

    def _insert(self):
        units = self._any_source()
        place = self.random.randint(0, len(units))
        units[place:place] = [self._unit() for _ in range(self.random.choice([1, 2, 30]))]

    def _move(self):
        units = self._sources[self.random.choice(self._pages())]
        unit = units.pop(self.random.randrange(len(units)))
        units.insert(self.random.randint(0, len(units)), unit)

    def _delete(self):
        units = self._any_source()
        unit = self.random.choice(units)
        if len(units) > 3 and not unit.corrected_by:
            units.remove(unit)

    def _any_source(self):
        path = self.random.choice(self.random.choice([self._pages(), list(self._sources)]))
        return self._sources[path]

    def _pages(self):
        return [path for path in self._sources if path.endswith(".md")]

    def _changes(self):
        before = self._pushed
        self._pushed = now = {path: _render(path, units) for path, units in self._sources.items()}
        return Push({p: now.get(p) for p in before | now if before.get(p) != now.get(p)})

    def _unit(self):
        return _Unit(f"key-{self._number()}", self._text())

    def _text(self):
        return f"{' '.join(self.random.sample(WORDS, 5)).capitalize()} {self._number()}."

    def _number(self):
        self._count += 1
        return self._count


def _render(path, units):
    if path == JSON_CATALOG:
        return json.dumps({unit.key: unit.text for unit in units}, indent=2) + "\n"
    if path == GETTEXT_CATALOG:
        header = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n'
        return "\n".join([header, *(f'msgid "{unit.text}"\nmsgstr ""\n' for unit in units)])
    return "\n".join(f"{unit.text}\n" for unit in units)
