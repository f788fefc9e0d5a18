"""Forms that are known by their position, when a plural comes to have more of them."""

import json

import pytest

from dragoman.check.repository import check_repository
from dragoman.config.loading import load_config
from tests.support.trees import MemoryTree, l10n, translate_tree

ONE, MANY = "%d ship", "%d ships"
TWO = "nplurals=2; plural=n != 1;"
THREE = "nplurals=3; plural=n%10==1 && n%100!=11 ? 0 : n%10>1 && n%10<5 && n%100/10!=1 ? 1 : 2;"
RUSSIAN = ["%d корабль", "%d кораблей"]


def po(forms, rule=THREE):
    texts = "".join(f'msgstr[{at}] "{text}"\n' for at, text in enumerate(forms))
    header = f"Content-Type: text/plain; charset=UTF-8\\nPlural-Forms: {rule}\\n"
    return (
        f'msgid ""\nmsgstr "{header}"\n\n#, c-format\nmsgid "{ONE}"\nmsgid_plural "{MANY}"\n{texts}'
    )


def vue(forms):
    return json.dumps({ONE: forms}, ensure_ascii=False)


def qt(forms):
    texts = "".join(f"<numerusform>{text.replace('%d', '%n')}</numerusform>" for text in forms)
    message = f"<source>%n ship(s)</source><translation>{texts}</translation>"
    return f'<TS><context><name>A</name><message numerus="yes">{message}</message></context></TS>'


SOURCES = {po: ("po", po(["", ""], TWO)), vue: ("json", vue([ONE, MANY])), qt: ("ts", qt(["", ""]))}


def tree_of(spell, target, locale="ru", settings=""):
    extension, source = SOURCES[spell]
    config = l10n(
        settings, targets=[locale], sources={f"en/a.{extension}": f"{{locale}}/a.{extension}"}
    )
    files = {f"en/a.{extension}": source, f"{locale}/a.{extension}": target}
    return MemoryTree({"L10N.md": config, **files})


def errors(tree):
    items = check_repository(tree, load_config(tree)).items
    return [one.code for item in items for one in item.findings if one.is_error]


def earlier_texts(tree):
    """For each form that goes to the model."""
    return [need.previous.replace("%n", "%d") for need in translate_tree(tree).needs]


@pytest.mark.parametrize("spell", SOURCES)
def test_the_last_of_too_few_forms_is_updated_for_the_numbers_that_it_now_serves(spell):
    tree = tree_of(spell, spell(RUSSIAN))
    assert errors(tree) == ["outdated", "missing"]
    assert earlier_texts(tree) == [RUSSIAN[1], ""]
    assert (errors(tree), translate_tree(tree).changes) == ([], {})


@pytest.mark.parametrize("spell", SOURCES)
def test_it_stays_outdated_where_peoples_texts_are_kept(spell):
    tree = tree_of(spell, spell(RUSSIAN), settings="human_edits: keep")
    assert earlier_texts(tree) == [""]
    assert errors(tree) == ["outdated"]


@pytest.mark.parametrize(
    ("locale", "forms", "updated"),
    [("ru", ["Один корабль", RUSSIAN[1]], 2), ("ru", RUSSIAN[1:], 1), ("ar", ["%d أ", "%d ب"], 2)],
)
def test_so_is_a_first_form_that_no_longer_serves_one_alone(locale, forms, updated):
    earlier = earlier_texts(tree_of(vue, vue(forms), locale))
    assert list(filter(None, earlier)) == forms[-updated:]


@pytest.mark.parametrize("forms", [RUSSIAN, [*RUSSIAN, ""]])
def test_a_header_that_gains_a_form_outdates_a_recorded_text(forms):
    tree = tree_of(po, po(RUSSIAN, TWO))
    assert earlier_texts(tree) == []
    tree["ru/a.po"] = po(forms)
    assert earlier_texts(tree) == [RUSSIAN[1], ""]


@pytest.mark.parametrize("spell", SOURCES)
def test_deleting_the_last_form_costs_only_that_one(spell):
    forms = ["%d корабль", "%d корабля", "%d кораблей"]
    tree = tree_of(spell, spell(forms))
    translate_tree(tree)
    tree[f"ru/a.{SOURCES[spell][0]}"] = spell(forms[:2])
    assert earlier_texts(tree) == [""]
