"""Each layout gets an L10N.md under which a translation lands where its tool reads it."""

import pytest

from dragoman.config.loading import load_config
from dragoman.detection.drafting import draft_config
from dragoman.model.failures import ConfigError
from dragoman.sessions.preparing import brief_for
from tests.support.trees import MemoryTree, l10n, translate_tree

PAGE = "# Harbour\n\nShips come in at dawn.\n"
POT = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n\nmsgid "Ship"\nmsgstr ""\n'
JSON = '{"ship": "Ship"}\n'
CONTENTS = {
    "md": PAGE,
    "mdx": PAGE,
    "markdown": PAGE,
    "pot": POT,
    "po": POT,
    "json": JSON,
    "arb": JSON,
}


def repository(paths, configs=None):
    files = {path: CONTENTS.get(path.rpartition(".")[2], "") for path in paths.split()}
    return MemoryTree(files | (configs or {}))


def initialized(tree, locales=()):
    draft = draft_config(tree, locales)
    tree.apply(draft.documents)
    return draft


def pairs(draft):
    return {(item.source, item.target) for item in draft.config.items}


# The names found, the files, the configuration, and every source with its targets.
CASES = {
    "gotext": (
        ["Go"],
        "locales/en-US/out.gotext.json locales/fr/out.gotext.json locales/fr/messages.gotext.json",
        {},
        {"locales/en-US/out.gotext.json": "locales/fr/messages.gotext.json"},
    ),
    "a walkthrough of VS Code": (
        ["VS Code"],
        "package.nls.json package.nls.fr.json tour/a.md tour/a.nls.fr.md tour/b.md",
        {"package.json": '{"media": {"markdown": "./tour/a.md"}}'},
        {
            "package.nls.json": "package.nls.fr.json",
            "tour/a.md": "tour/a.nls.fr.md",
            "tour/b.md": "tour/b.nls.fr.md",
        },
    ),
    "docusaurus": (
        ["Docusaurus"],
        "docs/a/b.mdx blog/p.md src/pages/x.md versioned_docs/v1/a.md i18n/fr/code.json",
        {"docusaurus.config.js": "i18n: {defaultLocale: 'en', locales: ['en', 'fr']}"},
        {
            "docs/a/b.mdx": "i18n/fr/docusaurus-plugin-content-docs/current/a/b.mdx",
            "blog/p.md": "i18n/fr/docusaurus-plugin-content-blog/p.md",
            "src/pages/x.md": "i18n/fr/docusaurus-plugin-content-pages/x.md",
            "versioned_docs/v1/a.md": "i18n/fr/docusaurus-plugin-content-docs/v1/a.md",
        },
    ),
    "docusaurus with further plugins": (
        ["Docusaurus"],
        "docs/a.md team/b.md help_versioned_docs/v1/b.md news/c.md",
        {
            "docusaurus.config.js": """plugins: [
                ['@docusaurus/plugin-content-docs', {url: ({a}) => {}, id: 'help', path: 'team'}],
                ['content-blog', /** @type {Options} */ ({id: "news", path: "./news"})],
            ]"""
        },
        {
            "docs/a.md": "i18n/de/docusaurus-plugin-content-docs/current/a.md",
            "team/b.md": "i18n/de/docusaurus-plugin-content-docs-help/current/b.md",
            "help_versioned_docs/v1/b.md": "i18n/de/docusaurus-plugin-content-docs-help/v1/b.md",
            "news/c.md": "i18n/de/docusaurus-plugin-content-blog-news/c.md",
        },
    ),
    "docusaurus with docs outside": (
        ["Docusaurus"],
        "docs/a.md",
        {"web/docusaurus.config.ts": "presets: [{docs: {sidebarPath: 's.js', path: '../docs'}}]"},
        {"docs/a.md": "web/i18n/de/docusaurus-plugin-content-docs/current/a.md"},
    ),
    "vitepress": (
        ["VitePress"],
        "docs/index.md docs/zh/index.md docs/CHANGELOG.md docs/node_modules/x/a.md",
        {
            "docs/.vitepress/config.mts": "locales: {root: {lang: 'en'}, ja: {label: 'J'}, "
            "ko: {label: 'K', link: 'https://ko.example'}}"
        },
        {"docs/index.md": "docs/ja/index.md docs/zh/index.md"},
    ),
    "vitepress in Chinese": (
        ["VitePress"],
        "docs/index.md docs/en/index.md",
        {"docs/.vitepress/config/index.ts": "export default { lang: 'zh-CN' }"},
        {"docs/index.md": "docs/en/index.md"},
    ),
    "starlight": (
        ["Starlight"],
        "site/src/content/docs/en/a.mdx site/src/content/docs/zh-cn/a.mdx",
        {"site/astro.config.mjs": "starlight({defaultLocale: 'en'})"},
        {"site/src/content/docs/en/a.mdx": "site/src/content/docs/zh-cn/a.mdx"},
    ),
    "mkdocs": (
        ["MkDocs"],
        "manual/a/b.md manual/a/b.fr.md manual/license.md",
        {"mkdocs.yml": "docs_dir: manual\nx: !!python/name:a.b\n# language: ja\n"},
        {"manual/a/b.md": "manual/a/b.fr.md"},
    ),
    "mkdocs by folder": (
        ["MkDocs"],
        "docs/fr/a.md",
        {
            "mkdocs.yml": "plugins:\n- i18n:\n   docs_structure: folder\n   languages:\n"
            "   - locale: en\n   - locale: fr\n     default: true\n"
        },
        {"docs/fr/a.md": "docs/en/a.md"},
    ),
    "mkdocs once for each language": (
        ["MkDocs"],
        "docs/en/mkdocs.yml docs/en/docs/a.md docs/de/mkdocs.yml docs/de/docs/a.md",
        {},
        {"docs/en/docs/a.md": "docs/de/docs/a.md"},
    ),
    "hugo": (
        ["Hugo"],
        "content/_index.md content/p/a.md content/p/a.fr.md themes/t/i18n/en.yaml",
        {"hugo.toml": "baseURL = '/'"},
        {"content/_index.md": "content/_index.fr.md", "content/p/a.md": "content/p/a.fr.md"},
    ),
    "hugo by folder": (
        ["Hugo"],
        "content/en/a.md",
        {"config/_default/hugo.toml": "[languages.en]\ncontentDir='content/en'\n[languages.es]"},
        {"content/en/a.md": "content/es/a.md"},
    ),
    "hugo with named folders": (
        ["Hugo"],
        "content/english/a.md content/french/a.md",
        {"config.toml": "baseURL='/'\n[languages.en]\ncontentDir='content/english'"},
        {"content/english/a.md": "content/de/a.md"},
    ),
    "hugo with a named folder for each language": (
        ["Hugo"],
        "content/english/a.md content/french/a.md",
        {
            "hugo.yaml": "languages:\n  fr:\n    contentDir: content/french\n  es:\n"
            "  en:\n    contentDir: content/english\n"
        },
        {"content/english/a.md": "content/french/a.md content/es/a.md"},
    ),
    "hugo with a suffix on its folders": (
        ["Hugo"],
        "content.en/a.md content.fr/a.md",
        {
            "hugo.toml": "[languages.en]\ncontentDir='content.en'\n"
            "[languages.fr]\ncontentDir='content.fr'"
        },
        {"content.en/a.md": "content.fr/a.md"},
    ),
    "hugo with a suffix on its sources": (
        ["Hugo"],
        "hugo.yaml content/a.md content/a.en.md content/a.fr.md content/b.md",
        {},
        {"content/a.en.md": "content/a.fr.md", "content/b.md": "content/b.fr.md"},
    ),
    "hugo with menus and a catalog": (
        ["Hugo"],
        "content/a.md",
        {
            "hugo.toml": "[[menu.main]]\nname='Ship'\nurl='/a'\n[languages.es]\n"
            "[[languages.fr.menu.main]]\nname='Navire'\n",
            "i18n/en.toml": "ship = 'Ship'\n",
        },
        {
            "content/a.md": "content/a.es.md content/a.fr.md",
            "i18n/en.toml": "i18n/es.toml i18n/fr.toml",
            "hugo.toml": "hugo.toml",
        },
    ),
    "hugo whose languages have no menus": (
        ["Hugo"],
        "content/a.md",
        {"hugo.toml": "[[languages.en.menu.main]]\nname='Ship'\nurl='/a'\n[languages.es]\n"},
        {"content/a.md": "content/a.es.md", "hugo.toml": "config/_default/menus.es.toml"},
    ),
    "nextra": (
        ["Nextra"],
        "pages/a.en.mdx pages/a.fr.mdx pages/_meta.en.json pages/_meta.fr.json",
        {"next.config.js": "require('nextra')"},
        {"pages/a.en.mdx": "pages/a.fr.mdx", "pages/_meta.en.json": "pages/_meta.fr.json"},
    ),
    "rspress": (
        ["Rspress"],
        "docs/en/a.md docs/zh/a.md",
        {"rspress.config.ts": "lang: 'en'", "docs/en/b/_meta.json": '[{"label": "Ship"}]'},
        {"docs/en/a.md": "docs/zh/a.md", "docs/en/b/_meta.json": "docs/zh/b/_meta.json"},
    ),
    "fumadocs": (
        ["Fumadocs"],
        "content/docs/a.mdx",
        {"source.config.ts": "'fumadocs-mdx/config'", "lib/i18n.ts": "languages: ['en', 'fr']"},
        {"content/docs/a.mdx": "content/docs/a.fr.mdx"},
    ),
    "fumadocs with folders": (
        ["Fumadocs"],
        "content/docs/en/a.mdx content/docs/fr/a.mdx",
        {
            "source.config.ts": "'fumadocs-mdx/config'",
            "lib/i18n.ts": "languages: ['en', 'fr'], parser: 'dir'",
            "content/docs/en/meta.json": '{"title": "Ships", "pages": ["a"]}',
        },
        {f"content/docs/en/{name}": f"content/docs/fr/{name}" for name in ("a.mdx", "meta.json")},
    ),
    "nuxt content": (
        ["Nuxt Content"],
        "docs/content/en/a.md docs/content/fr/a.md",
        {"docs/nuxt.config.ts": "extends: ['docus']", "docs/content/en/_dir.yml": "title: Ships"},
        {f"docs/content/en/{name}": f"docs/content/fr/{name}" for name in ("a.md", "_dir.yml")},
    ),
    "shopify": (
        ["Shopify"],
        "locales/en.default.json locales/en.default.schema.json locales/pt-BR.json",
        {},
        {
            "locales/en.default.json": "locales/pt-BR.json",
            "locales/en.default.schema.json": "locales/pt-BR.schema.json",
        },
    ),
    "vs code": (
        ["VS Code"],
        "package.nls.json package.nls.zh-cn.json l10n/bundle.l10n.json",
        {"package.json": "{}"},
        {
            "package.nls.json": "package.nls.zh-cn.json",
            "l10n/bundle.l10n.json": "l10n/bundle.l10n.zh-cn.json",
        },
    ),
    "markdoc": (
        ["Markdoc"],
        "pages/index.md pages/docs/a.md",
        {"next.config.js": "require('@markdoc/next.js')"},
        {"pages/index.md": "pages/de/index.md", "pages/docs/a.md": "pages/de/docs/a.md"},
    ),
    "zola": (
        ["Zola"],
        "content/README.md",
        {"config.toml": 'base_url = "/"\n[languages.fr]\n', "content/a.md": "+++\n+++\nShips.\n"},
        {"content/a.md": "content/a.fr.md"},
    ),
    "quarto": (
        ["Quarto"],
        "",
        {"_quarto.yml": "babelquarto:\n  languages: [fr]\n", "a.qmd": "Ships.\n"},
        {"a.qmd": "a.fr.qmd"},
    ),
    "hexo": (
        ["Hexo"],
        "source/docs/a.md source/fr/docs/a.md scaffolds/post.md",
        {"_config.yml": "language: en\n", "package.json": '{"dependencies": {"hexo": "7"}}'},
        {"source/docs/a.md": "source/fr/docs/a.md"},
    ),
    "pages named by their language": (
        ["Markdown"],
        "content/about/en.md content/about/fr.md",
        {},
        {"content/about/en.md": "content/about/fr.md"},
    ),
    "marked pages around a folder of docs": (
        ["Markdown"],
        "lib/a.en.md lib/a.fr.md lib/doc/b.en.md lib/doc/b.fr.md",
        {},
        {"lib/a.en.md": "lib/a.fr.md", "lib/doc/b.en.md": "lib/doc/b.fr.md"},
    ),
    "a library with its version among static files": (
        ["Catalogs"],
        "public/viewer-5.2.1/locale/en.json public/viewer-5.2.1/locale/it.json "
        "locales/en.json locales/fr.json",
        {},
        {"locales/en.json": "locales/fr.json"},
    ),
    "jekyll with suffixes": (
        ["Jekyll"],
        "about.en.md about.fr.md",
        {"_config.yml": "plugins: [jekyll-polyglot]\n"},
        {"about.en.md": "about.fr.md"},
    ),
    "vuepress": (
        ["VuePress"],
        "docs/a.md docs/zh/a.md",
        {"docs/.vuepress/config.ts": "locales: {'/': {lang: 'en-US'}, '/zh/': {lang: 'zh-CN'}}"},
        {"docs/a.md": "docs/zh/a.md"},
    ),
    "mintlify": (
        ["Mintlify"],
        "a.mdx",
        {
            "docs.json": '{"theme": "mint", "navigation": {"languages": '
            '[{"language": "en", "groups": [{"group": "Ships", "pages": ["a"]}]}]}}'
        },
        {"a.mdx": "de/a.mdx", "docs.json": "docs.json"},
    ),
    "jekyll": (
        ["Jekyll"],
        "_config.yml index.md fr/index.md help/a.md _posts/p.md _includes/x.md LICENSE.md"
        " fr/help/a.md _posts/fr/p.md",
        {},
        {"index.md": "fr/index.md", "help/a.md": "fr/help/a.md", "_posts/p.md": "_posts/fr/p.md"},
    ),
    "jekyll with a folder of languages": (
        ["Jekyll"],
        "_config.yml index.md lang/fr/index.md",
        {},
        {"index.md": "lang/fr/index.md"},
    ),
    "catalogs named in lower case, beside downloaded ones": (
        ["Catalogs"],
        "strings/en-us.json strings/pt-br.json cdn/9f541ebf-9370-462d-9647-5e6e682a6243/en.json",
        {},
        {"strings/en-us.json": "strings/pt-br.json"},
    ),
    "mdbook": (["mdBook"], "book.toml src/a.md", {}, {"src/a.md": "src-de/a.md"}),
    "mdbook with gettext": (
        ["mdBook"],
        "src/a.md po/messages.pot po/ko.po",
        {"book.toml": "[preprocessor.gettext]"},
        {"po/messages.pot": "po/ko.po"},
    ),
    "myst": (
        ["Sphinx"],
        "docs/index.md",
        {"docs/conf.py": "extensions = ['myst_parser']"},
        {"docs/index.md": "docs-de/index.md"},
    ),
    "sphinx with catalogs": (
        ["Sphinx"],
        "doc/index.rst doc/pot/index.pot doc/pot/a/b.pot doc/locale/ja/LC_MESSAGES/index.po",
        {"doc/conf.py": "project = 'x'\nlocale_dirs = ['locale/']"},
        {
            "doc/pot/index.pot": "doc/locale/ja/LC_MESSAGES/index.po",
            "doc/pot/a/b.pot": "doc/locale/ja/LC_MESSAGES/a/b.po",
        },
    ),
    "docs and readme": (
        ["Markdown", "README"],
        "README.md README_fr.md CHANGELOG.md docs/index.md docs/fr/index.md docs/it/vpn.md",
        {},
        {
            "README.md": "README_fr.md",
            "docs/index.md": "docs/fr/index.md",
            "docs/it/vpn.md": "docs/fr/it/vpn.md",
        },
    ),
    "a translation with a code of no language": (
        ["Markdown"],
        "docs/a.md docs/a.fr.md docs/a.gr.md docs/b.md docs/b.js.md",
        {},
        {
            "docs/a.md": "docs/a.fr.md",
            "docs/b.md": "docs/b.fr.md",
            "docs/b.js.md": "docs/b.js.fr.md",
        },
    ),
    "docs in Italian and Norwegian": (
        ["Markdown"],
        "docs/a.md docs/it/a.md docs/no/a.md",
        {},
        {"docs/a.md": "docs/it/a.md docs/no/a.md"},
    ),
    "loose pages": (
        ["Markdown"],
        "notes/a.md .github/ISSUE.md vendor/x/README.md",
        {},
        {"notes/a.md": "translations/de/notes/a.md"},
    ),
    "loose pages with a translation beside them": (
        ["Markdown", "README"],
        "a.md README.md README_zh-CN.md translations/de/a.md",
        {},
        {"a.md": "translations/de/a.md", "README.md": "translations/de/README.md README_zh-CN.md"},
    ),
    "a folder for each language": (["Markdown"], "en/a.md fr/a.md", {}, {"en/a.md": "fr/a.md"}),
    "i18next": (
        ["React"],
        "public/locales/en/id.json public/locales/en/app.json public/locales/pl/app.json",
        {"package.json": '{"dependencies": {"react-i18next": "1"}}'},
        {
            "public/locales/en/id.json": "public/locales/pl/id.json",
            "public/locales/en/app.json": "public/locales/pl/app.json",
        },
    ),
    "next-intl": (
        ["Next.js"],
        "messages/de.json messages/en.json tsconfig.json",
        {"package.json": '{"next": "1", "react": "1"}', "i18n/routing.ts": "defaultLocale: 'de'"},
        {"messages/de.json": "messages/en.json"},
    ),
    "vue": (
        ["Vue"],
        "src/locales/en-US.json src/locales/fr-FR.json src/locales/percentages.json",
        {"package.json": '{"vue": "3"}'},
        {"src/locales/en-US.json": "src/locales/fr-FR.json"},
    ),
    "flutter": (
        ["Flutter"],
        "lib/l10n/my_app_es.arb lib/l10n/my_app_pt_BR.arb",
        {"l10n.yaml": "template-arb-file: my_app_es.arb"},
        {"lib/l10n/my_app_es.arb": "lib/l10n/my_app_pt_BR.arb"},
    ),
    "rails": (
        ["Rails"],
        "config/database.yml config/locales/fr.yml",
        {"config/locales/en.yml": "en:\n  a: Ship\n", "config/locales/x.en.yml": "en:\n  b: Sea\n"},
        {
            "config/locales/en.yml": "config/locales/fr.yml",
            "config/locales/x.en.yml": "config/locales/x.fr.yml",
        },
    ),
    "django": (
        ["Django"],
        "app/locale/en_US/LC_MESSAGES/django.po app/locale/ru/LC_MESSAGES/django.po",
        {},
        {"app/locale/en_US/LC_MESSAGES/django.po": "app/locale/ru/LC_MESSAGES/django.po"},
    ),
    "phoenix": (
        ["Phoenix"],
        "priv/gettext/default.pot priv/gettext/errors.pot priv/gettext/en/LC_MESSAGES/errors.po"
        " deps/x/priv/gettext/x.pot",
        {},
        {
            "priv/gettext/default.pot": "priv/gettext/de/LC_MESSAGES/default.po",
            "priv/gettext/errors.pot": "priv/gettext/de/LC_MESSAGES/errors.po",
        },
    ),
    "gettext": (["gettext"], "po/app.pot po/sv.po", {}, {"po/app.pot": "po/sv.po"}),
    "gettext without translations": (["gettext"], "po/app.pot", {}, {"po/app.pot": "po/de.po"}),
    "catalogs in a folder of any name": (
        ["Catalogs", "README"],
        "src/text/en.json src/text/fr.json src/text/app.json readme.markdown readme.fr.markdown",
        {},
        {"src/text/en.json": "src/text/fr.json", "readme.markdown": "readme.fr.markdown"},
    ),
    "gettext with its template apart": (
        ["gettext"],
        "messages.pot app/translations/es/LC_MESSAGES/messages.po",
        {},
        {"messages.pot": "app/translations/es/LC_MESSAGES/messages.po"},
    ),
    "monorepo whose tools spell a locale differently": (
        ["Docusaurus", "Django", "Vue"],
        "site/docusaurus.config.js site/docs/a.md apps/web/i18n/en.json"
        " apps/web/i18n/pt-BR.json server/locale/django.pot apps/web/node_modules/x/i18n/en.json"
        " server/locale/pt_BR/LC_MESSAGES/django.po"
        " site/i18n/pt-BR/docusaurus-plugin-content-docs/current/a.md",
        {"apps/web/package.json": '{"nuxt": "3"}'},
        {
            "site/docs/a.md": "site/i18n/pt-BR/docusaurus-plugin-content-docs/current/a.md",
            "apps/web/i18n/en.json": "apps/web/i18n/pt-BR.json",
            "server/locale/django.pot": "server/locale/pt_BR/LC_MESSAGES/django.po",
        },
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_a_layout_is_translated_where_its_tool_reads_it(case):
    names, paths, configs, expected = CASES[case]
    tree = repository(paths, configs)
    draft = initialized(tree)
    assert [layout.name for layout in draft.layouts] == names
    wanted = {(source, target) for source in expected for target in expected[source].split()}
    assert pairs(draft) == wanted
    assert draft.config.warnings == []
    translate_tree(tree)
    assert all(tree.read(target) for _, target in wanted)
    assert translate_tree(tree).changes == {}


@pytest.mark.parametrize("case", CASES)
def test_other_targets_turn_no_translation_into_a_source(case):
    _, paths, configs, expected = CASES[case]
    draft = initialized(repository(paths, configs), ["uk"])
    assert {(item.source, item.locale) for item in draft.config.items} == {
        (source, "uk") for source in expected
    }


@pytest.mark.parametrize(
    ("paths", "target"),
    [
        ("po/app.pot", "po/pt_BR.po"),
        ("hugo.toml content/a.md", "content/a.pt-br.md"),
        ("docs/a.md docs/pt_br/a.md", "docs/pt_br/a.md"),
        ("docs/a.md", "docs/pt-BR/a.md"),
    ],
)
def test_a_locale_is_spelled_as_the_tool_or_the_repository_does(paths, target):
    draft = initialized(repository(paths), ["pt-BR"])
    assert [item.target for item in draft.config.items] == [target]


def test_catalogs_without_a_template_are_not_taken_for_sources():
    draft = initialized(repository("locale/de/LC_MESSAGES/django.po"))
    assert (draft.config.items, draft.targets) == ([], ["de"])
    assert "makemessages -l en" in draft.layouts[0].advice


def test_djangos_british_catalog_is_a_translation():
    draft = initialized(
        repository("locale/de/LC_MESSAGES/django.po locale/en_GB/LC_MESSAGES/django.po")
    )
    assert draft.targets == ["de", "en_GB"]
    assert "Make locale/en/LC_MESSAGES/django.po" in draft.layouts[0].advice


def test_a_form_of_address_is_a_locale_of_its_own():
    tree = repository("lang/en/app.json lang/de/app.json lang/de_informal/app.json")
    items = initialized(tree).config.items
    assert {item.target: brief_for(item).language for item in items} == {
        "lang/de/app.json": "German",
        "lang/de_informal/app.json": "German (Informal)",
    }


def test_a_layout_that_would_be_refused_is_left_out_with_the_cause():
    tree = repository("docs/a.md po/app.pot")
    tree.crosses_link = lambda path: path.startswith("docs/de/")
    draft = initialized(tree)
    assert pairs(draft) == {("po/app.pot", "po/de.po")}
    assert "Markdown in docs is left out" in draft.notes[0] and "symbolic link" in draft.notes[0]


def test_an_index_page_does_not_make_a_chapter_a_rare_language():
    draft = initialized(repository("docs/index.md docs/os/index.md"))
    assert ("docs/os/index.md", "docs/de/os/index.md") in pairs(draft)


def test_pages_that_are_left_out_are_mentioned():
    draft = initialized(repository("po/app.pot notes/a.md lib/README.md"))
    assert "left out, such as notes/a.md" in draft.notes[-1]


def test_a_folder_that_no_template_can_spell_spoils_nothing():
    draft = initialized(repository("{{project}}/docs/a.md {{project}}/po/x.pot docs/a.md"))
    assert pairs(draft) == {("docs/a.md", "docs/de/a.md")}


def test_each_group_of_sources_keeps_its_own_locales():
    tree = repository(
        "locales/en.json locales/it.json locales/ja.json docs/a.md docs/it/vpn.md "
        "README.md readme/README_DE.md"
    )
    draft = initialized(tree)
    assert pairs(draft) == {
        ("locales/en.json", "locales/it.json"),
        ("locales/en.json", "locales/ja.json"),
        ("README.md", "readme/README_DE.md"),
    }
    tree.edit("L10N.md", "targets: []", "targets: [fr]")
    assert {"docs/fr/a.md", "docs/fr/it/vpn.md"} <= translate_tree(tree).changes.keys()


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        ("README_DE.md README_OS.md README_DEV.md", {"DE": "README_DE.md", "UK": "README_UK.md"}),
        ("docs/README-fr.md", {"fr": "docs/README-fr.md", "uk": "docs/README-uk.md"}),
        (".github/readme.es.md", {"es": ".github/readme.es.md", "uk": ".github/readme.uk.md"}),
        ("i18n/ko/README.md", {"ko": "i18n/ko/README.md", "uk": "i18n/uk/README.md"}),
        ("README_CN.md", {"zh-CN": "README_CN.md", "uk": "README.uk.md"}),
        ("lib/README.de.md docs/README.md docs/README.de.md", {"uk": "README.uk.md"}),
    ],
)
def test_a_translated_readme_is_found_and_new_ones_are_named_like_it(paths, expected):
    def readmes(locales):
        items = draft_config(repository(f"README.md docs/a.md {paths}"), locales).config.items
        assert not {item.source for item in items} & set(expected.values())
        return {item.locale: item.target for item in items if item.source == "README.md"}

    assert readmes([]) | readmes(["uk"]) == expected


