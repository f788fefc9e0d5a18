"""How much of each locale is translated."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass

from dragoman.model.records import Author
from dragoman.state.item_state import UnitState


@dataclass(frozen=True)
class Coverage:
    files: int = 0
    current_files: int = 0
    units: int = 0
    # Units whose translation is for today's source, and those of them that a person wrote.
    current_units: int = 0
    human_units: int = 0
    # Current units whose meaning is doubted.
    doubted_units: int = 0
    # Current units in which a model has updated a person's text, and no person has been since.
    revised_units: int = 0
    # Current units that a shallow clone adopted, so that nothing has shown what they translate.
    undated_units: int = 0

    @classmethod
    def of_file(cls, units: Sequence[UnitState]) -> "Coverage":
        prose = [unit for unit in units if unit.prose]
        current = [unit.record for unit in prose if unit.record and unit.is_settled]
        authors = Counter(record.author for record in current)
        doubted = sum(bool(record.doubt) for record in current)
        human, revised = authors[Author.HUMAN], authors[Author.REVISED]
        undated = sum(record.is_undated for record in current)
        return cls(1, 0, len(prose), len(current), human, doubted, revised, undated)

    @property
    def percent(self) -> int:
        """100 only where no unit is missing, doubted or undated, and no file has an error."""
        if not self.units:
            return 100 * self.current_files // self.files
        share = 100 * (self.current_units - self.doubted_units) // self.units
        is_certain = self.current_files == self.files and not self.undated_units
        return share if is_certain else min(share, 99)


def by_locale(files: Iterable[tuple[str, Coverage]]) -> dict[str, Coverage]:
    totals: dict[str, Coverage] = {}
    for locale, coverage in files:
        so_far = astuple(totals.get(locale, Coverage()))
        totals[locale] = Coverage(*map(sum, zip(so_far, astuple(coverage), strict=True)))
    return dict(sorted(totals.items()))
