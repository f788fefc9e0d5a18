"""Runs the checks of meaning in a process of their own, and so on another core.

They are a third of the work that a reply makes. The process holds nothing but word lists, and ends
when its input does.
"""

import atexit
import gc
import pickle
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module

from dragoman.model.doubts import Doubt
from dragoman.model.items import Term
from dragoman.model.units import Phrase

Translated = Sequence[tuple[Phrase, str]]


class Checker:
    """Until its process is started, and after that has died, it makes the checks itself."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._asking = threading.Lock()

    def start(self) -> None:
        if self._process:
            return
        # Not `multiprocessing`, which would put the user's folder on the import path.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            # Out of reach of Ctrl-C, after which replies are still checked and kept.
            start_new_session=True,
        )
        atexit.register(self.stop)

    def stop(self) -> None:
        if self._process:
            with suppress(OSError), self._process:
                self._process.kill()

    def find_doubts(
        self, translated: Translated, source_locale: str, locale: str, terms: Sequence[Term]
    ) -> list[Doubt | None]:
        question = translated, source_locale, locale, terms
        process = self._process
        if process and process.stdin and process.stdout:
            # The reply is paid for, and must not fail with the process.
            with self._asking, suppress(OSError, ValueError, EOFError, pickle.UnpicklingError):
                process.stdin.write(pickle.dumps(question))
                process.stdin.flush()
                doubts: list[Doubt | None] = pickle.load(process.stdout)
                return doubts
        from dragoman.translation.meaning.checks import find_doubts

        return find_doubts(*question)


def _answer() -> None:
    gc.set_threshold(250_000)
    from dragoman.translation.meaning.checks import find_doubts

    # The wait for a first reply hides the time that this takes.
    import_module("wordfreq")
    questions, answers, sys.stdout = sys.stdin.buffer, sys.stdout.buffer, sys.stderr
    with suppress(EOFError):
        while True:
            answers.write(pickle.dumps(find_doubts(*pickle.load(questions))))
            answers.flush()


if __name__ == "__main__":
    _answer()