def test_a_readme_with_an_english_translation_is_not_english():
    draft = initialized(repository("README_EN.md", {"README.md": "# 港口\n\n船在黎明进港。\n"}))
    assert [(i.source_locale, i.target) for i in draft.config.items] == [("zh", "README_EN.md")]


def test_a_section_that_nobody_translates_gets_no_locales():
    draft = initialized(repository("_config.yml _posts/a.md _posts/fr/a.md notes/b.md"))
    assert pairs(draft) == {("_posts/a.md", "_posts/fr/a.md")}


def test_scaffolding_is_passed_over():
    tree = repository(
        "docs/a.md template/.vitepress/config.js template/index.md demo/locales/en.json "
        "packages/create-app/template-vue/locales/en.json"
    )
    draft = initialized(tree)
    assert pairs(draft) == {("docs/a.md", "docs/de/a.md")}
    assert not any("left out" in note for note in draft.notes)


@pytest.mark.parametrize("translated", ["pages.pt_BR", "pages_pt_BR", "pages-pt_BR"])
def test_a_folder_is_found_by_the_translations_beside_it(translated):
    wanted = {(f"pages/{name}", f"{translated}/{name}") for name in ("net/ip.md", "net/ip.io.md")}
    tree = repository(" ".join(path for pair in wanted for path in pair))
    assert pairs(initialized(tree)) == wanted


