"""JSON, ARB and YAML catalogs of the kinds that translation tools get wrong."""

import json

import pytest
import yaml
from pyicumessageformat import Parser

from dragoman.formats.checks import check_phrase
from tests.support.catalogs import CASES, catalog, filled, texts, translate_unit


def case(name):
    return (CASES / "messages" / name).read_bytes().decode()


def translated(name, locale="de", **options):
    target = filled(name, case(name), locale=locale, **options)
    assert filled(name, case(name), target, locale) == target
    return target


def with_marks(name, *values):
    text = case(name)
    for value in values:
        before, _, after = text.rpartition(f'"{value}"')
        text = f'{before}"«{value}»"{after}'
    return text


def test_arrays_and_non_strings():
    name = "arrays-and-non-strings.json"
    assert translated(name) == with_marks(name, "Drink water", "Take breaks", "Morning stretch")


def test_dotted_keys():
    name = "dotted-keys.json"
    values = ["Saved. You can leave now.", "Open the menu", "Open a document", "Ground floor"]
    assert translated(name) == with_marks(name, *values, "Kilometres")
    paths = [message.path for message in catalog(name, case(name)).keys]
    assert paths[1:4] == [("menu.open",), ("menu", "open"), ("floor[0]",)]


def test_flutter_metadata():
    name = "flutter-metadata.arb"
    target = json.loads(translated(name, "pt-BR"))
    assert target["@@locale"] == "pt_BR"
    assert target["@stopsLeft"] == json.loads(case(name))["@stopsLeft"]
    assert target["stopsLeft"] == (
        "{count, plural, =0{«You have arrived»} one{«{count} stop to {station}»}"
        " many{«{count} stops to {station}»} other{«{count} stops to {station}»}}"
    )
    (unit,) = catalog(name, case(name)).units
    assert "Shown above the route map" in unit.phrases[0].note


@pytest.mark.parametrize(
    ("locale", "forms"), [("pl", ["one", "few", "many", "other"]), ("ja", ["other"])]
)
def test_i18next_plural_suffixes(locale, forms):
    target = json.loads(translated("i18next-plural-suffixes.json", locale))
    assert list(target) == [*(f"photo_{form}" for form in forms), "album", "chapter_one"]
    assert all("{{count}}" in target[f"photo_{form}"] for form in forms)


def test_i18next_references_are_placeholders():
    name = "i18next-plural-suffixes.json"
    (phrase,) = catalog(name, case(name)).units[2].phrases
    assert phrase.placeholders == ("{{- owner}}", '$t(photo, {"count": {{total}} })')
    assert check_phrase(phrase, phrase.text.replace("photo", "Foto")).startswith("it lost $t(")


def test_icu_placeholder_names():
    name = "icu-placeholder-names.json"
    opened = catalog(name, case(name), locale="fr")
    route, owner, due = opened.units
    assert check_phrase(route.phrases[0], "Bac {fleuve}-{town}") == "it lost {river}"
    assert due.phrases[0].placeholders == ("{price, number, ::currency/EUR}", "{day, date, short}")
    value = translate_unit(opened, owner, lambda _: "Le bateau d'{animal}")
    assert Parser().parse(value) == ["Le bateau d’", {"name": "animal"}]


@pytest.mark.parametrize(
    ("locale", "forms"), [("pl", ["one", "few", "many", "other"]), ("ja", ["other"])]
)
def test_icu_plural_select(locale, forms):
    target = json.loads(translated("icu-plural-select.json", locale))
    (guests,), (pickup,) = (Parser().parse(value) for value in target.values())
    assert (guests["offset"], list(guests["options"])) == (1, ["=0", "=1", *forms])
    assert target["guests"].endswith("other {«{host} and # friends are coming»}}")
    assert pickup["options"] == {
        "bike": ["«Collect your bicycle»"],
        "van": ["«Collect your van»"],
        "other": ["«Collect your ride»"],
    }


def test_rails_plurals():
    basket = yaml.safe_load(translated("rails-plurals.yml", "ru"))["ru"]["basket"]
    assert basket == {
        "apples": {
            "one": "«%{count} apple in the basket»",
            **dict.fromkeys(["few", "many", "other"], "«%{count} apples in the basket»"),
        },
        "total": "«%<amount>.2f to pay»",
        "terms": "«Fruit is weighed at the till.\nBags are free for %{club} members.»\n",
    }


@pytest.mark.parametrize("reply", ["No", "Velg: ett", "Velg #1", "null", "1,5", ":ett", "y"])
def test_yaml_no_key(reply):
    name = "yaml-no-key.yml"
    target = translated(name, "no", model=lambda _: reply)
    assert target.startswith('"no":\n  answers:\n    "yes": ')
    assert f'    on: "{reply}"\n    off: "{reply}"\n' in target
    assert yaml.safe_load(target)["no"]["hint"] == reply
    assert len(texts(catalog(name, case(name)))) == 6
