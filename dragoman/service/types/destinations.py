"""Where translations go: for which branch, for which locales, and so to which branch of ours."""

from dataclasses import dataclass

from dragoman.model.locales import same_locale
from dragoman.repository.remotes import (
    DEFAULT_TRANSLATION_BRANCH,
    FEATURE_PREFIX,
    LOCALE_PREFIX,
    Snapshot,
)


@dataclass(frozen=True, order=True)
class Destination:
    """Each has one translation branch, and at most one open pull request."""

    # The branch that it is merged into. Empty for the default branch.
    feature: str = ""
    # Empty for all. A feature branch has one destination for all its locales.
    locale: str = ""

    @classmethod
    def named(cls, name: str) -> "Destination":
        """Of a translation branch."""
        if name.startswith(FEATURE_PREFIX):
            return cls(feature=name.removeprefix(FEATURE_PREFIX))
        if name.startswith(LOCALE_PREFIX):
            return cls(locale=name.removeprefix(LOCALE_PREFIX))
        return cls()

    @property
    def name(self) -> str:
        """Of its translation branch."""
        if self.feature:
            return FEATURE_PREFIX + self.feature
        return LOCALE_PREFIX + self.locale if self.locale else DEFAULT_TRANSLATION_BRANCH

    def covers(self, locale: str) -> bool:
        return not self.locale or same_locale(self.locale, locale)

    def within(self, snapshot: Snapshot) -> Snapshot:
        """Its own two branches. Raises `BranchGoneError` once its feature branch is deleted."""
        return snapshot.of(self.name, self.feature)


def destinations_in(snapshot: Snapshot, feature: str = "") -> list[Destination]:
    """Those of the default branch, or of this feature, that have a commit."""
    found = map(Destination.named, snapshot.tips)
    return sorted(each for each in found if each.feature == feature)
