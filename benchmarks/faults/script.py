"""The steps of a run, which follow from the seed alone.

The right result does not depend on timing: no text occurs twice, and whatever changes or deletes
the source of a person's translation is reverted before the end.
"""

import fnmatch
import json
import random
from dataclasses import dataclass

from benchmarks.faults.catalogs import CATALOGS, JSON_CATALOG, MOVABLE_CATALOG, catalog_of
from benchmarks.faults.steps import (
    Approval,
    Correction,
    Draft,
    Feature,
    Fix,
    Landing,
    Merge,
    Publication,
    Push,
    Rest,
)

LOCALES = ("de", "fr")
FEATURES = "feature/*"
_TARGETS = {"docs/**/*.md": "{locale}/{relpath}"} | {p: each.target for p, each in CATALOGS.items()}
L10N = f"""---
source_language: en
meaning_checks: false
targets: [{", ".join(LOCALES)}]
sources: {json.dumps(_TARGETS)}
---
"""
STYLES = ("merge", "squash", "rebase")
WORDS = ("anchor", "beacon", "cargo", "deck", "ferry", "gull", "harbor", "island", "keel", "lamp",
         "mast", "north", "oar", "pier", "reef", "sail", "tide", "wave")  # fmt: skip


@dataclass(eq=False)
class _Unit:
    key: str
    text: str
    corrected_by: type[Correction] | None = None
    # While a change of it waits to be reverted.
    is_reserved: bool = False


def write_script(seed, length):
    """The first step makes the repository. The last needs the model, a push and the CDN."""
    author = _Author(random.Random(f"script {seed}"))
    weights = {
        author.fix: 4,
        author.feature: 2,
        author.approve: 3,
        author.mistake: 2,
        author.publish: 2,
        author.merge: 1,
        author.push: 8,
        author.draft: 1,
        author.reorganize: 2,
    }
    # However short, a script has each kind of step.
    further = author.random.choices([*weights], [*weights.values()], k=length - len(weights))
    steps = [author.begin()]
    for kind in [*weights, *further]:
        steps += kind()
    return [*steps, *author.tidy_up(), Rest(), *map(Publication, LOCALES), author.new_key()]