def test_a_chapter_whose_name_ends_like_a_language_is_a_source():
    sources = {"docs/setup/index.md", "docs/setup-es/index.md", "docs/setup-es/shards.md"}
    assert {source for source, _ in pairs(initialized(repository(" ".join(sources))))} == sources


def test_pages_among_code_are_found_by_the_language_in_their_names():
    tree = repository("src/a/index.en-US.md src/a/index.zh-CN.md src/b/index.en-US.md src/todo.md")
    assert pairs(initialized(tree)) == {
        (f"src/{name}/index.en-US.md", f"src/{name}/index.zh-CN.md") for name in "ab"
    }


def test_a_language_that_has_only_a_name_is_not_left_out_in_silence():
    draft = initialized(repository("lang/en.json lang/de.json lang/vls.json lang/index.json"))
    assert draft.targets == ["de"]
    assert any(note.startswith("Files in West Flemish (vls) are left") for note in draft.notes)


def test_a_file_that_holds_every_language_is_in_no_rare_one():
    unit = '{"stringUnit": {"state": "translated", "value": "Schiff"}}'
    strings = f'{{"Ship": {{"localizations": {{"de": {unit}}}}}}}'
    catalog = f'{{"sourceLanguage": "en", "strings": {strings}, "version": "1.0"}}'
    draft = initialized(repository("", {"App/Localizable.xcstrings": catalog}))
    assert (draft.targets, draft.notes) == (["de"], [])


