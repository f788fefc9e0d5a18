import json

import pytest

from dragoman.config.loading import load_config
from dragoman.model.failures import ConfigError
from dragoman.model.items import Term, Validation
from dragoman.model.locales import language_name
from dragoman.repository.working_tree import WorkingTree, find_root
from tests.support.folders import l10n


def load(folder, files, **options):
    return load_config(WorkingTree(folder.write(files).root), **options)


def routed(folder, sources, paths, *settings, targets="[de]"):
    files = {"L10N.md": l10n(*settings, targets=targets, sources=json.dumps(sources))}
    config = load(folder, files | dict.fromkeys(paths, "Text\n"))
    return [(item.source, item.target) for item in config.items]


@pytest.mark.parametrize(
    ("pattern", "template", "source", "target"),
    [
        ("docs/**/*.md", "i18n/{locale}/{relpath}", "docs/a/b.md", "i18n/pt_BR/a/b.md"),
        ("docs/*.md", "docs/{lang}/*.md", "docs/b.md", "docs/pt_BR/b.md"),
        ("*.md", "{basename}.{locale}.{ext}", "README.md", "README.pt_BR.md"),
        ("./docs/**/*.md", "{locale}/**/*.md", "docs/a/b.md", "pt_BR/a/b.md"),
        ("po/*.pot", "po/{locale}/LC_MESSAGES", "po/app.pot", "po/pt_BR/LC_MESSAGES/app.po"),
        ("po/*.pot", "po/{locale}/{relpath}", "po/app.pot", "po/pt_BR/app.po"),
        ("docs/a.md", "{locale}/{relpath}", "docs/a.md", "pt_BR/a.md"),
        ("docs/*.md", "v1.2/{locale}/", "docs/a.md", "v1.2/pt_BR/a.md"),
        ("docs/**/*.{md,mdx}", "{locale}/{relpath}", "docs/.x/a.mdx", "pt_BR/.x/a.mdx"),
        ("app/[slug]/*.md", "{locale}/{relpath}", "app/[slug]/a.md", "pt_BR/a.md"),
        ("docs/*.md", "{locale}/*.md", "docs/{locale} *.md", "pt_BR/{locale} *.md"),
    ],
)
def test_templates(folder, pattern, template, source, target):
    assert routed(folder, {pattern: template}, [source], targets="[pt_BR]") == [(source, target)]


def test_targets_lockfiles_and_l10n_documents_are_never_sources(folder):
    paths = ["a.md", "de/a.md", "de/orphan.md", "fr/old.md", ".dragoman/fr/old.md.lock"]
    paths += ["L10N/de.md", "sub/L10N.md", ".dragoman/notes.md", "logo.png"]
    assert routed(folder, {"**/*": "{locale}/{relpath}"}, paths) == [("a.md", "de/a.md")]


def test_untracked_files_count_and_ignored_ones_only_if_tracked(folder):
    folder.write({".gitignore": "build/\n*.tmp.md\n", "docs/build/kept.md": "Text\n"})
    folder.git.index.add("docs/build/kept.md")
    folder.git.index.write()
    paths = ["docs/new.md", "docs/build/out.md", "docs/x.tmp.md", "docs/drafts/x.md"]
    found = routed(folder, {"docs/**/*.md": "{locale}/{relpath}"}, paths, "exclude: [docs/drafts]")
    assert [source for source, _ in found] == ["docs/build/kept.md", "docs/new.md"]


def test_a_pattern_that_matches_nothing_only_warns(folder):
    config = load(folder, {"L10N.md": l10n()})
    assert config.items == []
    assert [(w.path, w.line, w.is_error) for w in config.warnings] == [("L10N.md", 4, False)]


def test_nested_documents_override_settings_and_add_guidance(folder):
    config = load(
        folder,
        {
            "L10N.md": l10n(
                "model: openai/a", "validation: [root]", targets="[de, ja]", body="One"
            ),
            "L10N/ja.md": "---\nmodel: openai/b\n---\nThree",
            "docs/a.md": "Text",
            "docs/api/L10N.md": "---\nanchors: pin\nvalidation: []\n---\nTwo",
            "docs/api/L10N/ja.md": "---\nvalidation: [near]\n---\nFour",
            "docs/api/b.md": "Text",
            "app/L10N.md": "---\ntargets: {fr: Joual}\nsources: {'*.pot': 'po/{locale}.po'}\n---",
            "app/ui.pot": "",
        },
    )
    items = {item.target: item for item in config.items}
    assert sorted(items) == ["app/po/fr.po", "de/a.md", "de/api/b.md", "ja/a.md", "ja/api/b.md"]
    assert (items["de/a.md"].model, items["ja/api/b.md"].model) == ("openai/a", "openai/b")
    assert items["ja/api/b.md"].guidance == "One\n\nTwo\n\nThree\n\nFour"
    assert items["ja/a.md"].validation == Validation(("root",), "L10N.md")
    assert items["ja/api/b.md"].validation == Validation(("near",), "docs/api/L10N/ja.md")
    assert items["de/api/b.md"].validation is None
    assert (items["de/a.md"].pin_anchors, items["de/api/b.md"].pin_anchors) == (False, True)
    assert (items["de/a.md"].language, items["app/po/fr.po"].language) == ("", "Joual")


