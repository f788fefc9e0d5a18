"""Follows a walk-through as it is written: `python -m tests.manual.walking site app team`.

An `sh` block must succeed. In a `console` block, each command must print what follows it, where `…`
is any text. A `diff` block is an edit of the file on its first line.
"""

import os
import re
import signal
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from tests.manual.pages import ROOT
from tests.sites.builders import MKDOCS
from tests.support import python_packages
from tests.support.processes import clean_env

_BLOCK = re.compile(r"(?ms)^```(sh|console|diff)\n(.*?)^```$")
_END = "end of the command:"
_GIT = {"GIT_CONFIG_GLOBAL": os.devnull, "EMAIL": "reader@example.com"}
_GIT |= {"GIT_AUTHOR_NAME": "Reader", "GIT_COMMITTER_NAME": "Reader"}


class Terminal:
    def __init__(self, stack, folder, env):
        self._stack, self._env = stack, env
        self._shell = stack.enter_context(self._start(["bash"], folder))

    def _start(self, command, folder):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        return subprocess.Popen(command, cwd=folder, env=self._env, text=True, bufsize=1, **pipes)

    @property
    def folder(self):
        return Path(self.run("pwd")[1].strip())

    def run(self, command):
        """Gives the exit status and the output."""
        if command == "dragoman serve":
            return 0, self._serve()
        self._shell.stdin.write(f'{{ {command}\n}} </dev/null; echo "{_END}$?"\n')
        output = ""
        while _END not in output:
            output += self._shell.stdout.readline()
        output, status = output.split(_END)
        return int(status), output

    def _serve(self):
        """In another terminal."""
        service = self._stack.enter_context(self._start(["dragoman", "serve"], self.folder))
        self._stack.callback(service.communicate)
        self._stack.callback(service.send_signal, signal.SIGINT)
        output = ""
        for line in service.stdout:
            output += line
            if "listening" in line:
                return output
        raise AssertionError(output)


def follow(name, folder):
    """Gives each step that does not go as the page says."""
    clone = folder / "dragoman"
    clone.mkdir()
    (clone / "examples").symlink_to(ROOT / "examples")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = clean_env(_GIT | {"PATH": path, "DRAGOMAN_HOME": folder / "home"})
    page = (ROOT / f"docs/walkthroughs/{name}.md").read_text()
    with ExitStack() as stack:
        terminal = Terminal(stack, clone, env)
        for kind, block in _BLOCK.findall(page):
            if kind == "diff":
                _edit(terminal.folder, block)
            elif kind == "sh":
                yield from _run_all(terminal, block)
            else:
                yield from _compare(terminal, block)


def _edit(folder, diff):
    name, *lines = diff.splitlines(keepends=True)
    path = folder / name.removeprefix("--- ").strip()
    old, new = ("".join(line[1:] for line in lines if line[0] != sign) for sign in "+-")
    text = path.read_text()
    assert old in text, f"{path} lacks {old!r}:\n{text}"
    path.write_text(text.replace(old, new, 1))


def _run_all(terminal, block):
    for command in re.findall(r"(?:.*\\\n)*.+", block):
        if command.startswith("pip install"):
            # From the tests' own cache, so that the environment stays as it is.
            packages = python_packages.installed(MKDOCS)
            command = f'mkdocs() {{ PYTHONPATH={packages} python -m mkdocs "$@"; }}'
        status, output = terminal.run(command)
        if status:
            yield f"$ {command}\n{output}"


def _compare(terminal, block):
    for command, shown in re.findall(r"(?m)^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block):
        _, output = terminal.run(command)
        pattern = ".*".join(map(re.escape, shown.strip().split("…")))
        if not re.fullmatch(pattern, output.strip(), re.DOTALL):
            yield f"$ {command}\n{output}"


if __name__ == "__main__":
    is_right = True
    for walkthrough in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as scratch:
            for difference in follow(walkthrough, Path(scratch)):
                print(difference, flush=True)
                is_right = False
    sys.exit(not is_right)