def test_files_that_name_their_language_in_english_are_no_sources():
    tree = repository(
        "README.md README.french.md README.brazilian-portuguese.md docs/a.md docs/a.french.md"
    )
    assert pairs(initialized(tree, ["fr", "pt-BR"])) == {
        ("README.md", "README.french.md"),
        ("README.md", "README.brazilian-portuguese.md"),
        ("docs/a.md", "docs/fr/a.md"),
        ("docs/a.md", "docs/pt-BR/a.md"),
    }


def test_a_translation_that_is_a_link_leaves_only_its_own_page_out():
    tree = repository("docs/index.md docs/v2.md docs/de/v2.md")
    tree.links = lambda: ["docs/de/index.md"]
    tree.crosses_link = "docs/de/index.md".__eq__
    draft = initialized(tree)
    assert pairs(draft) == {("docs/v2.md", "docs/de/v2.md")}
    assert any(note.startswith("docs/index.md is left out") for note in draft.notes)


def test_what_cannot_be_translated_is_named():
    notes = initialized(repository("README.md src/i18n/en.js src/i18n/fr.js doc/a.adoc")).notes
    named = [note.split()[2] for note in notes if note.startswith("Cannot translate")]
    assert named == ["src/i18n/en.js:", "doc/a.adoc:"]


