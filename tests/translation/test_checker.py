import os
import signal

import pytest

from dragoman.model.doubts import DoubtKind
from dragoman.model.units import Phrase
from dragoman.translation.meaning import checks
from dragoman.translation.meaning.process import Checker

REPLY = [(Phrase("Up to 25 MB"), "Bis zu 250 MB"), (Phrase("Up to 30 MB"), "Bis zu 30 MB")]


@pytest.fixture
def checker():
    checker = Checker()
    yield checker
    checker.stop()


def kinds(checker):
    return [doubt and doubt.kind for doubt in checker.find_doubts(REPLY, "en", "de", ())]


@pytest.mark.slow
def test_its_process_checks_and_imports_nothing_from_the_users_folder(
    checker, tmp_path, monkeypatch
):
    (tmp_path / "pickle.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    monkeypatch.delattr(checks, "find_doubts")
    checker.start()

    assert kinds(checker) == [DoubtKind.NUMBERS, None]


def test_a_reply_is_checked_though_the_process_has_died(checker):
    checker.start()
    os.kill(checker._process.pid, signal.SIGKILL)

    assert kinds(checker) == kinds(checker) == [DoubtKind.NUMBERS, None]