class _Author:
    def __init__(self, generator):
        self.random = generator
        self._count = 0
        self._sources = {}
        self._pushed = {}
        self._revert = None
        self._feature = None
        self._folder = "docs/guide"

    def begin(self):
        for _ in range(3):
            self._add_page()
        for pattern in CATALOGS:
            units = self._units(12 if pattern == JSON_CATALOG else 6)
            self._sources[pattern.replace("*", "main")] = units
        return self._changes()

    def tidy_up(self):
        reverted = self.mistake() if self._revert else []
        return reverted + (self.feature() if self._feature else [])

    def new_key(self):
        self._sources[JSON_CATALOG] += self._units(1)
        return self._changes()

    def push(self):
        rare = [self._add_page, self._move_page, self._delete_page]
        common = [self._reword, self._insert, self._move, self._delete]
        for change in self.random.choices(rare + common, [1, 2, 1, 5, 5, 2, 2], k=3):
            change()
        return [self._changes()]

    def reorganize(self):
        """Renames the folder of pages, or a catalog. Their translations are Dragoman's to move."""
        if self.random.random() < 0.5:
            old, new = self._folder, f"docs/guide-{self._number()}"
            self._folder = new
        else:
            [old] = fnmatch.filter(self._sources, MOVABLE_CATALOG)
            new = MOVABLE_CATALOG.replace("*", f"part-{self._number()}")
        self._sources = {path.replace(old, new): units for path, units in self._sources.items()}
        return [self._changes()]

    def mistake(self):
        """Makes one, by preference under a person's translation, or reverts the last."""
        if self._revert:
            self._revert, revert = None, self._revert
            revert()
        else:
            found = [(units, unit) for units in self._sources.values() for unit in units]
            chances = [30 if unit.corrected_by else 1 for _, unit in found]
            [(units, unit)] = self.random.choices(found, chances)
            # A text that waits in the database is outdated by a rewording, and needs a person.
            is_reworded = unit.corrected_by in (None, Fix) and self.random.random() < 0.5
            self._revert = (self._misword if is_reworded else self._drop)(units, unit)
        return [self._changes()]

    def merge(self):
        """After a push, so that there is something to merge."""
        locale, style = self.random.choice(LOCALES), self.random.choice(STYLES[:2])
        return [self.new_key(), Merge(locale, style, self.random.random() < 0.5)]

    def feature(self):
        """Starts one, or lands the last."""
        if self._feature is None:
            path, units = f"docs/page-{self._number()}.md", self._units(self.random.choice([4, 50]))
            fix = self._correction(Fix, self.random.choice(units))
            self._feature = Feature(f"feature/{self._number()}", {path: _texts(units)}, fix), units
            return [self._feature[0]]
        (feature, units), self._feature = self._feature, None
        self._sources |= dict.fromkeys(feature.sources, units)
        self._changes()
        return [Landing(feature, self.random.choice(STYLES), self.random.random() < 0.5)]

    def fix(self):
        return self._correct(Fix, self._sources)

    def approve(self):
        return self._correct(Approval, self._catalogs())

    def draft(self):
        return self._correct(Draft, self._catalogs())

    def publish(self):
        return [Publication(self.random.choice(LOCALES))]

    def _correct(self, kind, paths):
        """Only translators come back to a unit, so that a late retry has something to undo."""
        may_be = (None, Approval) if kind is Approval else (None,)
        units = [unit for path in paths for unit in self._sources[path] if not unit.is_reserved]
        units = [unit for unit in units if unit.corrected_by in may_be]
        return [self._correction(kind, self.random.choice(units))] if units else self.push()

    def _correction(self, kind, unit):
        unit.corrected_by = kind
        return kind(self.random.choice(LOCALES), unit.text, f"{kind.__name__} {self._text()}")

    def _misword(self, units, unit):
        text, unit.text, unit.is_reserved = unit.text, self._reworded(unit), True

        def revert():
            unit.text, unit.is_reserved = text, False

        return revert

    def _drop(self, units, unit):
        place = units.index(unit)
        units.remove(unit)
        # So that their file stays.
        neighbour = units[0]
        neighbour.is_reserved = True

        def revert():
            units.insert(place, unit)
            neighbour.is_reserved = False

        return revert

    def _add_page(self):
        units = self._units(self.random.choice([4, 50, 130]))
        self._sources[self._new_page()] = units

    def _move_page(self):
        path = self.random.choice(self._pages())
        self._sources[self._new_page()] = self._sources.pop(path)

    def _new_page(self):
        return f"{self._folder}/page-{self._number()}.md"

    def _delete_page(self):
        path = self.random.choice(self._pages())
        if len(self._pages()) > 2 and all(map(_is_free, self._sources[path])):
            del self._sources[path]

    def _reword(self):
        unit = self.random.choice(self._any_source())
        if _is_free(unit):
            unit.text = self._reworded(unit)

    def _reworded(self, unit):
        return f"{unit.text.rpartition(' ')[0]} {self._number()}."

    def _insert(self):
        units = self._any_source()
        place = self.random.randint(0, len(units))
        units[place:place] = self._units(self.random.choice([1, 2, 30]))

    def _move(self):
        units = self._sources[self.random.choice(self._pages())]
        unit = units.pop(self.random.randrange(len(units)))
        units.insert(self.random.randint(0, len(units)), unit)

    def _delete(self):
        units = self._any_source()
        unit = self.random.choice(units)
        if len(units) > 3 and _is_free(unit):
            units.remove(unit)

    def _any_source(self):
        path = self.random.choice(self.random.choice([self._pages(), self._catalogs()]))
        return self._sources[path]

    def _pages(self):
        return [path for path in self._sources if not catalog_of(path)]

    def _catalogs(self):
        return [path for path in self._sources if catalog_of(path)]

    def _changes(self):
        before = self._pushed
        self._pushed = now = {path: _texts(units) for path, units in self._sources.items()}

        def is_changed(path):
            return [*before.get(path, {}).items()] != [*now.get(path, {}).items()]

        return Push({path: now.get(path) for path in filter(is_changed, before | now)})

    def _units(self, count):
        return [_Unit(f"key_{self._number()}", self._text()) for _ in range(count)]

    def _text(self):
        """Of compounds, or a new text could by chance pass for the rewording of a deleted one."""
        words = ("".join(self.random.sample(WORDS, 2)) for _ in range(5))
        return f"{' '.join(words).capitalize()} {self._number()}."

    def _number(self):
        self._count += 1
        return self._count


def _is_free(unit):
    return not (unit.corrected_by or unit.is_reserved)


def _texts(units):
    return {unit.key: unit.text for unit in units}
