"""What a pull request says about the sessions that went into it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

from dragoman.model.failures import Failure, Finding
from dragoman.model.plans import Replacement
from dragoman.model.reports import ItemReport, SessionReport, Status
from dragoman.model.usage import Usage


@dataclass(frozen=True)
class PullRequest:
    number: int
    url: str
    base: str = field(default="", compare=False)
    body: str = field(default="", compare=False, repr=False)


@dataclass(frozen=True)
class FileCoverage:
    """Counted in files, as they would be once the pull request is merged."""

    locale: str
    current: int
    total: int


@dataclass(frozen=True)
class DoubtedText:
    target: str
    # In the source file.
    line: int
    source: str
    text: str
    kind: str


@dataclass(frozen=True)
class SessionResult:
    """Of the latest session."""

    session: str
    commit: str
    status: Status
    error: Failure | None
    # By item: its target, and also its locale where that file holds several.
    failures: dict[str, Failure]
    warnings: list[Finding]


@dataclass(frozen=True)
class Comparison:
    """Of a translation branch, at `tip`, with its feature branch, at `head`."""

    head: str
    tip: str
    # The feature had all that the translation branch offers.
    is_merged: bool

    def is_merged_at(self, tip: str) -> bool:
        return self.is_merged and self.tip == tip


@dataclass(frozen=True)
class Notes:
    outcome: SessionResult | None = None
    # These two add up over the sessions: usage by session, and replacements by target.
    usage: dict[str, Usage] = field(default_factory=dict)
    replacements: dict[str, list[Replacement]] = field(default_factory=dict)
    # The session and the branch's tip when a pull request last showed these notes.
    shown: tuple[str, str] | None = None
    # The commit status as it was last set, and why the forge refused it if it did.
    status: str = ""
    status_refusal: str = ""
    # By target, reviewers' texts that a merge took off the branch. They add up too.
    overruled: dict[str, list[str]] = field(default_factory=dict)
    # By session, the strings that the translation memory answered.
    reused: dict[str, int] = field(default_factory=dict)
    # The pull request's number, and whom it has asked for a review: by name, why that failed.
    asked_in: int = 0
    asked: dict[str, str] = field(default_factory=dict)
    compared: Comparison | None = None
    # Where its feature branch last stood, from its first translations until it is merged.
    feature_head: str = ""
    # What was last pushed for that feature, which may take it in and delete it unseen.
    pushed: str = ""
    # The last commit that it shares with another feature, where it was started from one.
    builds_on: str = ""
    # The default branch's commit that the feature was reset to, when it dropped all of its own.
    emptied_at: str = ""
    # The digests of its reviewers' texts whose commits it lost, as when the feature was rebased.
    reviewed: list[str] = field(default_factory=list)
    # Only for dragoman/translations: by feature, its head when merges were last followed.
    followed: dict[str, str] = field(default_factory=dict)

    def afresh(self) -> "Notes":
        """For when the branch has nothing left to review. What no pull request showed is kept."""
        if not self.shown:
            return replace(self, reviewed=[])
        return replace(
            self, usage={}, replacements={}, overruled={}, reused={}, reviewed=[], shown=None
        )

    def with_reviewed(self, digests: Collection[str]) -> "Notes":
        return replace(self, reviewed=sorted({*self.reviewed, *digests}))

    def after_push(self, commit: str, feature_head: str, builds_on: str) -> "Notes":
        head, builds_on = self.feature_head or feature_head, builds_on or self.builds_on
        return replace(self, pushed=commit, feature_head=head, builds_on=builds_on)

    def with_overruled(self, texts: Mapping[str, list[str]]) -> "Notes":
        joined = {
            target: list(dict.fromkeys([*self.overruled.get(target, []), *new]))
            for target, new in texts.items()
        }
        return replace(self, overruled=self.overruled | joined)

    def taking_over(self, old: "Notes", targets: Collection[str]) -> "Notes":
        """With what another pull request said of these targets, which now come in this one."""
        replacements = dict(self.replacements)
        for target in old.replacements.keys() & targets:
            known = replacements.get(target, [])
            replacements[target] = list(dict.fromkeys([*old.replacements[target], *known]))
        overruled = {target: old.overruled[target] for target in old.overruled.keys() & targets}
        taken = replace(self, replacements=replacements, usage=old.usage | self.usage)
        return taken.with_overruled(overruled)

    def with_report(self, report: SessionReport, commit: str) -> "Notes":
        """A report covers its whole session so far, so it may be taken in again and again."""
        session = report.session or ""
        outcome = SessionResult(
            session,
            commit,
            report.status,
            report.error,
            {_name_of(item): item.error for item in report.items if item.error},
            [*report.warnings, *(finding for item in report.items for finding in item.findings)],
        )
        replacements = dict(self.replacements)
        for item in report.items:
            if item.replacements:
                known = replacements.get(item.target, [])
                replacements[item.target] = list(dict.fromkeys([*known, *item.replacements]))
        usage = self.usage | ({session: report.usage} if report.usage.requests else {})
        reused = self.reused | ({session: report.reused} if report.reused else {})
        return replace(self, outcome=outcome, usage=usage, replacements=replacements, reused=reused)


def _name_of(item: ItemReport) -> str:
    return f"{item.target} ({item.locale})" if item.target == item.source else item.target
