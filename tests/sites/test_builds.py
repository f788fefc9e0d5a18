"""Sample sites go through `init` and `translate`, and are built by their generators and crawled.

Those that take too long for CI are added by `pytest tests/sites --all-sites`.
"""

import re
import shutil
from pathlib import Path

import pytest

from tests.sites import builders
from tests.sites.crawling import crawl
from tests.support.folders import unchecked
from tests.support.model import scramble

SAMPLES = Path(__file__).with_name("samples")
IN_CI = ["hugo", "mkdocs", "sphinx", "vitepress"]
OTHERS = ["docusaurus", "mdbook", "nextra", "quarto", "rspress", "starlight", "vuepress"]
PREFIXES = {"starlight": "/manual/de/"}
# A page that is not translated. Links to it are the only ones that may leave the locale.
LEFT_OUT = "legal"
# Those of the menus that a generator keeps as data.
LABELS = {
    "hugo": ["Handbook", "Daily care", "Small print", "cups are ready"],
    "mkdocs": ["Handbook", "Daily care"],
    "docusaurus": ["Handbook"],
}


def pytest_generate_tests(metafunc):
    metafunc.parametrize("generator", IN_CI + OTHERS * metafunc.config.getoption("all_sites"))


def paste_locales(folder, printed):
    path, lines = re.search(r"Add under `locales` in (\S+\w).*\n((?: {4}.*\n)+)", printed).groups()
    folder.write({path: re.sub(r"locales: .\n", lambda start: start[0] + lines, folder.read(path))})


@pytest.mark.timeout(1200)
def test_a_translated_site_builds_and_keeps_its_readers(generator, folder, dragoman, translate):
    shutil.copytree(SAMPLES / generator, folder.root, dirs_exist_ok=True)
    started = dragoman("init", folder.root, "--locale", "de")
    assert started.code == 0
    if generator in ("rspress", "vitepress", "vuepress"):
        paste_locales(folder, started.stdout)
    settings = folder.read("L10N.md").replace("---\n", f"---\nexclude: ['**/{LEFT_OUT}.md']\n", 1)
    folder.write({"L10N.md": unchecked(settings)})
    if generator == "docusaurus":
        builders.docusaurus_labels(folder.root)
    result = translate()
    assert (result.code, set(result.statuses.values())) == (0, {"translated"}), result.stdout
    checked = dragoman("check", folder.root, "--json")
    assert [item for item in checked.items.values() if item["findings"]] == []

    built, prefix = getattr(builders, generator)(folder.root), PREFIXES.get(generator, "/de/")
    source, locale = crawl(built, prefix)
    assert (source.broken, locale.broken) == ([], [])
    assert [link for link in locale.leaving if LEFT_OUT not in link[1]] == []
    assert min(len(locale.links), len(source.links)) >= 10
    text = "".join(page.read_text() for page in (built / prefix[1:]).rglob("*.html"))
    assert scramble("the second notes") in text
    for label in LABELS.get(generator, []):
        assert scramble(label) in text and not re.search(rf"{label}\s*<", text)
    if generator == "vitepress":
        page = (built / "de/guide/brew.html").read_text()
        assert '<html lang="de"' in page
        menu = re.findall(r'class="VPLink link[^"]*" href="([^"]+)"', page)
        assert set(menu) >= {"/de/", "/de/guide/brew.html", "/de/guide/care.html"}
    # That is in an included page.
    assert "Keep your hands away" not in text
