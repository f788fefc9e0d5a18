"""Builds a site with its real generator, in the strictest mode that it has.

Each function takes the site's folder, and returns the one with the built pages.
"""

import os
import shutil
import subprocess
import sys

from tests.support import node, python_packages
from tests.support.programs import program

MKDOCS = ["mkdocs==1.6.1", "mkdocs-material==9.8.3", "mkdocs-static-i18n==1.3.1"]
SPHINX = ["sphinx==9.0.4", "myst-parser==5.2.1"]
VITEPRESS = ["vitepress@1.6.4"]
VUEPRESS = ["vuepress@2.0.0-rc.26", "@vuepress/bundler-vite@2.0.0-rc.26", "vue@3.5.30"]
VUEPRESS += ["@vuepress/theme-default@2.0.0-rc.125", "sass-embedded@1.97.3"]
RSPRESS = ["@rspress/core@2.0.19"]
NEXTRA = ["nextra@4.6.1", "next@15.5.31", "react@19.2.0", "react-dom@19.2.0"]
STARLIGHT = ["astro@5.16.6", "@astrojs/starlight@0.37.1"]
DOCUSAURUS = ["@docusaurus/core@3.9.2", "@docusaurus/preset-classic@3.9.2"]
# Its progress bar does not work with later releases of webpack.
DOCUSAURUS += ["react@19.2.0", "react-dom@19.2.0", "webpack@5.103.0"]
OFFLINE = {"ASTRO_TELEMETRY_DISABLED": "1", "NO_UPDATE_NOTIFIER": "1", "CI": "true"}
OFFLINE |= {"NEXT_TELEMETRY_DISABLED": "1"}


def hugo(root):
    _run(root, program("hugo"), "build", "--panicOnWarning", "--printPathWarnings")
    return root / "public"


def mdbook(root):
    _run(root, program("mdbook"), "build")
    _run(root, program("mdbook"), "build", "-d", "book/de", MDBOOK_BOOK__SRC="src-de")
    return root / "book"


def quarto(root):
    prefix = program("quarto").parents[1]
    # Its package tells it where its parts lie only when the environment is activated.
    script = 'for each in "$CONDA_PREFIX"/etc/conda/activate.d/*.sh; do . "$each"; done; "$@"'
    _run(root, "bash", "-c", script, "-", program("quarto"), "render", CONDA_PREFIX=str(prefix))
    return root / "_site"


def nextra(root):
    _node(root, NEXTRA, "next", "build")
    shutil.copytree(root / ".next/static", root / ".next/server/app/_next/static")
    for language in ("en", "de"):
        page = root / f".next/server/app/{language}.html"
        page.rename(page.with_suffix("") / "index.html")
    return root / ".next/server/app"


def mkdocs(root):
    _python(root, MKDOCS, "mkdocs", "build", "--strict")
    return root / "site"


def sphinx(root):
    strict = ["--fail-on-warning", "--nitpicky", "--conf-dir", "docs"]
    _python(root, SPHINX, "sphinx", *strict, "docs", "site")
    _python(root, SPHINX, "sphinx", *strict, "--define", "language=de", "docs-de", "site/de")
    return root / "site"


def vitepress(root):
    _node(root, VITEPRESS, "vitepress", "build", "docs")
    return root / "docs/.vitepress/dist"


def vuepress(root):
    _node(root, VUEPRESS, "vuepress", "build", "docs")
    return root / "docs/.vuepress/dist"


def rspress(root):
    _node(root, RSPRESS, "rspress", "build")
    return root / "doc_build"


def starlight(root):
    _node(root, STARLIGHT, "astro", "build", "--outDir", "dist/manual")
    return root / "dist"


def docusaurus(root):
    _node(root, DOCUSAURUS, "docusaurus", "build", "--no-minify")
    return root / "build"


def docusaurus_labels(root):
    """The command that `init` prints."""
    _node(root, DOCUSAURUS, "docusaurus", "write-translations")
    (root / "node_modules").unlink()


def _python(root, packages, module, *arguments):
    path = str(python_packages.installed(packages))
    _run(root, sys.executable, "-m", module, *arguments, PYTHONPATH=path)


def _node(root, packages, command, *arguments):
    modules = node.installed(packages) / "node_modules"
    if command in ("astro", "next"):
        # They miss styles or modules behind a symbolic link.
        shutil.copytree(modules, root / "node_modules", symlinks=True)
    else:
        (root / "node_modules").symlink_to(modules)
    _run(root, program("node"), f"node_modules/.bin/{command}", *arguments)


def _run(root, *command, **variables):
    env = os.environ | OFFLINE | variables
    done = subprocess.run(command, cwd=root, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
