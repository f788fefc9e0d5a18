"""Most runs have nothing to do, and most of their time goes to imports."""

import subprocess
import sys

import pytest

from tests.support.processes import clean_env
from tests.support.working_copies import TEXTS, WorkingCopy, content

pytestmark = pytest.mark.slow

LIBRARIES = {
    "annotated_doc",
    "babel",
    "bracex",
    "pygit2",
    "shellingham",
    "typer",
    "wcmatch",
    "yaml",
}
# Parsers, history, the checks and all that a session needs.
UNUSED = (
    *("asyncio", "concurrent", "dragoman.check.repository", "dragoman.formats.markdown"),
    *("dragoman.formats.trees", "dragoman.providers"),
    *("dragoman.repository.file_log", "dragoman.service", "dragoman.sessions"),
    *("dragoman.state.evidence", "dragoman.state.files", "dragoman.translation"),
)
PROGRAM = """
import sys
before = set(sys.modules)
from cli.main import main
try:
    main()
finally:
    print(*{name for name, module in sys.modules.items() if module} - before, file=sys.stderr)
"""


def test_it_loads_neither_a_parser_nor_a_further_library(tmp_path):
    site = WorkingCopy(
        tmp_path, {f"en/{name}": content(name, TEXTS) for name in ("a.md", "a.json")}
    )
    site.translate()
    site.edit("de/a.md", "night", "Nacht")
    command = [sys.executable, "-c", PROGRAM, "translate"]
    for _ in range(2):
        done = subprocess.run(
            command, cwd=tmp_path, env=clean_env(), capture_output=True, text=True
        )
    assert done.stdout == "Nothing to do: 2 files up to date.\n"
    loaded = set(done.stderr.split())
    assert "dragoman.state.survey" in loaded
    assert [name for name in loaded if name.startswith(UNUSED)] == []
    packages = {name.partition(".")[0] for name in loaded if not name.startswith(("_", "cython"))}
    assert packages - sys.stdlib_module_names - {"cli", "dragoman"} <= LIBRARIES
