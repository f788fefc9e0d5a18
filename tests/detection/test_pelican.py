"""Pelican knows a translation by its settings, whatever its file is called."""

import pytest

from dragoman.check.repository import check_repository
from dragoman.config.loading import load_config
from tests.detection.test_layouts import initialized, pairs
from tests.support.markdown import shout
from tests.support.trees import MemoryTree, translate_tree

CONFIG = {"pelicanconf.py": "THEME_PATH = 'theme'\nPATH = 'pages'\nDEFAULT_LANG = 'en'\n"}


def page(title, language, rest=""):
    return f"Title: {title}\nSlug: sea\nLang: {language}{rest}"


@pytest.mark.parametrize("joint", ".-_")
def test_new_translations_are_named_like_those_that_there_are(joint):
    pages = {f"a{joint}en": "en", f"a{joint}fr": "fr", f"b{joint}en": "en", "do-it": "en"}
    files = {f"pages/{name}.md": page("Sea", code) for name, code in pages.items()}
    draft = initialized(MemoryTree(CONFIG | files))
    assert pairs(draft) == {
        (f"pages/a{joint}en.md", f"pages/a{joint}fr.md"),
        (f"pages/b{joint}en.md", f"pages/b{joint}fr.md"),
        ("pages/do-it.md", f"pages/do-it{joint}fr.md"),
    }
    assert not draft.layouts[0].advice


def test_a_page_without_a_language_is_named():
    draft = initialized(MemoryTree({**CONFIG, "pages/a.md": "Title: Sea\nSlug: sea\n\nWet.\n"}))
    assert draft.layouts[0].advice.startswith("Give pages/a.md and pages like it a `Lang`, by")


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("", ""),
        ("\n", "\n"),
        ("\nAbstract: sea-2.pdf\n \nWet.", "\nAbstract: sea-2.pdf\n \nWET."),
        ("\nSummary: It is\n    very wet\n", "\nSummary: IT IS VERY WET\n"),
        ("\n\n## Tide\n\n[Up]({filename}/b.md)\n", "\n\n## TIDE\n\n[UP]({filename}/b.de.md)\n"),
        ("\n\n[Up][b]\n\n[b]: {filename}b.md\n", "\n\n[UP][b]\n\n[b]: {filename}b.de.md\n"),
        ("\n\n[Up](/b.html), [map]({static}/b.pdf)", "\n\n[UP](/b.html), [MAP]({static}/b.pdf)"),
    ],
)
def test_a_translation_has_its_sources_settings_and_links_to_its_own_language(source, target):
    files = {"pages/a.md": page("Sea", "en", source), "pages/b.md": page("Bay", "en")}
    tree = MemoryTree({**CONFIG, **files, "pages/b.pdf": ""})
    initialized(tree)
    translate_tree(tree, translate=shout)
    assert tree["pages/a.de.md"] == page("SEA", "de", target)
    assert not [
        f for item in check_repository(tree, load_config(tree)).items for f in item.findings
    ]


def test_a_translator_may_link_to_another_static_file():
    files = {
        f"pages/a.{code}.md": page(title, code, f"\n\n[{title}]({{static}}/map-{code}.pdf)\n")
        for title, code in (("Sea", "en"), ("Meer", "de"))
    }
    tree = MemoryTree(CONFIG | files)
    initialized(tree)
    [item] = check_repository(tree, load_config(tree)).items
    assert [finding.is_error for finding in item.findings] == [False]
