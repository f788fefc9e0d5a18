"""A person's text with a sentence in the source's language is not wholly translated."""

import pytest

from dragoman.check.repository import check_repository
from dragoman.config.loading import load_config
from tests.support.trees import MemoryTree, l10n, translate_tree
from tests.support.working_copies import WorkingCopy, content

FIRST, SECOND = "All versions are listed by date.", "You must keep at least one of them."
ERSTER, ZWEITER = "Alle Stände stehen nach Datum da.", "Einen davon müssen Sie behalten."
OTHERS = {
    "en": {"a": "Every night we copy all of your files to another server, and check the copy."},
    "de": {"a": "Jede Nacht kopieren wir alles auf einen anderen Server und prüfen die Kopie."},
}


@pytest.fixture(params=["a.md", "a.json"])
def name(request):
    return request.param


def files(name, source, text):
    texts = {"en": source, "de": text}
    return {f"{code}/{name}": content(name, OTHERS[code] | {"b": texts[code]}) for code in texts}


def tree_with(name, source, text):
    return MemoryTree({"L10N.md": l10n(), **files(name, source, text)})


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        (f"{ERSTER} {SECOND}", ERSTER),
        (f"{FIRST} {ZWEITER}", ZWEITER),
        (f"全てのバージョンは日付順です。{SECOND}", "全てのバージョンは日付順です。"),
        (f"{FIRST} {SECOND}".replace("versions", "version"), ""),
        (f"{FIRST} {SECOND}".replace("date", "*date*"), ""),
    ],
)
def test_the_model_completes_it_and_is_shown_only_what_is_translated(name, text, kept):
    tree = tree_with(name, f"{FIRST} {SECOND}", text)
    [item] = check_repository(tree, load_config(tree)).items
    [finding] = item.findings
    assert (finding.code, finding.is_error) == ("outdated", True)
    assert "has a sentence that is not translated" in finding.message

    run = translate_tree(tree)
    assert [need.previous for need in run.needs] == [kept]
    assert [one.human for one in run.replacements] == [text]
    assert translate_tree(tree).changes == {}


def test_a_copy_whose_link_leads_to_the_locales_page_is_untranslated_too():
    block = "Read all of it in [the guide](https://example.com/{}/guide) before you start."
    tree = tree_with("a.md", block.format("en"), block.format("de"))
    assert len(translate_tree(tree).sent) == 1
    assert "Read all" not in tree["de/a.md"]
    assert "(https://example.com/de/guide)" in tree["de/a.md"]


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("It says “{}” and stops.", "Es meldet „{}“ und hält an."),
        ("Stop here. `{}`", "Hier anhalten. `{}`"),
        ("See this. [{}](https://example.com/)", "Siehe dies. [{}](https://example.com/)"),
        ("Choose this. **{}**", "Wählen Sie dies. **{}**"),
        ("See {}", "Siehe {}"),
    ],
)
def test_a_message_a_title_or_a_label_may_stay_within_a_translation(name, source, text):
    assert translate_tree(tree_with(name, source.format(SECOND), text.format(SECOND))).sent == []


def test_it_stays_where_human_text_is_kept(name):
    tree = tree_with(name, f"{FIRST} {SECOND}", f"{ERSTER} {SECOND}")
    tree["L10N.md"] = l10n("human_edits: keep")
    assert translate_tree(tree).sent == []
    assert SECOND in tree[f"de/{name}"]


@pytest.mark.slow
@pytest.mark.parametrize("is_set_up", [False, True])
def test_a_new_sentence_that_is_pasted_into_every_language_is_translated(tmp_path, name, is_set_up):
    site = WorkingCopy(tmp_path, files(name, FIRST, ERSTER))
    if is_set_up:
        site.translate()
        site.commit()
    site.commit(files(name, f"{FIRST} {SECOND}", f"{ERSTER} {SECOND}"))
    assert [need.previous for need in site.translate().needs] == [ERSTER]
    assert site.check() == ([], True)


def test_one_that_a_person_writes_in_place_of_a_translation_stays(name):
    tree = tree_with(name, f"{FIRST} {SECOND}", f"{ERSTER} {ZWEITER}")
    translate_tree(tree)
    tree.apply(files(name, f"{FIRST} {SECOND}", f"{ERSTER} {SECOND}"))
    assert translate_tree(tree).sent == []
    assert SECOND in tree[f"de/{name}"]


@pytest.mark.slow
def test_a_copy_stays_untranslated_through_the_changes_of_its_links(tmp_path):
    block = "Read all of it in [the guide](https://example.com/{}) before you start."
    site = WorkingCopy(tmp_path, files("a.md", block.format("v1"), block.format("v1")))
    site.commit(files("a.md", block.format("v2"), block.format("v2")))
    site.edit("en/a.md", "Every night", "Every day")
    site.commit()
    assert len(site.translate().sent) == 2