def test_a_pattern_that_names_only_files_of_an_unknown_format_is_an_error():
    tree = repository("en/a.adoc", {"L10N.md": l10n(targets=["de"])})
    with pytest.raises(ConfigError, match=r"L10N.md:\d+: .* unknown format, such as en/a.adoc"):
        load_config(tree)
    tree["en/b.md"] = PAGE
    assert len(load_config(tree).items) == 1


def test_menus_that_are_code_are_printed_with_the_addresses_of_the_locale():
    config = "themeConfig: {nav: [{text: 'A [1', link: '/a'}, {text: 'B', link: '/CHANGELOG'}]}"
    tree = repository("a.md CHANGELOG.md", {".vitepress/config.js": config})
    advice = initialized(tree).layouts[0].advice
    assert "'de': { label: 'Deutsch', lang: 'de', themeConfig: {" in advice
    assert "nav: [{text: 'A [1', link: '/de/a'}, {text: 'B', link: '/CHANGELOG'}]," in advice


@pytest.mark.parametrize("others", ["", "help/es/es.po help/ru/ru.po"])
def test_a_gnome_manual_has_its_template_in_c(others):
    draft = draft_config(repository(f"help/C/app.pot {others}"), ["pt-BR"])
    assert pairs(draft) == {("help/C/app.pot", "help/pt_BR/pt_BR.po")}
    assert draft.config.warnings == []


