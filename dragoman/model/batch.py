"""One request to a model and what came of it. Workflows import this, so it stays plain data."""

from dataclasses import dataclass, field

from dragoman.model.failures import Failure, FailureKind
from dragoman.model.items import Term
from dragoman.model.plans import Need
from dragoman.model.usage import Usage


@dataclass(frozen=True)
class Brief:
    """What every request for an item has in common."""

    model: str
    source_locale: str
    locale: str
    language: str
    guidance: str
    path: str
    # A glossary that DeepL already holds for this pair of languages.
    glossary_id: str = ""
    # The file and line that name the model, or "" where an option or a setting does.
    model_origin: str = ""
    # As the item's format has them.
    needs_context: bool = False
    unit_failure: FailureKind = FailureKind.CATALOG_UNIT
    checks_meaning: bool = True


@dataclass(frozen=True)
class Batch:
    needs: list[Need]
    # The glossary terms that occur in these phrases.
    terms: list[Term] = field(default_factory=list)
    # The surrounding source, and (source, translation) pairs from the same file, for reference.
    context: str = ""
    recent: list[tuple[str, str]] = field(default_factory=list)
    # The translation memory's nearest pairs. They join as the request is sent, outside any history.
    examples: list[tuple[str, str]] = field(default_factory=list)
    # Why the file made from earlier answers was turned down, as by the validation command.
    rejection: str = ""
    # For a phrase that goes again alone: why a check turned it down, and how often that happened.
    phrase_fault: str = ""
    resends: int = 0
    # Its earlier answer, if that was only doubted. It stands unless this request brings another.
    doubted_answer: str = ""
    # Whether the one retry after an unusable reply has been used.
    retried: bool = False


@dataclass(frozen=True)
class Outcome:
    """Translations and reasons by need id, or the failure of the whole request."""

    accepted: dict[str, str] = field(default_factory=dict)
    rejected: dict[str, str] = field(default_factory=dict)
    failure: Failure | None = None
    # The provider's own hint, in seconds, after throttling or an outage.
    retry_after: float | None = None
    # The request or its reply did not fit, so that only a smaller batch can help.
    too_large: bool = False
    usage: Usage = field(default_factory=Usage)
    # Rejected translations that may be right after all.
    doubted: dict[str, str] = field(default_factory=dict)
