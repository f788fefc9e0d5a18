"""A repository in a folder, as `dragoman translate` and `check` meet it."""

import json
from pathlib import Path
from types import SimpleNamespace

import pygit2
import pytest

# Waits are short, and what is counted stays as it is in production.
QUICK_TIMING = {
    "backoff_start": 0.01,
    "backoff_limit": 0.05,
    "continuation_start": 0.1,
    "continuation_limit": 0.3,
}


def l10n(*settings, targets="[de]", sources='{"docs/**/*.md": "{locale}/{relpath}"}', body=""):
    """An L10N.md. Each setting is a line. Lists and dictionaries may stand for YAML.

    Stand-in models write no real language, so meaning is checked only where a setting says so.
    The same goes for pinning anchors, so that a target is just what the model made of its source.
    """
    if not any("meaning_checks" in setting for setting in settings):
        settings = (*settings, "meaning_checks: false")
    if not any("anchors" in setting for setting in settings):
        settings = (*settings, "anchors: preserve")
    lines = ["source_language: en", f"targets: {targets}", f"sources: {sources}", *settings]
    return "---\n" + "\n".join(lines) + f"\n---\n{body}"


def unchecked(document):
    """An L10N.md from elsewhere, made fit for a model that writes no real language."""
    return document.replace("---\n", "---\nmeaning_checks: false\n", 1)


def page(name, paragraphs):
    """Forty paragraphs fill a request."""
    return "\n".join(f"Paragraph {number} of {name}.\n" for number in range(paragraphs))


class Folder:
    def __init__(self, root):
        self.root = Path(root)
        self.git = pygit2.init_repository(self.root)

    def write(self, files):
        for path, content in files.items():
            (self.root / path).parent.mkdir(parents=True, exist_ok=True)
            (self.root / path).write_bytes(
                content.encode() if isinstance(content, str) else content
            )
        return self

    def read(self, path):
        file = self.root / path
        return file.read_bytes().decode() if file.exists() else None

    def files(self):
        paths = (path.relative_to(self.root) for path in self.root.rglob("*") if path.is_file())
        return {str(p): (self.root / p).read_bytes() for p in paths if p.parts[0] != ".git"}


def run_in_process(capsys, *arguments):
    """The command without the start-up of another interpreter."""
    from cli.application import run

    capsys.readouterr()
    with pytest.raises(SystemExit) as ended:
        run([*map(str, arguments)])
    out, err = capsys.readouterr()
    result = SimpleNamespace(code=ended.value.code, stdout=out, stderr=err)
    if "--json" in arguments:
        result.json = json.loads(out)
        result.items = {item["target"]: item for item in result.json.get("items", ())}
        result.statuses = {target: item["status"] for target, item in result.items.items()}
    return result