def test_a_folder_of_readmes_may_lie_in_any_other():
    names = " ".join(f"support/readme/README_{code}.md" for code in ("FR", "KM", "PT_BR"))
    draft = draft_config(repository(f"README.md {names} lib/README.md lib/readme/README_DE.md"))
    assert pairs(draft) == {("README.md", path) for path in names.split()}


@pytest.mark.parametrize(
    ("config", "template"),
    [
        ("docs/.vitepress/config.ts", "docs/{code}/{page}.md"),
        ("mkdocs.yml", "docs/{page}.{code}.md"),
    ],
)
def test_a_locale_with_few_pages_keeps_to_those_and_their_folders(config, template):
    def paths(code, pages):
        return [template.format(code=code, page=page) for page in pages]

    pages = ["index", "faq", "terms", "guide/a", "guide/b", "guide/c"]
    pages += [f"api/call{number}" for number in range(12)]
    french = ["index", "guide/a", "guide/b"]
    present = [*paths("fr", [*french, "api/gone"]), *paths("ja", pages[1:])]
    tree = repository(" ".join([config, *(f"docs/{page}.md" for page in pages), *present]))
    draft = initialized(tree)
    targets = {item.target for item in draft.config.items if item.source.endswith(".md")}
    assert targets == {*paths("fr", [*french, "guide/c"]), *paths("ja", pages)}
    assert draft.config.warnings == []
    assert "Under half of the pages are in fr," in draft.layouts[0].advice
    tree.apply({"L10N.md": None})
    assert set(paths("fr", pages)) <= {
        item.target for item in draft_config(tree, ["fr"]).config.items
    }


def test_many_locales_with_one_page_each_keep_to_it_in_a_small_site():
    present = [f"content/v2/index.{code}.md" for code in ("be", "de", "fr", "ml")]
    pages = [f"content/{name}/index.md" for name in ("v1", "v2", "next", "about")]
    assert {
        target
        for _, target in pairs(initialized(repository(" ".join(["hugo.toml", *pages, *present]))))
    } == set(present)


