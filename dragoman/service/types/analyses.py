"""What an analysis found. These are stored, and given out by the API."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True)
class Framework:
    name: str
    # "" is the repository's root.
    folder: str
    source_locale: str
    # Target templates by pattern, as L10N.md would have them.
    sources: dict[str, str]
    locales: list[str]


@dataclass(frozen=True)
class ExistingTranslations:
    locale: str
    # Target files that exist, of either kind.
    documents: int
    catalogs: int
    # The messages of all source catalogs, and those that have a translation.
    keys: int
    translated_keys: int


@dataclass(frozen=True)
class RepositoryReport:
    commit: str
    finished_at: datetime
    frameworks: list[Framework]
    translations: list[ExistingTranslations]
    # Files that could not be read, each with the cause.
    problems: list[str]
    # An L10N.md to start from, where the repository has none.
    suggested_config: str | None


@dataclass(frozen=True)
class WebsiteReport:
    website: str
    finished_at: datetime
    # The addresses of the pages that the model read.
    pages: list[str]
    model: str