def test_a_file_that_nearer_sources_leave_out_is_mentioned(folder):
    nested = "---\nsources: {'*.json': '{locale}.json'}\n---\n"
    config = load(folder, {"L10N.md": l10n(), "docs/L10N.md": nested, "docs/a.md": "Text"})
    assert config.items == []
    assert "docs/a.md is not translated" in config.warnings[0].message


def test_options_select_locales_and_replace_the_model(folder):
    files = {"L10N.md": l10n("model: nonsense", targets="[de, pt-BR]"), "docs/a.md": "Text"}
    config = load(folder, files, model="pseudo/accents", locales=["pt_br"])
    assert [(item.locale, item.model) for item in config.items] == [("pt-BR", "pseudo/accents")]
    assert config.lockfiles == {".dragoman/de/a.md.lock", ".dragoman/pt-BR/a.md.lock"}
    with pytest.raises(ConfigError, match="`fr` is not among the targets: de, pt-BR"):
        load(folder, files, locales=["fr"])


def test_the_glossary_is_read_for_each_locale(folder):
    files = {"L10N.md": l10n("glossary: terms.csv", targets="[de, fr]"), "docs/a.md": "Text"}
    config = load(folder, files | {"terms.csv": "en,de,fr\nbranch,Zweig,\n"})
    assert [item.glossary for item in config.items] == [(Term("branch", "Zweig"),), ()]


@pytest.mark.parametrize(
    ("sources", "expected"),
    [
        ({"docs/*.md": "{locale}.md"}, "de.md, the target of docs/b.md in de, is also the target"),
        ({"docs/*.md": "docs/*.md"}, "docs/a.md is a source"),
        ({"docs/a.md": "docs/b.md", "docs/b.md": "c.md"}, "docs/b.md is a source"),
        ({"docs/*.md": "../{locale}/*.md"}, "outside the repository"),
        ({"docs/*.md": "/tmp/{locale}/*.md"}, "outside the repository"),
        ({"docs/*.md": "~/{locale}/*.md"}, "outside the repository"),
        ({"docs/*.md": "C:/{locale}/*.md"}, "outside the repository"),
        ({"docs/*.md": "{{locale}}/*.md"}, "write {locale} for {{locale}}"),
        ({"docs/*.md": "x/../.GIT/{locale}/*.md"}, "lies in .git"),
        ({"docs/*.md": "link/{locale}/*.md"}, "symbolic link"),
        ({"docs/a.md": "L10N/{locale}.md"}, "an L10N document"),
        ({"docs/*.md": "{language}/*.md"}, "but not {language}"),
        ({"docs/*.md": "{locale}/*-*-*-*-*-*.md"}, "may have 5 variables"),
    ],
)
def test_unsafe_targets_are_refused_with_the_file_and_cause(folder, tmp_path, sources, expected):
    (folder.root / "link").symlink_to(tmp_path)
    with pytest.raises(ConfigError, match=f"^L10N.md:4: .*{expected}"):
        routed(folder, sources, ["docs/a.md", "docs/b.md"])


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, "There is no L10N.md"),
        ({"l10n.md": l10n()}, "l10n.md: rename it"),
        ({"L10N.md": "---\nsource_lang: en\n---\n"}, "is missing.*did you mean `source_language`"),
        ({"L10N.md": l10n(targets="")}, "`targets` is missing"),
        ({"L10N.md": l10n("model: acme/big")}, "L10N.md: `model`: .*acme"),
        ({"L10N.md": l10n("model: local/t5-small", targets="[ja]")}, "L10N.md: `model`: "),
        ({"L10N.md": l10n("glossary: terms.csv")}, "terms.csv: .* it is missing"),
        ({"L10N.md": l10n("glossary: ../terms.csv")}, "a plain file in the repository"),
    ],
)
def test_a_wrong_configuration_names_its_cause(folder, files, expected):
    with pytest.raises(ConfigError, match=expected):
        load(folder, {"docs/a.md": "Text"} | files)


def test_the_root_is_the_outermost_folder_with_a_document(folder):
    folder.write({"site/L10N.md": l10n(), "site/docs/L10N.md": ""})
    assert find_root(folder.root / "site/docs") == folder.root / "site"
    assert find_root(folder.write({"L10N.md": l10n()}).root / "site/docs") == folder.root


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("no", "Norwegian"),
        ("pt_br", "Portuguese (Brazil)"),
        ("zh-Hans", "Chinese (Simplified)"),
        ("en-XA", "English"),
        ("qaa", "qaa"),
    ],
)
def test_language_names(code, name):
    assert language_name(code) == name