@pytest.mark.parametrize(
    ("setting", "expected"),
    [
        ("", ["de", "fr"]),
        ("# config.i18n.available_locales = [:en, :ro]", ["de", "fr"]),
        ('config.i18n.available_locales = [:en, :de, # it\n "pt-BR"]', ["de", "pt-BR"]),
        ("I18n.available_locales = %i[en de]", ["de"]),
    ],
)
def test_a_rails_app_does_not_get_the_languages_of_its_libraries(setting, expected):
    names = "en de fr admin.en admin.nb admin.ro pager/nn pager/ro"
    files = {f"config/locales/{name}.yml": "x:\n  a: Ship\n" for name in names.split()}
    draft = draft_config(MemoryTree({"config/application.rb": setting, **files}))
    assert draft.targets == expected
    assert [layout.name for layout in draft.layouts] == ["Rails"]


def test_hugo_may_have_a_file_for_each_language_and_a_blog_that_nobody_translates():
    pages = ["content/en/a.md", *(f"content/en/post/{number}.md" for number in range(10))]
    others = ["content/de/a.md", "content/fa/a.md", "config/_default/hugo.toml"]
    configs = {
        f"config/_default/languages.{code}.toml": f'contentDir = "content/{code}"\n'
        for code in ("en", "de")
    }
    draft = draft_config(repository(" ".join(pages + others), configs))
    assert pairs(draft) == {("content/en/a.md", "content/de/a.md")}
    assert "[languages" not in draft.layouts[0].advice


MANY = "res/i18n/de.json res/i18n/fr.json res/i18n/it.json res/i18n/ja.json"


@pytest.mark.parametrize("source", ["ui/src/i18n/en.json", "res/i18n/base.json"])
def test_a_source_is_known_by_its_keys_where_no_catalog_is_english(source):
    tree = repository(f"{MANY} {source}", {"app/i18n/en.json": '{"other": "Other"}'})
    assert pairs(draft_config(tree)) == {(source, target) for target in MANY.split()}


def test_a_template_may_lie_above_its_po_folder():
    draft = draft_config(repository("setup/setup.pot setup/po/de.po setup/po/en-GB.po"))
    assert {source for source, _ in pairs(draft)} == {"setup/setup.pot"}
    assert draft.new_files == set()


def test_transifex_tells_which_english_is_the_source():
    paths = " ".join(f"public/language/{code}/a.json" for code in ("en-GB", "en-US"))
    draft = draft_config(repository(paths, {".tx/config": "[a]\nsource_lang   = en_GB\n"}))
    assert pairs(draft) == {tuple(paths.split())}


def test_a_source_that_has_translations_keeps_them():
    draft = draft_config(repository(f"{MANY} ui/i18n/en.json ui/i18n/pl.json"))
    assert pairs(draft) == {("ui/i18n/en.json", "ui/i18n/pl.json")}


def test_one_of_many_translations_is_not_taken_for_their_source():
    draft = draft_config(repository(f"{MANY} README.md"))
    assert pairs(draft) == {("README.md", "README.de.md")}
    assert any(
        note.startswith("Cannot translate the catalogs in res/i18n:") for note in draft.notes
    )


def test_moko_resources_get_folders_that_it_reads():
    text = '<resources><string name="ship">Ship</string></resources>'
    paths = [f"src/moko-resources/{name}/strings.xml" for name in ("base", "pt-rBR", "fr-CA")]
    draft = draft_config(repository("", dict.fromkeys(paths, text)), ["pt-BR", "fr-CA", "zh-Hant"])
    assert pairs(draft) == {
        (paths[0], target) for target in (*paths[1:], "src/moko-resources/zh-rTW/strings.xml")
    }


def test_a_translation_of_a_plugins_file_is_no_source():
    tree = repository("docusaurus.config.js docs/a.md", {"i18n/zh/blog/authors.yml": "a: 港口\n"})
    assert [layout.name for layout in draft_config(tree).layouts] == ["Docusaurus"]


def test_pages_with_translations_are_found_in_a_folder_of_any_name():
    tree = repository("docs/a.md src/pages/en/b.md src/pages/ja/b.md src/legal/en/c.md")
    assert pairs(draft_config(tree)) == {("src/pages/en/b.md", "src/pages/ja/b.md")}


def test_locales_that_starlight_imports_are_not_asked_for_again():
    config = "import locales from './locales.json';\nexport default starlight({ locales })"
    tree = repository(
        "src/content/docs/a.md src/content/docs/fr/a.md", {"astro.config.mjs": config}
    )
    assert draft_config(tree).layouts[0].advice == ""


HUGO_WITH_MENU = """\
languages:
  en: {weight: 1}
  fa: {weight: 2}
  ja: {weight: 3}
menu:
  main:
    - identifier: ships
      name: Ships
      pageRef: /ships
"""


@pytest.mark.parametrize("site", ["", "docs/"])
def test_hugo_catalogs_without_the_sites_language_are_no_sources(site):
    catalogs = {f"{site}i18n/{code}.yaml": "search: Kensaku\n" for code in ("fa", "ja")}
    tree = repository(f"{site}content/a.md", {f"{site}hugo.yaml": HUGO_WITH_MENU, **catalogs})
    draft = draft_config(tree)
    assert {source for source, _ in pairs(draft)} == {f"{site}content/a.md", f"{site}hugo.yaml"}
    assert f"{site}i18n is not kept up to date" in draft.layouts[0].advice


@pytest.mark.parametrize(
    ("name", "catalog"),
    [
        ("en.yaml", "ships: Ships\n"),
        ("en.yaml", "- id: ships\n  translation: Ships\n"),
        ("en.toml", '[ships]\nother = "Ships"\n'),
    ],
)
def test_hugo_menus_whose_labels_lie_in_the_catalogs_get_no_files(name, catalog):
    tree = repository("content/a.md", {"hugo.yaml": HUGO_WITH_MENU, f"i18n/{name}": catalog})
    assert {source for source, _ in pairs(draft_config(tree))} == {"content/a.md", f"i18n/{name}"}


