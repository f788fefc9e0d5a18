"""Translations whose path has a language's nickname, or a rare code."""

import pytest

from dragoman.detection.drafting import draft_config
from tests.detection.test_layouts import initialized, repository
from tests.support.trees import translate_tree


def targets(draft):
    return {(item.locale, item.target) for item in draft.config.items}


@pytest.mark.parametrize(
    ("name", "locale"), [("kr", "ko"), ("jp", "ja"), ("ptBR", "pt-BR"), ("zhTW", "zh-TW")]
)
@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("posts/en/{page}.md", "posts/{name}/{page}.md"),
        ("docs/{page}.md", "docs/{name}/{page}.md"),
        ("docs/{page}.md", "docs/{page}.{name}.md"),
        ("locales/en/{page}.json", "locales/{name}/{page}.json"),
    ],
)
def test_a_nickname_keeps_its_files_and_gets_the_new_ones(name, locale, source, target):
    paths = [source.format(page=page) for page in "abc"]
    paths += [target.format(page=page, name=each) for page in "ab" for each in ("de", name)]
    tree = repository(" ".join(paths))
    draft = initialized(tree)
    assert targets(draft) == {
        (code, target.format(page=page, name=spelled))
        for page in "abc"
        for code, spelled in (("de", "de"), (locale, name))
    }
    assert not [note for note in draft.notes if "left out" in note]
    assert target.format(page="c", name=name) in translate_tree(tree).changes


def test_files_under_a_nickname_are_no_sources_for_another_locale():
    tree = repository("docs/a.md docs/b.md docs/de/a.md docs/de/b.md docs/jp/a.md docs/jp/b.md")
    assert targets(draft_config(tree, ["fr"])) == {("fr", "docs/fr/a.md"), ("fr", "docs/fr/b.md")}


def test_a_nickname_may_be_the_only_translation():
    paths = "content/a.mdx content/b.mdx content/a.cn.mdx content/b.cn.mdx content/c.mdx"
    tree = repository(paths, {"source.config.ts": "'fumadocs-mdx'"})
    assert targets(draft_config(tree)) == {("zh-CN", f"content/{page}.cn.mdx") for page in "abc"}


def test_a_chapter_that_is_named_like_a_nickname_stays_a_source():
    tree = repository("docs/index.md docs/a.md docs/de/index.md docs/de/a.md docs/ph/index.md")
    assert ("de", "docs/de/ph/index.md") in targets(draft_config(tree))


def test_a_catalog_that_names_its_nickname_is_left_out_with_a_note():
    files = {
        f"config/locales/{name}.yml": f"{name}:\n  ship: Ship\n" for name in ("en", "de", "kr")
    }
    draft = draft_config(repository("Gemfile", files))
    assert targets(draft) == {("de", "config/locales/de.yml")}
    [note] = [note for note in draft.notes if "left out" in note]
    assert note.startswith("Files in kr are left out, since that is no known locale code.")


def test_so_is_one_whose_name_is_made_up():
    names = "en", "de", "fr", "ja", "en_pirate", "defaults"
    files = {f"config/locales/{name}.yml": f"{name}:\n  ship: Ship\n" for name in names}
    [note] = [n for n in draft_config(repository("Gemfile", files)).notes if "left out" in n]
    assert note.startswith("Files in en_pirate are left out")


def test_a_rare_code_counts_among_many_readmes_that_are_named_alike():
    codes = "AR DE ES FI FR HU NL PL RU TR EO"
    tree = repository("README.md " + " ".join(f"README-{code}.md" for code in codes.split()))
    assert ("EO", "README-EO.md") in targets(draft_config(tree))
