"""The entry point. It prepares the process before anything slow is imported."""

import atexit
import gc
import io
import os
import sys
import threading
from contextlib import suppress

# The exit status after Ctrl-C.
INTERRUPTED = 130
_SECONDS_WITHOUT_COLLECTING = 10


def main() -> None:
    if sys.platform == "win32":
        sys.exit("Dragoman runs on Linux and macOS. On Windows, install it in WSL.")
    # Importing and parsing make many objects and few cycles, and a collection pauses every thread.
    gc.set_threshold(250_000, 10, 40)
    _put_off_collecting()
    # The event loop waits this long for a thread that is parsing, after each of its system calls.
    sys.setswitchinterval(0.001)
    # httpx would load all that its own command needs, and numpy start a thread for each core.
    sys.modules["httpx._main"] = None  # type: ignore[assignment]
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Registered first, it runs after every other handler.
    statuses: list[int] = []
    atexit.register(_leave_at_once, statuses)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A terminal that is not UTF-8 shows a question mark for what it lacks.
        sys.stdout.reconfigure(errors="replace")
    try:
        from cli.application import run

        run(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except SystemExit as ending:
        statuses += [ending.code] if isinstance(ending.code, int) else []
        raise


def _put_off_collecting() -> None:
    """Most commands end before their garbage matters."""
    gc.disable()
    timer = threading.Timer(_SECONDS_WITHOUT_COLLECTING, gc.enable)
    timer.daemon = True
    timer.start()


def _leave_at_once(statuses: list[int]) -> None:
    """Python would first free each object of every parsed file."""
    for status in statuses:
        with suppress(OSError, ValueError):
            sys.stdout.flush()
            sys.stderr.flush()
            os._exit(status)
