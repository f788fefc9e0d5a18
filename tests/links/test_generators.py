"""What each generator needs for a line of a page. In tests/sites, real ones are the judge."""

import pytest

from dragoman.check.repository import check_repository
from dragoman.config.loading import load_config
from tests.support.folders import l10n
from tests.support.trees import MemoryTree, translate_tree

PLUGIN = "plugins:\n  - i18n:\n      docs_structure: folder\n"
STARLIGHT = "src/content/docs"
# The configuration, the folder of the sources, and the template of the targets.
SITES = {
    "files": ({}, "docs", "docs/{locale}/{relpath}"),
    "suffix": ({}, "docs", "docs/**/{basename}.{locale}.{ext}"),
    "vitepress": (
        {"docs/.vitepress/config.mts": "sidebar: { base: '/guide/' }"},
        "docs",
        "docs/{locale}/{relpath}",
    ),
    "rewrites": (
        {"docs/.vitepress/config.ts": "rewrites: { 'en/:rest*': ':rest*' }"},
        "docs/en",
        "docs/{locale}/{relpath}",
    ),
    "docusaurus": ({"docusaurus.config.js": ""}, "docs", "i18n/{locale}/docs/{relpath}"),
    "starlight": (
        {"astro.config.mjs": "base: '/m', starlight()"},
        STARLIGHT,
        STARLIGHT + "/{locale}/{relpath}",
    ),
    "mkdocs": ({"mkdocs.yml": PLUGIN}, "docs", "docs/**/{basename}.{locale}.{ext}"),
    "mkdocs-folders": ({"mkdocs.yml": PLUGIN}, "docs/en", "docs/{locale}/{relpath}"),
    "hugo": ({"hugo.toml": ""}, "content", "content/**/{basename}.{locale}.{ext}"),
    "hugo-base": (
        {"hugo.toml": 'baseURL = "https://e.org/m/"'},
        "content/en",
        "content/{locale}/{relpath}",
    ),
    "hugo-folders": ({"hugo.toml": ""}, "content/en", "content/{locale}/{relpath}"),
    "sphinx": ({"docs/conf.py": "'myst_parser'"}, "docs", "docs-{locale}/{relpath}"),
    "mdbook": ({"book.toml": ""}, "src", "src-{locale}/{relpath}"),
    "vuepress": ({"docs/.vuepress/config.ts": ""}, "docs", "docs/{locale}/{relpath}"),
    "rspress": ({"rspress.config.ts": ""}, "docs/en", "docs/{locale}/{relpath}"),
    "nextra": ({"next.config.mjs": "nextra()"}, "content/en", "content/{locale}/{relpath}"),
    "fumadocs": (
        {"source.config.ts": "'fumadocs-mdx'"},
        "content",
        "content/**/{basename}.{locale}.{ext}",
    ),
    "fumadocs-intl": (
        {"source.config.ts": "'fumadocs-mdx'", "package.json": '{"next-intl": "4"}'},
        "content",
        "content/**/{basename}.{locale}.{ext}",
    ),
    "zola": ({"config.toml": 'base_url = "/"'}, "content", "content/**/{basename}.{locale}.{ext}"),
    "nuxt": ({"package.json": '{"docus": "5"}'}, "content/en", "content/{locale}/{relpath}"),
    "hexo": ({"package.json": '{"hexo": {}}'}, "source", "source/{locale}/{relpath}"),
    "mintlify": ({"docs/docs.json": '{"navigation": {}}'}, "docs", "docs/{locale}/{relpath}"),
    "markdoc": (
        {"next.config.js": "require('@markdoc/next.js')"},
        "pages",
        "pages/{locale}/{relpath}",
    ),
    "jekyll": ({"_config.yml": ""}, "_posts", "_posts/{locale}/{relpath}"),
    "docsify": ({"docs/index.html": "$docsify = {}"}, "docs", "docs/{locale}/{relpath}"),
    "docsify-relative": (
        {"docs/index.html": "$docsify = {relativePath: true}; docsify@5"},
        "docs",
        "docs/{locale}/{relpath}",
    ),
}
SAME = None


