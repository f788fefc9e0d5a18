"""The part of an account that a token is limited to."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TypeVar

from dragoman.model.locales import locale_key
from dragoman.service.types.refusals import ForbiddenError

T = TypeVar("T")


@dataclass(frozen=True)
class Reach:
    """None means all, those that are added later included."""

    # As account/project.
    projects: tuple[str, ...] | None = None
    locales: tuple[str, ...] | None = None

    @property
    def is_whole(self) -> bool:
        return self.projects is None and self.locales is None

    @property
    def has_every_locale(self) -> bool:
        return self.locales is None

    @property
    def locale_keys(self) -> list[str] | None:
        """As the database spells them."""
        return None if self.locales is None else [locale_key(code) for code in self.locales]

    def has_project(self, slug: str) -> bool:
        return self.projects is None or slug in self.projects

    def has_locale(self, code: str) -> bool:
        """`de` is not `de-AT`, which may have a reviewer of its own."""
        keys = self.locale_keys
        return keys is None or locale_key(code) in keys

    def of_locales(self, by_locale: Mapping[str, T]) -> dict[str, T]:
        return {code: value for code, value in by_locale.items() if self.has_locale(code)}

    def require_locales(self, codes: Iterable[str]) -> None:
        if others := [code for code in codes if not self.has_locale(code)]:
            raise ForbiddenError(f"{self._limit}, and does not reach {others[0]}")

    def require_every_locale(self, what: str = "this") -> None:
        if not self.has_every_locale:
            raise ForbiddenError(f"{self._limit}, and {what} concerns other languages too")

    @property
    def _limit(self) -> str:
        return f"this token is limited to {', '.join(self.locales or ())}"
