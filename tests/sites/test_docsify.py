"""Docsify builds nothing, so a browser follows the links of a translated site."""

import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

import pytest
from playwright.sync_api import sync_playwright

from tests.support import browsers, node
from tests.support.folders import l10n
from tests.support.trees import MemoryTree, translate_tree

pytestmark = pytest.mark.slow

PACKAGES = ["docsify-4@npm:docsify@4.13.1", "docsify-5@npm:docsify@5.1.0"]
INDEX = """<meta charset="utf-8"><div id="app"></div>
<script>window.$docsify = {subMaxLevel: 2}</script><script src="%s"></script>"""
PAGES = {
    "docs/README.md": "# Tea\n\n[Water](guide/brew.md#SLUG), [notes](guide/brew?id=notes-1)\n",
    "docs/guide/brew.md": "# Brewing\n\n![A pot](pot.svg ':size=20')\n\n## 1. Water & heat\n\n"
    "[Code](brew.js ':include :type=code')\n\n## Notes\n\n!> Go [home](/).\n\n## Notes\n",
    "docs/guide/brew.js": "steep()\n",
    "docs/guide/pot.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>',
}


@pytest.fixture
def address(tmp_path):
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "docs")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.mark.parametrize(
    ("version", "script", "slug"),
    [(4, "lib/docsify.js", "_1-water-amp-heat"), (5, "dist/docsify.js", "_1-water--heat")],
)
def test_links_lead_to_their_headings_in_the_locale(tmp_path, address, version, script, slug):
    files = {path: text.replace("SLUG", slug) for path, text in PAGES.items()}
    files["docs/index.html"] = INDEX % script
    settings = l10n("anchors: null", sources={"docs/**/*.md": "docs/{locale}/{relpath}"})
    tree = MemoryTree({"L10N.md": settings, **files})
    translate_tree(tree)
    for path in (*tree.paths(), f"docs/{script}"):
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_bytes(tree.read(path) or b"")
    package = node.installed(PACKAGES) / f"node_modules/docsify-{version}"
    shutil.copy(package / script, tmp_path / "docs" / script)

    with sync_playwright() as playwright:
        page = browsers.launch(playwright).new_page()
        for start in ("#/", "#/de/"):
            page.goto(address + start)
            links = page.locator(".markdown-section p a[href*=brew]")
            links.nth(1).wait_for()
            for link in [each.get_attribute("href") for each in links.all()]:
                assert link.startswith(f"{start}guide/brew?id=")
                page.goto(address + link)
                page.locator(f"h2[id='{unquote(link.partition('=')[2])}']").wait_for()
            page.get_by_text("steep()").wait_for()
            page.wait_for_function("document.querySelector('img[width=\"20\"]').naturalWidth")
            assert page.locator("p.tip a, .callout a").get_attribute("href") == start
            assert ":id=" not in page.locator("main").inner_text()
