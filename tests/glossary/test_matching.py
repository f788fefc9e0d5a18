import pytest

from dragoman.config.glossary.matching import TermMatcher
from dragoman.model.items import Term

MATCHER = TermMatcher(
    Term(source, target)
    for source, target in {
        "pull": "ziehen",
        "pull request": "Änderungsvorschlag",
        "Workspace": "рабочая область",
        "Go": "Go",
        "IT": "EDV",
        "C++": "C++",
        "Apple": "Apple",
        "apple": "Apfel",
        "what's new": "Neuigkeiten",
        "file": "ファイル",
        "設定": "settings",
        "कम": "less",
    }.items()
)


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Pull the pulley, then pull.", ["pull"]),
        ("Open a Pull\n<g1>request</g1>.", ["pull request"]),
        ("pull <g1/> request", ["pull"]),
        ("your workspace", ["Workspace"]),
        ("go to it", []),
        ("IT uses Go and C++.", ["IT", "Go", "C++"]),
        ("An apple from Apple", ["apple", "Apple"]),
        ("What’s new", ["what's new"]),
        ("profile, file_name", []),
        ("Goの設定を開く", ["Go", "設定"]),
        ("कमी", []),
    ],
)
def test_finds_whole_terms(text, found):
    assert [term.source for term in MATCHER.find(text)] == found


@pytest.mark.parametrize(
    ("source", "translation", "violated"),
    [
        ("Two pull request", "Zwei Pull Requests", ["pull request"]),
        ("A pull request", "Des <g1>Änderungsvorschlags</g1>", []),
        ("Many a pull request", "Viele Änderungsvorschläge", []),
        ("In the workspace", "В рабочей области", []),
        ("Use Go", "Nutze Gehen, go!", ["Go"]),
        ("Use Go", "Goを使う", []),
        ("Open the file", "ファイルを開く", []),
        ("Open the file", "ファンを開く", ["file"]),
        ("Nothing here", "Nichts", []),
    ],
)
def test_reports_a_term_that_was_not_used_but_allows_inflection(source, translation, violated):
    assert [term.source for term in MATCHER.violations(source, translation)] == violated
