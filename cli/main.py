"""The entry point. It prepares the process before anything slow is imported."""

import atexit
import gc
import io
import sys

# The exit status after Ctrl-C.
INTERRUPTED = 130


def main() -> None:
    if sys.platform == "win32":
        sys.exit("Dragoman runs on Linux and macOS. On Windows, install it in WSL.")
    # Importing and parsing make many objects and few cycles, and a collection pauses every thread.
    gc.set_threshold(250_000, 10, 40)
    # The event loop waits this long for a thread that is parsing, after each of its system calls.
    sys.setswitchinterval(0.001)
    # Or Python would search them all for cycles once more on its way out.
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A terminal that is not UTF-8 shows a question mark for what it lacks.
        sys.stdout.reconfigure(errors="replace")
    try:
        from cli.application import run

        run(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
