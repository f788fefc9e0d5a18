"""Real pages, translated by a model that echoes and by ones that change every word.

python -m benchmarks.fidelity.pages FOLDER
"""

import re
import sys
import time
from collections import Counter
from pathlib import Path

from dragoman.formats.markdown.page import parse_markdown
from dragoman.model.failures import FileError
from tests.support.markdown import (
    Rendering,
    add_syntax,
    compiles,
    render,
    structure,
    to_chinese,
    translate,
)
from tests.support.model import echo, scramble

MODELS = {"every letter": scramble, "syntax": add_syntax, "Chinese": to_chinese}


# Dialects that GitHub's parser would show as text, described here without Dragoman's help.
NOT_PROSE = re.compile(
    r"""\A---\n.*?\n---\n
    | \{\{<\s*(code-toggle|highlight)[^\n]*[^/]>\}\}.*?\{\{<\s*/\s*\1\s*>\}\}
    | ^(?:import|export)\ [^\n]*(?:from\ ['"][^\n]*|\{\n.*?\n\}[^\n]*)$
    | ^[ ]*(?::::+|!!!|\?\?\?\+?)\ ?[\w-]+
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
FENCE_TITLE = re.compile(r'^( *```.*?title=)"[^"\n]*"', re.MULTILINE)
BOX = re.compile(r" {,3}(?:!!! |\?\?\?\+? |=== |\[\^\w+\]:$)")
NOT_WORDS = re.compile(
    r"\{\{.*?\}\}|\{[^{}]*\}|\S+://\S+|:[\w-]+:|\[[!^][\w-]+\]|\$\$.*?\$\$", re.DOTALL
)


def unindented(page):
    """The bodies of MkDocs boxes, definitions and footnotes would pass for code."""
    lines, margins, fence = [], [0], None
    for line in page.split("\n"):
        indent = len(line) - len(line.lstrip(" "))
        while line.strip() and indent < margins[-1]:
            margins.pop()
        line = line[margins[-1] :]
        if not fence and line.startswith(":   "):
            margins.append(margins[-1] + 4)
            line = line[4:]
        lines.append(line)
        if fence:
            fence = None if re.fullmatch(rf" {{,{fence[0] + 3}}}{fence[1]}`*", line) else fence
        elif opener := re.match(r"( *)(```+)", line):
            fence = len(opener[1]), opener[2]
        elif BOX.match(line):
            margins.append(margins[-1] + 4)
    return "\n".join(lines)


def latin_words(page):
    text = " ".join(Rendering(render(unindented(NOT_PROSE.sub("", page)))).texts)
    return re.findall(r"[A-Za-z]{2,}", NOT_WORDS.sub("", text))


def translate_all(sources, model):
    targets = {}
    for path, source in sources.items():
        try:
            targets[path] = translate(source, model, path)
        except FileError as error:
            print(f"  refused: {error}")
    return targets


def is_intact(source, target):
    before, after = (structure(unindented(FENCE_TITLE.sub(r"\1", one))) for one in (source, target))
    return before == after


def report_structure(name, sources, targets):
    changed = [path for path, target in targets.items() if not is_intact(sources[path], target)]
    print(f"{name}: {len(targets)} written, {len(targets) - len(changed)} with the same structure")
    for path in changed:
        print(f"  changed: {path}")


def report_prose(sources, targets):
    words = sum(len(latin_words(source)) for source in sources.values())
    left = Counter(word for target in targets.values() for word in latin_words(target))
    print(f"prose left: {left.total()} of {words} words ({left.total() / words:.2%})")
    print(f"  most often: {left.most_common(20)}")


def report_mdx(sources, results):
    paths = [path for path in sources if path.endswith(".mdx")]
    if not paths:
        return
    versions = {"source": sources, **results}
    verdicts = iter(
        compiles([pages.get(path, "{") for pages in versions.values() for path in paths])
    )
    for name in versions:
        failed = [path for path in paths if not next(verdicts)]
        print(f"MDX, {name}: {len(paths) - len(failed)} of {len(paths)} compile", *failed)


def report_speed(sources):
    started = time.process_time()
    blocks = sum(len(parse_markdown(path, page.encode()).blocks) for path, page in sources.items())
    size = sum(map(len, sources.values()))
    print(
        f"parsed {size} characters, {blocks} blocks: {time.process_time() - started:.2f} s of CPU"
    )


def main(folder):
    paths = sorted(path for path in folder.rglob("*") if path.suffix in (".md", ".mdx"))
    sources = {str(path): path.read_bytes().decode() for path in paths}
    echoed = translate_all(sources, echo)
    print(
        f"echo: {sum(echoed[path] == sources[path] for path in echoed)} of {len(paths)} identical"
    )
    sources = {path: sources[path] for path in echoed}
    results = {name: translate_all(sources, model) for name, model in MODELS.items()}
    for name, targets in results.items():
        report_structure(name, sources, targets)
    report_prose(sources, results["every letter"])
    report_speed(sources)
    report_mdx(sources, results)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
