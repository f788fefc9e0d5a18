"""Real pages and their translations, built by the site generator that they were written for.

python -m benchmarks.fidelity.generators mkdocs|hugo FOLDER   # the program has to be on PATH
"""

import json
import re
import subprocess
import sys
from difflib import ndiff
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.fidelity.pages import MODELS, translate_all
from tests.support.markdown import Rendering

MKDOCS = """
site_name: Pages
theme: {name: null, custom_dir: theme}
use_directory_urls: false
markdown_extensions: [abbr, admonition, attr_list, def_list, footnotes, md_in_html,
  pymdownx.arithmatex, pymdownx.betterem, pymdownx.blocks.caption, pymdownx.caret,
  pymdownx.critic, pymdownx.details, pymdownx.emoji, pymdownx.inlinehilite, pymdownx.keys,
  pymdownx.mark, pymdownx.superfences, pymdownx.tabbed, pymdownx.tasklist, pymdownx.tilde]
"""
MATH = {"block": [["\\[", "\\]"], ["$$", "$$"]], "inline": [["\\(", "\\)"]]}
GOLDMARK = {
    "extensions": {"passthrough": {"enable": True, "delimiters": MATH}},
    "parser": {"attribute": {"block": True}, "autoHeadingID": False},
    "renderer": {"unsafe": True},
}
SHORTCODE = re.compile(r"\{\{[<%]\s*(/?)\s*([\w-]+)[^{}]*?(/?)[>%]\}\}")
HEADING = re.compile(r'(<h\d[^>]*?) id="[^"]*"')


def mkdocs(pages):
    files = {"mkdocs.yml": MKDOCS, "theme/main.html": "<main>{{ page.content }}</main>"}
    files |= {f"docs/{number}.md": page for number, page in enumerate(pages)}
    return build(files, ["mkdocs", "build", "--quiet", "--site-dir", "public"], len(pages))


def hugo(pages):
    """The site's own shortcodes are not at hand, so each becomes an element around its content."""
    config = {"uglyURLs": True, "markup": {"goldmark": GOLDMARK}}
    files = {"hugo.json": json.dumps(config), "layouts/single.html": "<main>{{ .Content }}</main>"}
    tags = [tag for page in pages for tag in SHORTCODE.findall(page)]
    paired = {name for closes, name, closes_itself in tags if closes or closes_itself}
    for _, name, _ in tags:
        inner = "{{ .Inner }}" if name in paired else ""
        files[f"layouts/shortcodes/{name}.html"] = f"<x-{name}>{inner}</x-{name}>"
    files |= {f"content/{number}.md": page for number, page in enumerate(pages)}
    return build(files, ["hugo", "--logLevel", "error"], len(pages))


def build(files, command, count):
    with TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_text(text, "utf-8")
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        paths = [Path(folder, f"public/{number}.html") for number in range(count)]
        built = [path.read_text("utf-8") for path in paths]
    return [list(map(repr, Rendering(HEADING.sub(r"\1", html)).structure)) for html in built]


def main(generator, folder):
    sources = {str(path): path.read_bytes().decode() for path in sorted(folder.rglob("*.md"))}
    wanted = dict(zip(sources, generator(sources.values()), strict=True))
    for name, model in MODELS.items():
        targets = translate_all(sources, model)
        found = dict(zip(targets, generator(targets.values()), strict=True))
        changed = [path for path in found if found[path] != wanted[path]]
        print(f"{name}: {len(found) - len(changed)} of {len(sources)} with the same structure")
        for path in changed:
            lines = [line[:100] for line in ndiff(wanted[path], found[path]) if line[0] in "+-"]
            print(f"  changed: {path}", *lines[:6], sep="\n    ")


if __name__ == "__main__":
    main({"mkdocs": mkdocs, "hugo": hugo}[sys.argv[1]], Path(sys.argv[2]))
