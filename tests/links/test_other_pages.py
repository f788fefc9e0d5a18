"""Links that depend on more than the paths of two pages."""

import pytest

from dragoman.check.repository import check_repository
from dragoman.config.loading import load_config
from tests.support.folders import l10n
from tests.support.trees import MemoryTree, translate_tree

PATTERNS = {
    "posts": "/:year/:month/:title/",
    "news": "/news/:slug/",
    "docs": "/m/:contentbasename/",
}
CONFIGS = {
    "hugo.toml": "[permalinks]\n  [permalinks.page]\n"
    + "".join(f"    {name} = '{pattern}'\n" for name, pattern in PATTERNS.items())
    + "  [permalinks.section]\n    news = '/all/:slug/'\n",
    "hugo.yaml": "permalinks:\n  page:\n"
    + "".join(f"    {name}: {pattern}\n" for name, pattern in PATTERNS.items())
    + "  section:\n    news: /all/:slug/\ntitle: x\n",
    "config/_default/permalinks.toml": "".join(f'{a} = "{b}"\n' for a, b in PATTERNS.items()),
}
HUGO = {
    "L10N.md": l10n(
        "frontmatter: translate",
        "exclude: ['**/raw.md']",
        sources={"content/en/**/*.md": "content/{locale}/{relpath}"},
    ),
    "content/en/posts/a.md": "---\ntitle: 'Tea - hot, now!'\ndate: 2024-05-06\n---\n",
    "content/en/news/tea.md": "---\ntitle: Tea\n---\n",
    "content/en/news/b.md": "---\ntitle: Other\n---\n[x](../tea/)\n",
    "content/en/docs/deep/c.md": "---\ntitle: Tea\n---\n",
    "content/en/docs/raw.md": "---\ntitle: Raw\n---\n",
    "content/en/all.md": "[a](/2024/05/tea-hot-now/) [b](/news/tea/) [c](/m/c/) [d](docs/raw.md)\n",
}


def errors(tree):
    items = check_repository(tree, load_config(tree)).items
    return [one for item in items for one in item.findings if one.is_error]


@pytest.mark.slow
@pytest.mark.parametrize("config", CONFIGS)
def test_a_link_follows_the_address_that_hugo_makes_of_a_translated_title(config):
    tree = MemoryTree({**HUGO, "hugo.toml": "", config: CONFIGS[config]})
    translate_tree(tree, translate=lambda text: text.replace("Tea", "Grüner Tee"))
    assert tree["content/de/all.md"] == (
        "[a](/de/2024/05/grüner-tee-hot-now/) [b](/de/news/grüner-tee/) "
        "[c](/de/m/c/) [d](/m/raw/)\n"
    )
    assert "[x](../grüner-tee/)" in tree["content/de/news/b.md"]
    assert errors(tree) == []
    tree.edit("content/de/news/tea.md", "Grüner Tee", "Tee")
    assert translate_tree(tree).sent == []
    assert "[b](/de/news/tee/)" in tree["content/de/all.md"]
    assert errors(tree) == []


def test_a_link_that_docusaurus_loses_in_an_untranslated_page_is_named():
    files = {
        "L10N.md": l10n(sources={"docs/**/tea.md": "i18n/{locale}/current/{relpath}"}),
        "docusaurus.config.js": "",
        "docs/guide/tea.md": "Tea.\n",
        "docs/guide/raw.md": "[a](./tea.md)\n[b](tea.md#x) [c](/guide/tea.md) [d](./tea)",
        "docs/top.md": "[f](guide/tea.md) `[g](./guide/tea.md)`\n",
    }
    tree = MemoryTree(files)
    places = ["docs/guide/raw.md:1", "docs/guide/raw.md:2"]
    assert [one.place for one in translate_tree(tree).findings if one.code == "link"] == places
    assert [one.place for one in errors(tree)] == places
    assert errors(tree)[0].message.endswith("or link to /guide/tea.md")
    tree["i18n/de/current/guide/raw.md"] = "Roh.\n"
    assert errors(tree) == []


def test_a_new_readme_that_no_link_leads_to_is_reported_once():
    settings = l10n(targets="[de, fr]", sources={"README.md": "README.{locale}.md"})
    tree = MemoryTree({"L10N.md": settings, "README.md": "[Français](./README.fr.md)\n\nTea.\n"})
    [finding] = translate_tree(tree).findings
    assert finding.place == "README.md" and "[Deutsch](README.de.md)" in finding.message
    tree.edit("README.md", "Tea", "Coffee")
    assert translate_tree(tree).findings == []
