"""The text of the pull request and of the commit status."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from dragoman.model.doubts import DOUBTED, describe_doubt
from dragoman.model.failures import Finding
from dragoman.model.plans import Replacement
from dragoman.model.reports import Status
from dragoman.model.usage import Usage
from dragoman.service.types.destinations import Destination
from dragoman.service.types.pull_requests import DoubtedText, FileCoverage, Notes, SessionResult

# In characters. Together they stay below the 65,536 that GitHub takes.
LONGEST_QUOTE = 1500
COVERAGE_ROOM = 6_000
FAILURE_ROOM = 10_000
DOUBT_ROOM = 12_000
REPLACEMENT_ROOM = 22_000
WARNING_ROOM = 8_000
TARGETS_FOR_A_CAUSE = 5

_INTRODUCTION = (
    "Dragoman keeps this pull request up to date with {}. To correct a "
    "translation, commit to this branch: your text is kept. This description is rewritten."
)
_COVERAGE_HEAD = "| Locale | Files up to date | Share |\n|---|--:|--:|\n"
_REPLACED_HEAD = "The source of these changed after a person had written them.\n\n"
_DOUBTED_HEAD = (
    "Please read these. Each stays marked, and off the CDN, until a person edits it or approves "
    "it, in the editor or with `dragoman approve`.\n\n"
)
_PROGRESS = {
    Status.QUEUED: "is about to start",
    Status.RUNNING: "is still translating",
    Status.WAITING: "is waiting for the provider, and will be continued",
    Status.SUCCEEDED: "succeeded",
    Status.FAILED: "failed",
    Status.CANCELLED: "was cancelled",
    Status.SUPERSEDED: "was taken over by a newer one",
}


def title(destination: Destination) -> str:
    subject = destination.feature or destination.locale
    return f"Update translations ({subject})" if subject else "Update translations"


def describe(
    notes: Notes,
    coverage: list[FileCoverage],
    warnings: list[Finding],
    doubts: Sequence[DoubtedText] = (),
    destination: Destination | None = None,
) -> str:
    outcome, own = notes.outcome, destination or Destination()
    replacements = (
        _replacement(target, change)
        for target, changes in sorted(notes.replacements.items())
        for change in changes
    )
    # The branch knows better than the last session which doubts are left.
    reported = (each for each in (outcome.warnings if outcome else []) if each.code != DOUBTED)
    findings = dict.fromkeys([*warnings, *reported])
    parts = [
        _INTRODUCTION.format(quote(own.feature) if own.feature else "the default branch"),
        _progress(outcome) if outcome else "",
        _section("Coverage", map(_row, coverage), COVERAGE_ROOM, _COVERAGE_HEAD),
        _section("Not translated", _failures(outcome) if outcome else [], FAILURE_ROOM),
        _section("Doubted translations", map(_doubted, doubts), DOUBT_ROOM, _DOUBTED_HEAD),
        _section("Human text that was updated", replacements, REPLACEMENT_ROOM, _REPLACED_HEAD),
        _section("Warnings", map(_finding, findings), WARNING_ROOM),
        _cost(sum(notes.usage.values(), Usage())) if notes.usage else "",
        _reuse(sum(notes.reused.values())) if notes.reused else "",
    ]
    return "\n\n".join(filter(None, parts))


def summarize(outcome: SessionResult) -> str:
    """For a commit status: short, and without foreign text."""
    summary = f"The translation session {_PROGRESS[outcome.status]}"
    if outcome.error:
        return f"{summary} ({outcome.error.kind.replace('_', ' ')})"
    if outcome.failures and not outcome.status.is_active:
        return f"{summary} (files not translated: {len(outcome.failures):,})"
    return summary


def quote(text: str) -> str:
    """Foreign text as one span of code, where a forge sees no markup, mention or command."""
    line = " ".join("".join(char if _is_shown(char) else " " for char in text).split())
    if len(line) > LONGEST_QUOTE:
        line = line[:LONGEST_QUOTE] + "…"
    # Some forges look for "fixes #1" in code too, so an invisible joiner comes between.
    line = re.sub(r"#(?=\d)", "#\N{WORD JOINER}", line)
    longest = max(map(len, re.findall("`+", line)), default=0)
    return f"{'`' * (longest + 1)} {line} {'`' * (longest + 1)}" if longest else f"`{line or ' '}`"


def _is_shown(char: str) -> bool:
    # Persian and emoji need these two.
    return char.isprintable() or char in "\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}"


def _section(heading: str, entries: Iterable[str], room: int, head: str = "") -> str:
    lines: list[str] = []
    left_out = 0
    for entry in entries:
        room -= len(entry) + 1
        if room >= 0:
            lines.append(entry)
        else:
            left_out += 1
    if left_out:
        lines.append(f"\n{left_out:,} more do not fit here. Dragoman's dashboard has them all.")
    return f"### {heading}\n\n{head}" + "\n".join(lines) if lines else ""


def _progress(outcome: SessionResult) -> str:
    session = f"Session {quote(outcome.session)} for {outcome.commit[:12]}"
    sentence = f"{session} **{_PROGRESS[outcome.status]}**"
    return f"{sentence}: {quote(outcome.error.message)}" if outcome.error else f"{sentence}."


def _row(coverage: FileCoverage) -> str:
    locale = quote(coverage.locale).replace("|", " ")
    share = 100 * coverage.current // coverage.total
    return f"| {locale} | {coverage.current:,} of {coverage.total:,} | {share}% |"


def _failures(outcome: SessionResult) -> Iterable[str]:
    targets = defaultdict(list)
    for target, failure in sorted(outcome.failures.items()):
        targets[failure].append(target)
    for failure, paths in targets.items():
        named = ", ".join(map(quote, paths[:TARGETS_FOR_A_CAUSE]))
        others = len(paths) - TARGETS_FOR_A_CAUSE
        more = f" and {others:,} more" if others > 0 else ""
        yield f"- {named}{more} ({failure.kind.replace('_', ' ')}): {quote(failure.message)}"


def _replacement(target: str, change: Replacement) -> str:
    return (
        f"- {quote(target)}\n"
        f"  - Source, line {change.line}: {quote(change.source)}\n"
        f"  - Was: {quote(change.human)}\n"
        f"  - Now: {quote(change.replacement)}"
    )


def _doubted(doubted: DoubtedText) -> str:
    return (
        f"- {quote(doubted.target)}: {describe_doubt(doubted.kind)}\n"
        f"  - Source, line {doubted.line}: {quote(doubted.source)}\n"
        f"  - Translation: {quote(doubted.text)}"
    )


def _finding(finding: Finding) -> str:
    place = finding.place
    return f"- {quote(place)}: {quote(finding.message)}" if place else f"- {quote(finding.message)}"


def _reuse(strings: int) -> str:
    return f"Strings reused from the translation memory, at no cost: {strings:,}."


def _cost(usage: Usage) -> str:
    amounts = (
        f"Requests: {usage.requests:,}. "
        f"Tokens: {usage.input_tokens:,} in, {usage.output_tokens:,} out."
    )
    price = f"Estimated cost: {usage.cost:,.4f} USD."
    if usage.unpriced_requests == usage.requests:
        price = "The model's price is not known."
    elif usage.unpriced_requests:
        price += f" Requests whose price is not known: {usage.unpriced_requests:,}."
    return f"### Cost\n\n{amounts} {price}"
