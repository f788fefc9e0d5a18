"""The pull request's text, as GitHub's own parser renders it."""

import re

import cmarkgfm
from cmarkgfm.cmark import Options
from hypothesis import example, given
from hypothesis import strategies as st

from dragoman.model.failures import Failure, FailureKind, Finding
from dragoman.model.plans import Replacement
from dragoman.model.reports import ItemReport, ItemStatus, SessionReport, Status
from dragoman.model.usage import Usage
from dragoman.service.publishing.description import describe, summarize
from dragoman.service.types.pull_requests import FileCoverage, Notes


def notes_with(texts):
    items = [
        ItemReport(
            text,
            text,
            "de",
            ItemStatus.FAILED,
            Failure(FailureKind.MARKDOWN_UNIT, text),
            [Finding("code", text, f"de/{text}", 3)],
            [Replacement(3, text, text, text)],
        )
        for text in texts
    ]
    error = Failure(FailureKind.PUBLICATION, texts[0])
    return Notes().with_report(SessionReport("s1", Status.FAILED, items, error=error), "c" * 40)


def outside_code(text):
    body = describe(notes_with([text]), [FileCoverage("de", 1, 2)], [])
    html = cmarkgfm.github_flavored_markdown_to_html(body, Options.CMARK_OPT_UNSAFE)
    return re.sub("<code>.*?</code>", "", html)


PIECES = ["`", "```", "\n", "\r", "\u2028", "|", "\\", "@all", "<img>", "<!--", "# ", " ", "[a](b)"]


@given(st.lists(st.sampled_from(PIECES), min_size=1).map("".join))
@example("\n/merge\n")
def test_foreign_text_stays_inside_code(text):
    assert outside_code(text) == outside_code("plain")


def test_reused_strings_add_up_over_sessions_and_count_once_in_each():
    notes = Notes()
    for session, reused in (("s1", 2), ("s1", 3), ("s2", 4)):
        item = ItemReport("a.md", "de/a.md", "de", ItemStatus.TRANSLATED, reused=reused)
        notes = notes.with_report(SessionReport(session, Status.SUCCEEDED, [item]), "c" * 40)

    assert describe(notes, [], []).endswith("from the translation memory, at no cost: 7.")


def test_foreign_text_closes_no_issue():
    assert "#12" not in describe(notes_with(["Fixes #12"]), [], [])


def test_the_largest_report_fits_on_github():
    notes = notes_with([f"{number} " + "`" * 3000 for number in range(300)])
    body = describe(notes, [FileCoverage(f"x-{number}", 1, 2) for number in range(900)], [])
    assert len(body) < 65_536
    assert body.count("more do not fit here") == 4
    assert len(summarize(notes.outcome)) <= 140


def test_cost_and_replaced_text_add_up_over_sessions_but_not_over_repeats():
    def report(session, human):
        change = Replacement(1, "Hello", human, "Neu")
        item = ItemReport("a.md", "de/a.md", "de", ItemStatus.TRANSLATED, replacements=[change])
        return SessionReport(session, Status.SUCCEEDED, [item], Usage(2, 1000, 500, 0.25))

    notes = Notes()
    for session, human in (("s1", "Servus"), ("s1", "Servus"), ("s2", "Moin")):
        notes = notes.with_report(report(session, human), "c" * 40)
    body = describe(notes, [FileCoverage("de", 2, 3)], [])

    assert "| `de` | 2 of 3 | 66% |" in body
    assert re.findall("Was: `(.*)`", body) == ["Servus", "Moin"]
    assert "Requests: 4. Tokens: 2,000 in, 1,000 out. Estimated cost: 0.5000 USD." in body
