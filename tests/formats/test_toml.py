import tomllib

import pytest

from tests.support.catalogs import catalog, faults, filled, refusal

MESSAGES = """[home]
other = 'Home'

[cups]
description = "In the footer"
one = "One cup"
other = "{{ .Count }} cups"

[menu]
open = "Open"
size = 3
"""


def test_messages_plurals_and_groups_are_translated_but_no_description():
    data = tomllib.loads(filled("en.toml", MESSAGES, locale="pl"))
    assert (data["home"], data["menu"]) == ({"other": "«Home»"}, {"open": "«Open»", "size": 3})
    assert list(data["cups"]) == ["description", "one", "few", "many", "other"]
    assert data["cups"]["description"] == "In the footer"


@pytest.mark.parametrize("home", ['home = "Start"\n', '[home]\none = "Ein"\nother = "Start"\n'])
def test_a_translator_may_spell_a_plain_message_either_way(home):
    assert filled("en.toml", MESSAGES, home).startswith(home)


def test_a_plural_with_one_form_is_read_as_a_plural():
    assert (
        filled("en.toml", MESSAGES, target := filled("en.toml", MESSAGES, locale="ja"), "ja")
        == target
    )


def test_a_new_table_takes_in_no_key_of_the_target():
    written = filled("en.toml", 'a = "Ship"\n[b]\nother = "Sea"\n', 'a = "Schiff"\nown = "Mein"')
    assert tomllib.loads(written) == {"a": "Schiff", "own": "Mein", "b": {"other": "«Sea»"}}


def test_a_changed_template_action_is_a_fault():
    assert faults(catalog("en.toml", MESSAGES), "cups_other", "{{ .Anzahl }} Tassen")


def test_a_list_is_refused_with_its_line():
    assert refusal("en.toml", 'a = "Ship"\n\nb = ["Sea"]\n').line == 3


@pytest.mark.parametrize("part", [".c", ' . "c"'])
def test_a_key_of_thousands_of_parts_is_refused_before_it_is_parsed(part):
    error = refusal("a.toml", f'a = "Wait..."\nb{part * 2000} = "Open"\n')
    assert (error.line, error.cause) == (2, "it is nested deeper than the limit of 50 levels")


GROUPED = '[list]\nsort = "Sort"\ntop = "Top"\n\n[list.page]\none = "A page"\nother = "Pages"\n'


def test_one_string_serves_for_a_plural_of_a_language_with_one_form():
    target = '[list]\npage = "ページ"\nsort = "並べる"\n'
    opened = catalog("en.toml", GROUPED, target, locale="ja")
    [page] = (unit.key for unit in opened.units if "page" in unit.key)
    assert opened.values[page] == "ページ"
    written = opened.write({page: "頁", "list.top": "上"})
    assert written.decode() == '[list]\npage = "頁"\nsort = "並べる"\ntop = "上"\n'


def test_it_becomes_a_table_where_the_language_has_more():
    opened = catalog("en.toml", GROUPED, '[list]\npage = "Seiten"\nsort = "Ordnen"\n')
    [one] = (unit.key for unit in opened.units if unit.source == "A page")
    written = tomllib.loads(opened.write({one: "Seite", "list.top": "Oben"}).decode())
    forms = {"one": "Seite", "other": "Seiten"}
    assert written == {"list": {"sort": "Ordnen", "top": "Oben", "page": forms}}


@pytest.mark.parametrize("group", ["", '[list]\ntop = "Oben"\n\n'])
def test_a_member_of_a_group_may_have_a_table_of_forms_in_a_translation(group):
    opened = catalog("en.toml", GROUPED, f'{group}[list.sort]\none = "Eins"\nother = "Viele"\n')
    assert opened.values["list.sort"] == "Viele"
    written = tomllib.loads(opened.write({"list.sort": "Mehr", "list.top": "Hoch"}).decode())
    assert written == {"list": {"top": "Hoch", "sort": {"one": "Eins", "other": "Mehr"}}}
