"""A translated list whose elements are not at the positions of the source's."""

import random

import pytest
import yaml

from dragoman.check.repository import check_repository
from dragoman.config.loading import load_config
from dragoman.model.failures import FileError
from tests.support.model import scramble
from tests.support.trees import MemoryTree, l10n, translate_tree, translated_tree


def link(text, name, locale="en"):
    return {"text": text, "url": f"/{locale}/{name}/"}


def group(text, inner):
    return {"text": text, "items": [{"text": inner, "url": "https://a.io", "external": True}]}


def spelled(menu, **more):
    return yaml.safe_dump({"menu": menu, **more}, sort_keys=False, allow_unicode=True)


MENU = [link("Start", "a"), link("Releases", "b"), group("Tools", "The saw"), link("News", "c")]
START, NEWS = link("Anfang", "a", "de"), link("Neues", "c", "de")
RELEASES, TOOLS = link("Ausgaben", "b", "de"), group("Werkzeug", "Die Säge")
OWN = link("Forum", "forum", "de")


def tree_of(menu):
    return MemoryTree({"L10N.md": l10n(), "en/a.yml": spelled(MENU), "de/a.yml": spelled(menu)})


@pytest.mark.parametrize("lacking", [[0], [1], [2], [0, 1], [1, 2], [1, 3]])
def test_the_elements_that_it_lacks_are_added_in_their_places(lacking):
    whole = [START, RELEASES, TOOLS, NEWS]
    tree = tree_of([each for at, each in enumerate(whole) if at not in lacking])
    run = translate_tree(tree)
    machine = yaml.safe_load(translated_tree({"en/a.yml": spelled(MENU)})["de/a.yml"])["menu"]
    wanted = [machine[at] if at in lacking else each for at, each in enumerate(whole)]
    assert (tree["de/a.yml"], run.findings, run.replacements) == (spelled(wanted), [], [])
    assert translate_tree(tree).changes == {}


def test_until_then_check_says_what_is_missing():
    tree = tree_of([START, TOOLS, NEWS])
    [item] = check_repository(tree, load_config(tree)).items
    assert item.findings[0].line == 4


def test_an_element_that_a_person_deleted_comes_back_in_its_place():
    tree = translated_tree({"en/a.yml": spelled(MENU)})
    before = tree["de/a.yml"]
    first, _, *rest = yaml.safe_load(before)["menu"]
    tree["de/a.yml"] = spelled([first, *rest])
    assert translate_tree(tree).sent == ["Releases"]
    assert tree["de/a.yml"] == before


@pytest.mark.parametrize(
    "menu", [[START, OWN, RELEASES, TOOLS, NEWS], [START, NEWS, TOOLS, RELEASES]]
)
def test_a_list_with_its_own_elements_or_order_is_never_written_to(menu):
    tree = tree_of(menu)
    tree["en/a.yml"] = spelled(MENU, title="Menu")
    if len(menu) == len(MENU):
        translate_tree(tree)
        assert tree["de/a.yml"] == spelled(menu, title=scramble("Menu"))
        tree.edit("en/a.yml", "Releases", "All releases")
    with pytest.raises(FileError, match="the list menu has other elements") as raised:
        translate_tree(tree)
    assert raised.value.path == "de/a.yml"

    tree["L10N.md"] = l10n("exclude_keys: [menu]")
    translate_tree(tree)
    assert tree["de/a.yml"] == spelled(menu, title=scramble("Menu"))


def test_a_link_of_its_own_in_the_same_place_is_no_shift():
    tree = tree_of([START, OWN, TOOLS, NEWS])
    assert translate_tree(tree).sent == []
    assert tree["de/a.yml"] == spelled([START, OWN, TOOLS, NEWS])


def test_numbers_show_what_a_list_of_texts_lacks():
    source, target = ["Never", "After 1 day", "After 3 days", "After 7 days"], ["Nie", "1日", "7日"]
    tree = MemoryTree({"L10N.md": l10n(), "en/a.yml": spelled(source), "de/a.yml": spelled(target)})
    assert translate_tree(tree).sent == ["After 3 days"]
    assert yaml.safe_load(tree["de/a.yml"])["menu"] == ["Nie", "1日", scramble(source[2]), "7日"]


@pytest.mark.parametrize("deleted", range(len(MENU)))
def test_an_element_that_leaves_the_source_takes_all_of_a_persons_text_along(deleted):
    whole = [START, RELEASES, TOOLS, NEWS]
    tree = tree_of(whole)
    translate_tree(tree)
    tree["en/a.yml"] = spelled(MENU[:deleted] + MENU[deleted + 1 :])
    run = translate_tree(tree)
    assert yaml.safe_load(tree["de/a.yml"])["menu"] == whole[:deleted] + whole[deleted + 1 :]
    assert set(run.codes) == {"human-text-removed"}
    assert whole[deleted]["text"] in repr(run.findings)


def test_only_the_first_folder_of_an_address_is_taken_for_its_locale():
    source = [link("Go", "go"), link("JavaScript", "js"), link("Screens", "ui")]
    target = [link("Los", "go", "de"), link("Masken", "ui", "de")]
    tree = MemoryTree({"L10N.md": l10n(), "en/a.yml": spelled(source), "de/a.yml": spelled(target)})
    assert translate_tree(tree).sent == ["JavaScript"]


@pytest.mark.parametrize("seed", range(40))
def test_each_text_stays_with_its_element_whatever_the_source_does(seed):
    choose, names = random.Random(seed), iter("abcdefghijkl")
    nested = set(choose.sample("abcdefghijkl", 4))

    def element(name, text, locale="en"):
        inner = [{"text": text, "url": f"https://a.io/{name}", "external": True}]
        return {"text": text, "items": inner} if name in nested else link(text, name, locale)

    order = [next(names) for _ in range(choose.randint(2, 7))]
    human = {name for name in order if choose.random() < 0.7}

    def source(name):
        return element(name, f"Page {name * 3}")

    def target(name):
        if name in human:
            return element(name, f"Seite {name * 3}", "de")
        return element(name, scramble(f"Page {name * 3}"))

    tree = tree_of([target(name) for name in order if name in human])
    for _ in range(4):
        tree["en/a.yml"] = spelled([*map(source, order)])
        translate_tree(tree)
        assert yaml.safe_load(tree["de/a.yml"])["menu"] == [*map(target, order)]
        order.insert(choose.randint(0, len(order)), next(names))
        del order[choose.randrange(len(order))]
        if choose.random() < 0.3:
            choose.shuffle(order)


def test_a_persons_own_last_element_does_not_pass_for_the_one_that_the_source_appends():
    files = {"en/a.yml": spelled(["One thing"]), "de/a.yml": spelled(["Eins", "Eigenes"])}
    tree = MemoryTree({"L10N.md": l10n(), **files})
    translate_tree(tree)
    tree["en/a.yml"] = spelled(["One thing", "Another"])
    run = translate_tree(tree)
    assert run.sent == ["Another"]
    assert "Eigenes" in repr((run.findings, run.replacements))