def translated(site, text):
    """The page `guide/a.md`. Beside it, `tea.md` is translated and `raw.md` is not."""
    config, folder, template = SITES[site]
    pages = {"guide/a.md": text, "guide/tea.md": "## 1. Heat\n", "guide/raw.md": "Raw.\n"}
    pages |= {"index.md": "Home.\n", "guide/pot.svg": "", "guide/a b.png": "", "guide/Cup.tsx": ""}
    pages |= {"2.more/1.index.md": "More.\n", "2.more/2.cup.md": "Cup.\n"}
    settings = l10n(
        "anchors: pin",
        "exclude: ['**/raw.md']",
        sources={f"{folder}/**/*.md": template},
    )
    files = {f"{folder}/{path}": content for path, content in pages.items()}
    tree = MemoryTree({"L10N.md": settings, "LICENSE": "", **config, **files})
    translate_tree(tree, translate=lambda text: text.replace("Heat", "Hitze"))
    config = load_config(tree)
    assert [item.findings for item in check_repository(tree, config).items if item.error] == []
    assert translate_tree(tree).changes == {}
    return tree[next(item.target for item in config.items if item.source.endswith("/a.md"))]


@pytest.mark.parametrize(
    ("site", "line", "expected"),
    [
        ("files", "[x](tea.md#a) [y](./tea) [z](../)", SAME),
        (
            "files",
            "[x](raw.md?a=1#b) ![](./pot.svg)",
            "[x](../../guide/raw.md?a=1#b) ![](../../guide/pot.svg)",
        ),
        (
            "files",
            "![](a%20b.png) ![](<a b.png>)",
            "![](../../guide/a%20b.png) ![](<../../guide/a b.png>)",
        ),
        (
            "files",
            "[x](../../LICENSE) [y](/docs/guide/tea.md)",
            "[x](../../../LICENSE) [y](/docs/de/guide/tea.md)",
        ),
        ("files", "[x](gone.md) `![](pot.svg)` [y](//a.org/pot.svg) [z]({{ a }}/pot.svg)", SAME),
        ("files", "[x]\n\n[x]: pot.svg", "[x]\n\n[x]: ../../guide/pot.svg"),
        (
            "files",
            '<img srcset="pot.svg 1x, pot.svg 2x">',
            '<img srcset="../../guide/pot.svg 1x, ../../guide/pot.svg 2x">',
        ),
        ("files", "```md\n![](pot.svg)\n```", SAME),
        (
            "suffix",
            "[x](tea.md) [y](raw.md) [z](../) [English](a.md)",
            "[x](tea.de.md) [y](raw.md) [z](../index.de.md) [English](a.md)",
        ),
        (
            "vitepress",
            "[x](/guide/tea.html) [y](/) [z](/guide/raw)",
            "[x](/de/guide/tea.html) [y](/de/) [z](/guide/raw)",
        ),
        (
            "vitepress",
            "[x](./tea) [y](./raw) ![](/guide/pot.svg)",
            "[x](./tea) [y](../../guide/raw) ![](/guide/pot.svg)",
        ),
        (
            "vitepress",
            "<<< ./Cup.tsx#part{2} [a]\n\n<<< @/guide/Cup.tsx",
            "<<< ../../guide/Cup.tsx#part{2} [a]\n\n<<< @/guide/Cup.tsx",
        ),
        (
            "vitepress",
            "<!--@include: @/guide/tea.md{1,}-->",
            "<!--@include: @/de/guide/tea.md{1,}-->",
        ),
        (
            "vitepress",
            "<script setup>\nimport C from './Cup.js'\n</script>",
            "<script setup>\nimport C from '../../guide/Cup.js'\n</script>",
        ),
        (
            "vitepress",
            "---\nprev:\n  link: /guide/tea\n---",
            "---\nprev:\n  link: /de/guide/tea\n---",
        ),
        ("vitepress", "## 1. `a.b` Heat", "## 1. `a.b` Hitze {#_1-a-b-heat}"),
        (
            "rewrites",
            "[x](/guide/tea) [y](./raw) ![](pot.svg)",
            "[x](/de/guide/tea) [y](../../guide/raw) ![](../../en/guide/pot.svg)",
        ),
        ("docusaurus", "[x](/docs/guide/tea) [y](./raw) [z](./tea.md) [w](guide/raw.md)", SAME),
        ("docusaurus", "[x](./raw.md)", "[x](../../../../docs/guide/raw.md)"),
        (
            "docusaurus",
            "import C from '!!raw-loader!./Cup';",
            "import C from '!!raw-loader!../../../../docs/guide/Cup';",
        ),
        (
            "docusaurus",
            "import T from '@site/docs/guide/tea.md';",
            "import T from '@site/i18n/de/docs/guide/tea.md';",
        ),
        ("docusaurus", "# Heat\n## Heat", "# Hitze\n## Hitze {#heat-1}"),
        (
            "starlight",
            "[x](/m/guide/tea/) [y](../raw/) [z](/guide/tea/)",
            "[x](/m/de/guide/tea/) [y](../raw/) [z](/guide/tea/)",
        ),
        (
            "starlight",
            "---\nslug: cup\nfile: ./pot.svg\n---\n[x](/m/cup/)",
            "---\nslug: de/cup\nfile: ../../guide/pot.svg\n---\n[x](/m/de/cup/)",
        ),
        ("files", "<img src=pot.svg alt=Heat>", "<img src=../../guide/pot.svg alt=Heat>"),
        ("files", "<p><a href=//a.org/Heat?v=1>Heat</a>", "<p><a href=//a.org/Heat?v=1>Hitze</a>"),
        ("files", "---\nlang: en\n---\n`en`", "---\nlang: de\n---\n`en`"),
        ("hugo", '+++\nlocale = "en-US"\n+++', '+++\nlocale = "de"\n+++'),
        ("vitepress", "---\nlanguage: go\nlang: english\ncode:\n  lang: en\n---", SAME),
        ("mkdocs", "[x](tea.md) [y](raw.md) ![](pot.svg)", SAME),
        (
            "mkdocs",
            '[x](/guide/tea/) <img src="../pot.svg">',
            '[x](/de/guide/tea/) <img src="../../../guide/pot.svg">',
        ),
        ("mkdocs", '--8<-- "docs/guide/tea.md"', '--8<-- "docs/guide/tea.de.md"'),
        (
            "mkdocs",
            "## Café & Heat\n## Café & Heat",
            '## <a id="cafe-heat"></a>Café & Hitze\n## <a id="cafe-heat_1"></a>Café & Hitze',
        ),
        ("mkdocs-folders", "[x](tea.md) [y](raw.md) ![](pot.svg)", SAME),
        ("hugo", '[x](../tea/) [y](tea.md) [z]({{< ref "tea" >}})', SAME),
        (
            "hugo",
            "[x](/guide/tea/) [y](raw.md) [z](../raw/)",
            "[x](/de/guide/tea/) [y](/guide/raw/) [z](../../../guide/raw/)",
        ),
        ("hugo", '[x]({{< ref "raw.md" >}})', '[x]({{< ref path="raw.md" lang="en" >}})'),
        (
            "hugo-folders",
            "---\nurl: /cup/\n---\n[x](/guide/tea/)",
            "---\nurl: /de/cup/\n---\n[x](/de/guide/tea/)",
        ),
        (
            "sphinx",
            "## Heat\n[x](#heat) [y](tea.md#1-heat)",
            "## Hitze\n[x](#hitze) [y](tea.md#1-hitze)",
        ),
        ("sphinx", "```{image} /guide/pot.svg\n```", "```{image} ../../docs/guide/pot.svg\n```"),
        (
            "hugo-base",
            "[x](/m/guide/tea/) [y](/guide/tea) [z](/guide/raw)",
            "[x](/m/de/guide/tea/) [y](/guide/tea) [z](/m/guide/raw/)",
        ),
        ("sphinx", "{download}`x <Cup.tsx>`", "{download}`x <../../docs/guide/Cup.tsx>`"),
        (
            "mdbook",
            "```js\n{{#include Cup.tsx:2}}\n```",
            "```js\n{{#include ../../src/guide/Cup.tsx:2}}\n```",
        ),
        ("mdbook", "[x](tea.md) ![](pot.svg)", "[x](tea.md) ![](../../guide/pot.svg)"),
        ("files", '[x](_"a b"_)\n\n[x]: pot.svg', '[x](_"a b"_)\n\n[x]: ../../guide/pot.svg'),
        (
            "markdoc",
            "## Heat\n\n## Café Heat\n\n    Heat",
            "## Hitze {% #heat %}\n\n## Café Hitze\n\n    Hitze",
        ),
        (
            "markdoc",
            "[x](/guide/tea#1-heat) [y](/guide/raw)",
            "[x](/de/guide/tea#1-hitze) [y](/guide/raw)",
        ),
        (
            "files",
            "[x](docs/guide/tea.md) [y](docs/guide/raw.md)",
            "[x](docs/de/guide/tea.md) [y](docs/guide/raw.md)",
        ),
        ("files", "![Heat h:2em](pot.svg)", "![Hitze h:2em](../../guide/pot.svg)"),
        ("zola", "## Heat {.wide}\n\n[x](#heat)", "## Hitze {#heat .wide}\n\n[x](#heat)"),
        ("zola", "## Café's 日本 Heat", "## Café's 日本 Hitze {#cafe-s-ri-ben-heat}"),
        (
            "zola",
            "[x](@/guide/tea.md#1-heat) [y](@/guide/raw.md) [z](/guide/tea/)",
            "[x](@/guide/tea.de.md#1-heat) [y](@/guide/raw.md) [z](/de/guide/tea/)",
        ),
        (
            "zola",
            '+++\npath = "cup"\nslug = "b"\naliases = ["/m/",\n"p"]\n+++\n[x](/cup)',
            '+++\npath = "de/cup"\nslug = "b"\naliases = ["/de/m/",\n"de/p"]\n+++\n[x](/de/cup)',
        ),
        ("nuxt", "## 1. A & Heat {.b}", '## <a id="_1-a-heat"></a>1. A & Hitze {.b}'),
        (
            "nuxt",
            "[x](/en/guide/tea) [y](/guide/tea) [z](/en/guide/raw) [w](/en/more/cup)",
            "[x](/de/guide/tea) [y](/de/guide/tea) [z](/en/guide/raw) [w](/de/more/cup)",
        ),
        (
            "nuxt",
            '::a{to="/en/more"}\n  :::b\n  ---\n  to: /en/guide/tea\n  ---\n  :::\n::',
            '::a{to="/de/more"}\n  :::b\n  ---\n  to: /de/guide/tea\n  ---\n  :::\n::',
        ),
        ("hexo", "# [Heat](#tab/a)\n# [Heat](@id b)", "# [Hitze](#tab/a)\n# [Hitze](@id b)"),
        ("hexo", "## Café & Heat", '## <a id="Cafe-Heat"></a>Café & Hitze'),
        ("hexo", "[x](/guide/tea.html) [y](tea)", "[x](/de/guide/tea.html) [y](tea)"),
        (
            "mintlify",
            "## CI/CD a.b Heat?\n## CI/CD a.b Heat?",
            '## <a id="ci/cd-a-b-heat"></a>CI/CD a.b Hitze?\n'
            '## <a id="ci/cd-a-b-heat-2"></a>CI/CD a.b Hitze?',
        ),
        (
            "jekyll",
            "[x]({% link _posts/guide/tea.md %}#1-heat) [y]({% post_url guide/tea %})",
            "[x]({% link _posts/de/guide/tea.md %}#1-heat) [y]({% post_url de/guide/tea %})",
        ),
        ("jekyll", '<a href="{% link _posts/guide/raw.md %}">x</a> [y](/guide/tea.html)', SAME),
        ("vuepress", "## a.b Heat", '## <a id="a-b-heat"></a>a.b Hitze'),
        (
            "vuepress",
            "[x](/guide/tea.md) [y](raw.md)",
            "[x](/de/guide/tea.md) [y](../../guide/raw.md)",
        ),
        ("rspress", "## a.b Heat", "## a.b Hitze \\{#ab-heat}"),
        (
            "rspress",
            "[x](/guide/tea) [y](/guide/raw) [z](/en/guide/tea)",
            "[x](/guide/tea) [y](../../en/guide/raw) [z](/de/guide/tea)",
        ),
        ("rspress", "---\nlink: /guide/tea\n---", "---\nlink: /de/guide/tea\n---"),
        ("nextra", "[x](/guide/raw)", "[x](../../en/guide/raw)"),
        ("nextra", "## Heat हिंदी", '## <a id="heat-हिंदी"></a>Hitze हिंदी'),
        ("nextra", "## Heat\n[x](/guide/tea)", "## Hitze [#heat]\n[x](/guide/tea)"),
        ("fumadocs", "[x](./tea.md) [y](./tea) [w](raw.md) [v](/blog)", SAME),
        ("fumadocs", "[x](/guide/tea) [y](/en/guide/tea)", "[x](/de/guide/tea) [y](/de/guide/tea)"),
        ("fumadocs-intl", "[x](/guide/tea)", SAME),
        ("docsify", "## 1. Heat & cold", "## 1. Hitze & cold :id=_1-heat-amp-cold"),
        ("docsify", "## Heat é", '## <a id="heat-é"></a>Hitze é'),
        (
            "docsify-relative",
            "## Heat & cold\n[x](tea.md)",
            "## Hitze & cold :id=heat--cold\n[x](tea.md)",
        ),
        (
            "docsify",
            "[x](guide/tea.md?id=_1-heat) [y](guide/raw) [z](/) <img src=guide/pot.svg>",
            "[x](/de/guide/tea.md?id=_1-heat) [y](guide/raw) [z](/de/) <img src=guide/pot.svg>",
        ),
        (
            "docsify",
            "![](pot.svg ':size=9') [x](Cup.tsx ':include')",
            "![](../../guide/pot.svg ':size=9') [x](../../guide/Cup.tsx ':include')",
        ),
    ],
)
def test_a_line_works_from_the_translation(site, line, expected):
    assert translated(site, f"{line}\n") == f"{expected or line}\n"
