"""Plurals whose keys end in another sign than i18next's: next-international's and Paraglide's."""

import json

import pytest

from tests.support.catalogs import filled, marked


def variants(match, kind="plural"):
    declarations = ["input n", f"local nPlural = n: {kind}"]
    return {"m": [{"declarations": declarations, "selectors": ["nPlural"], "match": match}]}


def in_polish(source):
    return json.loads(filled("en.json", json.dumps(source, indent=2), locale="pl"))


def test_next_international_gets_the_forms_of_the_language():
    written = in_polish({"set#one": "{count} set", "set#other": "{count} sets", "c#_one": "A"})
    assert list(written) == ["set#one", "set#few", "set#many", "set#other", "c#_one"]


@pytest.mark.parametrize("last", [["other"], ["*"], ["other", "*"]])
def test_paraglide_gets_them_before_its_catch_all_and_keeps_its_selectors(last):
    one, more = "{n} file", "{n} files"
    source = {"n=0": "None", "nPlural=one": one, **{f"nPlural={name}": more for name in last}}
    expected = {"n=0": marked("None"), "nPlural=one": marked(one)}
    expected |= {f"nPlural={name}": marked(more) for name in ("few", "many", *last)}
    assert json.dumps(in_polish(variants(source))) == json.dumps(variants(expected))


def test_paraglide_goes_by_the_declaration_of_a_selector():
    source = {"nPlural=one": "{n}st", "nPlural=two": "{n}nd", "nPlural=other": "{n}th"}
    assert list(in_polish(variants(source, "plural type=ordinal"))["m"][0]["match"]) == [
        "nPlural=other"
    ]
    assert list(in_polish(variants(source, "number"))["m"][0]["match"]) == list(source)
