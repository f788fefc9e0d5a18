import pytest

from dragoman.config.loading import load_config
from dragoman.formats.checks import check_phrase
from tests.support.catalogs import catalog, filled, refusal
from tests.support.folders import l10n
from tests.support.replies import accepted, awkward_replies
from tests.support.trees import MemoryTree, translate_tree

PLAY, APP_STORE = "fastlane/metadata/android", "fastlane/metadata"


def targets(folder, locales, *others):
    source = f"{folder}/en-US/name.txt"
    config = l10n(targets=locales, sources={source: f"{folder}/{{locale}}/"})
    tree = MemoryTree({"L10N.md": config, source: "Notes", **dict.fromkeys(others, "Text")})
    return {item.locale: item.target.split("/")[-2] for item in load_config(tree).items}


def test_the_text_is_one_value_and_what_surrounds_it_stays():
    assert filled("a.txt", "\ufeffOne\r\n\r\nTwo\r\n") == "\ufeff«One\r\n\r\nTwo»\r\n"
    opened = catalog("a.txt", "One\n", "Eins")
    assert opened.values == {"a": "Eins"}
    assert (opened.write({}), opened.write({"a": "Zwei"})) == (b"Eins", b"Zwei")


def test_each_reply_is_the_whole_file():
    opened = catalog("a.txt", "Open it")
    for reply, value in accepted(opened, opened.units[0], awkward_replies(seed=5, count=50)):
        assert opened.write({"a": value}).decode() == reply


def test_an_address_is_copied():
    assert filled("support_url.txt", "https://example.com/help\n") == "https://example.com/help\n"


@pytest.mark.parametrize(
    ("path", "limit"),
    [
        (f"{PLAY}/en-US/title.txt", 30),
        (f"{PLAY}/en-US/changelogs/12.txt", 500),
        ("app/src/main/play/listings/en-US/short-description.txt", 80),
        (f"{APP_STORE}/en-US/keywords.txt", 100),
    ],
)
def test_a_reply_must_fit_the_stores_limit(path, limit):
    (phrase,) = catalog(path, "Notes").units[0].phrases
    assert check_phrase(phrase, "ü" * limit) is None
    assert f"over the limit of {limit}" in check_phrase(phrase, "ü" * (limit + 1))


def test_a_folder_has_the_stores_code_unless_it_exists_under_another():
    locales = ["de", "fr", "he", "it", "zh-Hans"]
    play = targets(PLAY, locales, f"{PLAY}/fr/title.txt")
    assert list(play.values()) == ["de-DE", "fr", "iw-IL", "it-IT", "zh-CN"]
    assert list(targets(APP_STORE, locales).values()) == ["de-DE", "fr-FR", "he", "it", "zh-Hans"]
    assert targets(PLAY, ["pt", "pt-PT"]) == {"pt": "pt", "pt-PT": "pt-PT"}


def test_only_a_pattern_that_names_the_extension_takes_text_files():
    tree = MemoryTree({"L10N.md": l10n(sources={"en/*": "{locale}/"}), "en/robots.txt": "Allow"})
    assert translate_tree(tree).sent == []
    tree.edit("L10N.md", "en/*", "en/*.txt")
    assert translate_tree(tree).sent == ["Allow"]
    tree["de/robots.txt"] = "Erlauben"
    assert translate_tree(tree).sent == []


def test_a_long_text_is_refused():
    assert "limit of 10,000 characters" in refusal("a.txt", "Word " * 2001).cause
