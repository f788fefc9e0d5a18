import json

import pytest

from dragoman.service.cdn.bundles import name_namespaces, place_catalogs, render_locale
from dragoman.service.store.cdn import Namespace


def rendered(namespaces):
    placed = {Namespace(name, len(namespaces) == 1): found for name, found in namespaces.items()}
    return {name: json.loads(content) for name, content in render_locale(placed).items()}


def test_a_lone_catalog_is_its_own_tree():
    entries = [
        (["nav", "home"], False, "Start"),
        (["flat.key"], False, "Flach"),
        (["steps", 0], False, "Eins"),
        (["steps", 2, "title"], False, "Drei"),
        (["cart", "item"], False, {"one": "Ding", "other": "Dinge"}),
        (["day"], True, {"one": "Tag", "other": "Tage"}),
    ]
    tree = {
        "nav": {"home": "Start"},
        "flat.key": "Flach",
        "steps": ["Eins", None, {"title": "Drei"}],
        "cart": {"item_one": "Ding", "item_other": "Dinge"},
        "day": {"one": "Tag", "other": "Tage"},
    }

    assert rendered({"app": entries}) == {"app.json": tree, "translations.json": tree}


def test_several_catalogs_are_namespaces():
    assert rendered({"shop": [(["buy"], False, "Kaufen")], "admin": []}) == {
        "shop.json": {"buy": "Kaufen"},
        "admin.json": {},
        "translations.json": {"shop": {"buy": "Kaufen"}, "admin": {}},
    }


@pytest.mark.parametrize(
    "names",
    [
        {"en/common.json": "common", "po/shop.pot": "shop"},
        {"en/translations.json": "translations"},
        {"en/translations.json": "en-translations-json", "en/shop.json": "shop"},
        {"web/en.json": "web-en-json", "app/EN.json": "app-EN-json"},
        {"a-b/en.json": "a-b-en-json", "a/b/en.json": "a-b-en-json_"},
        {"en/my page.json": "my-page", "en/app.errors.json": "app.errors", "en/首页.json": "首页"},
    ],
)
def test_a_namespace_is_named_after_its_file_and_never_taken_twice(names):
    assert name_namespaces(names) == names


def test_a_catalog_that_was_served_before_names_were_recorded_keeps_its_place():
    assert place_catalogs({1: "web/en.json", 2: "app/en.json"}, {1: Namespace("")}) == {
        1: Namespace("en", is_root=True),
        2: Namespace("app-en-json"),
    }