def test_a_hugo_theme_is_not_told_to_declare_languages():
    catalogs = {f"i18n/{code}.yaml": "search: Search\n" for code in ("en", "de")}
    [layout] = draft_config(repository("hugo.toml theme.toml", catalogs)).layouts
    assert (layout.targets, layout.advice) == (["de"], "")


def test_jekylls_page_above_its_languages_is_no_source():
    paths = "docs/_config.yml docs/index.md docs/en/index.md docs/en/a.md docs/fr/index.md"
    assert pairs(draft_config(repository(paths))) == {
        ("docs/en/index.md", "docs/fr/index.md"),
        ("docs/en/a.md", "docs/fr/a.md"),
    }


def test_pages_with_a_code_in_capitals_are_no_sources():
    kept = ["docs/use.md", "docs/use-it.md", "docs/use-API.md", "docs/other-DE.md"]
    tree = repository(" ".join([*kept, "docs/use-DE.md docs/use_JP.md docs/use-IT.md"]))
    assert {source for source, _ in pairs(draft_config(tree, ["fr"]))} == set(kept)


@pytest.mark.parametrize(("title", "is_translated"), [("Hafen", True), ("'Harbour'", False)])
def test_front_matter_is_translated_where_translators_have_done_so(title, is_translated):
    pages = {"docs/a.md": "Harbour", "docs/de/a.md": title}
    tree = repository("", {path: f"---\ntitle: {one}\n---\n{PAGE}" for path, one in pages.items()})
    [item] = draft_config(tree).config.items
    assert item.translate_front_matter is is_translated


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_languages_of_mkdocs_may_start_with_any_option(newline):
    config = """\
plugins:
  - i18n:
      languages:
        # The first one is the site's own.
        - default: true
          locale: fr
        - build: true
          locale: ja
""".replace("\n", newline)
    [layout] = draft_config(repository("docs/a.md", {"mkdocs.yml": config})).layouts
    assert (layout.source_locale, layout.targets, layout.advice) == ("fr", ["ja"], "")


def test_a_readme_may_lie_in_docs():
    draft = draft_config(repository("docs/README.md docs/README_CN.md docs/README_ES.md"))
    assert pairs(draft) == {("docs/README.md", f"docs/README_{name}.md") for name in ("CN", "ES")}


def test_the_readmes_of_a_manual_in_docs_are_its_pages():
    tree = repository("docs/README.md docs/a.md docs/de/README.md docs/de/a.md docs/fr/README.md")
    assert [layout.name for layout in draft_config(tree).layouts] == ["Markdown"]


def test_locales_that_vitepress_imports_are_not_asked_for_again():
    configs = {
        ".vitepress/config.ts": "export default { locales: own.locales }",
        ".vitepress/locales/index.ts": "locales: {root: {label: 'E'}, ja_JP: {label: 'J'}}",
    }
    [layout] = draft_config(repository("index.md ja_JP/index.md", configs)).layouts
    assert (layout.targets, layout.advice) == (["ja_JP"], "")


def test_a_stray_catalog_does_not_set_the_source_language():
    tree = repository("app/i18n/mr.json res/i18n/en.json res/i18n/fr.json", {})
    initialized(tree)
    assert "\nsource_language: en\n" in tree["L10N.md"]


@pytest.mark.parametrize(("setting", "is_asked"), [("title: A", True), ("permalink: /a/", False)])
def test_a_jekyll_page_is_asked_for_the_permalink_that_polyglot_needs(setting, is_asked):
    tree = repository(
        "_posts/2024-01-01-b.md", {"_config.yml": "", "a.md": f"---\n{setting}\n---\nA.\n"}
    )
    (layout,) = initialized(tree).layouts
    assert ("a.md and pages like it" in layout.advice) == is_asked


def test_the_readme_beside_a_jekyll_site_is_none_of_its_pages():
    tree = repository("_config.yml README.md TRANSLATORS.md index.md de/index.md")
    assert pairs(draft_config(tree)) == {("index.md", "de/index.md")}


def test_androids_own_spelling_of_a_code_is_not_said_to_be_left_out():
    folders = ["values", *(f"values-{code}" for code in ("de", "fr", "iw", "pt-rBR"))]
    strings = '<resources><string name="a">Ship</string></resources>'
    files = {f"app/src/main/res/{folder}/strings.xml": strings for folder in folders}
    assert [note for note in draft_config(repository("", files)).notes if "left out" in note] == []


def xliff(*names):
    units = "".join(f'<trans-unit id="{n}"><source>{n}</source></trans-unit>' for n in names)
    return f'<xliff version="1.2"><file source-language="en"><body>{units}</body></file></xliff>'


@pytest.mark.parametrize("stale", [{}, {"ui/src/locale/messages.en.xlf": xliff("Ship")}])
def test_angulars_source_is_the_file_that_it_extracts_to_an_outer_folder(stale):
    target = "ui/src/locale/messages.de.xlf"
    files = dict.fromkeys(("ui/messages.xlf", target), xliff("Ship", "Sail", "Mast"))
    draft = draft_config(repository("", files | stale))
    assert (len(draft.layouts), pairs(draft)) == (1, {("ui/messages.xlf", target)})


def test_an_outer_catalog_with_other_messages_is_not_the_source():
    source, target = "ui/shop/messages.en.xlf", "ui/shop/messages.de.xlf"
    files = dict.fromkeys((source, target), xliff("Ship")) | {"ui/messages.xlf": xliff("Log in")}
    assert pairs(draft_config(repository("", files))) == {(source, target)}
