"""Outside `formats`, code asks a format for its properties, and never which one it is."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

from dragoman.formats.registry import FORMATS, extensions
from dragoman.formats.syntaxes.registry import SYNTAXES

ROOT = Path(__file__).parents[2]
PACKAGES = ("activities", "api", "cli", "dragoman", "worker", "workflows")
# The rules of `init` describe tools, each of which has its files. L10N documents are Markdown.
MAY_NAME_FILES = ("dragoman/formats/", "dragoman/detection/", "dragoman/config/layers.py")
NAMES = {*extensions(), *(each.name for each in [*FORMATS, *SYNTAXES] if len(each.name) > 2)}
FAILURES = {kind.name for each in FORMATS for kind in (each.unit_failure, each.structure_failure)}


def questions(code):
    """The lines that test for an extension, for the name of a format or syntax, or its failures."""
    for node in ast.walk(ast.parse(code)):
        is_test = isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "endswith"
        if is_test or isinstance(node, ast.Compare | ast.MatchValue):
            for part in ast.walk(node):
                is_name = isinstance(part, ast.Constant) and part.value in NAMES
                if is_name or getattr(part, "attr", "") in FAILURES:
                    yield node.lineno


@pytest.mark.parametrize(
    "code",
    [
        'path.endswith((".po", ".pot"))',
        'format_of(path).name == "gettext"',
        'phrase.syntax != "markdown"',
        "error.kind is FailureKind.MARKDOWN_STRUCTURE",
    ],
)
def test_such_a_question_is_seen(code):
    assert set(questions(code)) == {1}


def test_no_module_asks_which_format_it_has():
    paths = (str(p.relative_to(ROOT)) for name in PACKAGES for p in (ROOT / name).rglob("*.py"))
    checked = [path for path in paths if not path.startswith(MAY_NAME_FILES)]
    assert [f"{p}:{line}" for p in checked for line in questions((ROOT / p).read_text())] == []


def test_no_parser_is_imported_before_a_file_is_opened():
    code = "import sys, dragoman.config.loading, dragoman.state.survey; print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    loaded = set(done.stdout.split())
    assert "dragoman.formats.registry" in loaded
    readers = {each.reader.partition(":")[0] for each in FORMATS}
    assert not loaded & {*readers, "dragoman.formats.syntaxes", "markdown_it", "polib"}
