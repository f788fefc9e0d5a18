"""A locale's menu has translated labels, follows its source, and keeps what people changed."""

import json
import tomllib
from random import Random

import pytest
import tomlkit
import yaml

from dragoman.check.repository import check_repository
from dragoman.config.loading import load_config
from dragoman.formats.registry import format_of
from dragoman.model.failures import ConfigError
from tests.support.catalogs import refusal
from tests.support.model import scramble
from tests.support.trees import MemoryTree, l10n, translate_tree

NEXTRA = """{
  "index": "Harbour",
  "---": { "type": "separator" },
  "shop": { "title": "Buy rope", "type": "page", "href": "https://rope.example" }
}
"""
RSPRESS = '["index", {"type": "dir", "name": "ships", "label": "Ships"}, {"type": "divider"}]\n'
HUGO = """baseURL = "/"

[[menus.main]]
name = "Ships"
url = "/ships/"
weight = 1

[[menus.main]]
name = "Shop"
url = "https://rope.example"
weight = 2
"""
MENUS = "config/_default/menus.de.toml"
MKDOCS = """site_name: Harbour
nav:
  - index.md
  - Ships:
      - Sailing boats: boats.md  # the old ones
plugins:
  - search
  - i18n:
      languages:
        - locale: en
          default: true
        - locale: de  # ours
          name: Deutsch
markdown_extensions:
  - toc:
      slugify: !!python/name:pymdownx.slugs.slugify
"""


def translated(source, template, text, targets="de", pages=()):
    sources = {source: template, **({"*.mdx": "{locale}/{relpath}"} if pages else {})}
    tree = MemoryTree({"L10N.md": l10n(targets=f"[{targets}]", sources=sources), source: text})
    tree.apply({f"{page}.mdx": "`code`\n" for page in pages})
    sent_by_run(tree)
    return tree


def sent_by_run(tree):
    sent = translate_tree(tree).sent
    assert translate_tree(tree).changes == {}
    return sent


def with_labels(text, *labels):
    for label in labels:
        text = text.replace(f'"{label}"', f'"{scramble(label)}"')
    return text


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
@pytest.mark.parametrize("text", [NEXTRA, RSPRESS])
def test_only_the_labels_of_a_meta_file_change(text, saved):
    tree = translated("en/_meta.json", "{locale}/_meta.json", saved(text))
    assert tree["de/_meta.json"] == saved(with_labels(text, "Harbour", "Buy rope", "Ships"))


def test_fumadocs_gets_titles_separators_and_links_and_keeps_a_corrected_one():
    def menu(say, *more):
        pages = [*more, f"---[Boat]{say('Ships')}---", "ships", "---", "...", "!draft"]
        link = f"external:[Cart][{say('Buy rope')}](https://rope.example)"
        return {"title": say("Harbour"), "icon": "Anchor", "pages": [*pages, link]}

    tree = translated("content/meta.json", "content/meta.{locale}.json", json.dumps(menu(str)))
    assert json.loads(tree["content/meta.de.json"]) == menu(scramble)
    tree.edit("content/meta.de.json", scramble("Ships"), "Schiffe")
    tree["content/meta.json"] = json.dumps(menu(str, "---The sea---", "tides"))
    assert sent_by_run(tree) == ["The sea"]
    assert json.loads(tree["content/meta.de.json"]) == menu(
        lambda text: "Schiffe" if text == "Ships" else scramble(text),
        f"---{scramble('The sea')}---",
        "tides",
    )


def test_only_the_title_of_a_nuxt_folder_changes():
    text = "# First\ntitle: Harbour\nicon: anchor\n"
    tree = translated("en/.navigation.yml", "{locale}/.navigation.yml", text)
    assert tree["de/.navigation.yml"] == text.replace("Harbour", scramble("Harbour"))


def test_entries_follow_their_source_and_keep_a_corrected_label():
    tree = translated("en/_meta.json", "{locale}/_meta.json", RSPRESS)
    tree.edit("de/_meta.json", scramble("Ships"), "Schiffe")
    ships = {"type": "dir", "name": "ships", "label": "Ships", "collapsed": True}
    tree["en/_meta.json"] = json.dumps([{"name": "sea", "label": "The sea"}, ships, "tides"])
    assert sent_by_run(tree) == ["The sea"]
    assert json.loads(tree["de/_meta.json"]) == [
        {"name": "sea", "label": scramble("The sea")},
        ships | {"label": "Schiffe"},
        "tides",
    ]


@pytest.mark.parametrize(("end", "load"), [("toml", tomllib.loads), ("yaml", yaml.safe_load)])
def test_hugo_gets_menus_that_lead_to_the_pages_of_the_language(end, load):
    text = HUGO if end == "toml" else yaml.safe_dump(tomllib.loads(HUGO))
    tree = translated(f"hugo.{end}", f"config/_default/menus.{{locale}}.{end}", text)
    tree.edit(f"hugo.{end}", "/ships/", "/fleet/")
    assert sent_by_run(tree) == []
    assert load(tree[f"config/_default/menus.de.{end}"])["main"] == [
        {"name": scramble("Ships"), "url": "/fleet/", "pageRef": "/fleet/", "weight": 1},
        {"name": scramble("Shop"), "url": "https://rope.example", "weight": 2},
    ]


def test_a_menu_that_a_person_wrote_only_gains_entries():
    own = (
        '# Ours\n[[main]]\nName = "Impressum"  # by law\nURL = "/de/impressum/"\n\n'
        '[[main]]\nName = "Schiffe"\nURL = "/de/ships/"\nweight = 9\n'
    )
    sources = {"hugo.toml": "config/_default/menus.{locale}.toml"}
    tree = MemoryTree({"L10N.md": l10n(targets=["de"], sources=sources), "hugo.toml": HUGO})
    tree[MENUS] = own
    assert sent_by_run(tree) == ["Shop"]
    assert tree[MENUS].startswith(own)
    tree["hugo.toml"] = HUGO.rpartition("[[")[0]
    sent_by_run(tree)
    assert tree[MENUS].strip() == own.strip()


LANGUAGES = """baseURL = "/"  # ours

[languages]
  [languages.en]
    weight = 1
    [[languages.en.menu.main]]
      name = "Ships"
      url = "/ships/"

  [languages.de]
    weight = 2
    # By hand
    [[languages.de.menu.main]]
      name = "Schiffe"
      url = "/de/ships/"

[params]
  flag = true

[languages.de.params]
  motto = 'Ahoi'
"""
BOATS = {"name": "Boats", "url": "https://boats.example", "parent": "Ships"}


@pytest.mark.parametrize(
    ("name", "dump", "load"),
    [
        ("hugo.toml", tomlkit.dumps, tomlkit.loads),
        ("hugo.yaml", yaml.safe_dump, yaml.safe_load),
        ("config.json", json.dumps, json.loads),
    ],
)
def test_menus_within_hugos_configuration_follow_the_source_there(name, dump, load):
    text = LANGUAGES if name == "hugo.toml" else dump(tomllib.loads(LANGUAGES))
    tree = translated(name, name, text)
    assert tree[name] == text
    data = load(text)
    data["languages"]["en"]["menu"]["main"].append(BOATS)
    tree[name] = before = dump(data)
    assert not check_repository(tree, load_config(tree)).has_passed

    tree.edit("L10N.md", "[de]", "[de, fr]")
    assert sorted(sent_by_run(tree)) == ["Boats", "Boats", "Ships"]
    languages = load(tree[name])["languages"]
    assert languages["de"]["menu"]["main"] == [
        {"name": "Schiffe", "url": "/de/ships/"},
        BOATS | {"name": scramble("Boats"), "parent": "Schiffe"},
    ]
    assert [each["name"] for each in languages["fr"]["menu"]["main"]] == [
        scramble("Ships"),
        scramble("Boats"),
    ]
    lines = iter(tree[name].splitlines())
    assert name == "config.json" or all(line in lines for line in before.splitlines())
    tree.edit(name, "Boats", "Dinghies")
    assert sent_by_run(tree) == ["Dinghies"] * 2


def test_a_new_entry_joins_its_menu_wherever_other_tables_stand():
    entry = '\n  [[languages.{}.menu.{}]]\n    name = "{}"\n    url = "https://{}.example"\n'.format
    tables = [
        entry("en", "main", "Ships", "a"),
        entry("de", "main", "Schiffe", "a"),
        entry("de", "foot", "Recht", "x"),
        entry("en", "main", "Boats", "b"),
        entry("de", "main", "Mehr", "y"),
        "\n# The site\n[params]\n",
    ]
    tree = translated("hugo.toml", "hugo.toml", "".join(tables))
    tables[4] = entry("de", "main", scramble("Boats"), "b") + tables[4]
    assert tree["hugo.toml"] == "".join(tables)
    tree.edit("hugo.toml", tables.pop(3), "")
    sent_by_run(tree)
    tables[3] = entry("de", "main", "Mehr", "y")
    assert tree["hugo.toml"] == "".join(tables)


def test_no_file_is_written_that_would_hide_a_languages_own_menus():
    sources = {"hugo.toml": "config/_default/menus.{locale}.toml"}
    tree = MemoryTree({"L10N.md": l10n(targets=["de"], sources=sources), "hugo.toml": LANGUAGES})
    (item,) = check_repository(tree, load_config(tree)).items
    assert "would hide the menus that de has" in item.error.message


@pytest.mark.parametrize("name", ["config.json", "docs.json"])
def test_a_catalog_that_is_only_named_like_a_configuration_is_not_its_own_target(name):
    tree = MemoryTree({"L10N.md": l10n(sources={name: name}), name: '{"a": "Ships"}'})
    with pytest.raises(ConfigError, match="would be overwritten"):
        load_config(tree)


def test_mkdocs_gets_translations_in_the_entry_of_each_language():
    tree = translated("mkdocs.yml", "mkdocs.yml", MKDOCS, "de, no")
    titles = "".join(f"            {t}: {scramble(t)}\n" for t in ("Ships", "Sailing boats"))
    added = f"          nav_translations:\n{titles}"
    norwegian = f"        - locale: 'no'\n          name: Norsk\n{added}"
    assert tree["mkdocs.yml"] == MKDOCS.replace("Deutsch\n", f"Deutsch\n{added}{norwegian}")
    tree.edit("mkdocs.yml", "- Sailing boats:", "- Rafts:")
    assert set(sent_by_run(tree)) == {"Rafts"}
    assert "Sailing" not in tree["mkdocs.yml"]


def test_labels_that_mintlify_shows_in_every_language_are_named():
    english = {"language": "en", "groups": [{"group": "Ships", "pages": ["boats"]}]}
    shared = {"navbar": {"links": [{"label": "Help"}]}, "footer": {"socials": {"x": "/x"}}}
    text = json.dumps({"navigation": {"languages": [english]}, **shared})
    tree = translated("docs.json", "docs.json", text, pages=["boats"])
    items = check_repository(tree, load_config(tree)).items
    [finding] = [one for item in items for one in item.findings]
    assert "`navbar`" in finding.message and not finding.is_error


def test_mintlify_gets_the_navigation_with_the_pages_that_are_translated():
    def docs(*groups):
        return {"language": "en", "tabs": [{"tab": "Guides", "icon": "book", "groups": groups}]}

    def german():
        return json.loads(tree["docs.json"])["navigation"]["languages"][1]

    ships = {"group": "Ships", "pages": ["boats", "changelog", "GET /ships"]}
    config = {"name": "Harbour", "navigation": {"languages": [docs(ships)]}}
    text = json.dumps(config, indent=2)
    tree = translated("docs.json", "docs.json", text, pages=["boats", "rafts", "tides"])
    group = {"group": scramble("Ships"), "pages": ["de/boats", "GET /ships"]}
    tab = {"tab": scramble("Guides"), "icon": "book", "groups": [group]}
    config["navigation"]["languages"].append({"language": "de", "tabs": [tab]})
    assert tree["docs.json"] == json.dumps(config, indent=2, ensure_ascii=False)

    tree.edit("docs.json", '"boats"', '"rafts", "boats"')
    assert sent_by_run(tree) == []
    assert german()["tabs"][0]["groups"][0]["pages"][:2] == ["de/rafts", "de/boats"]

    sea = {"group": "Sea", "pages": ["tides"]}
    tree["docs.json"] = json.dumps({"navigation": {"languages": [docs(sea), german()]}})
    sent_by_run(tree)
    assert german()["tabs"] == [
        tab | {"groups": [{"group": scramble("Sea"), "pages": ["de/tides"]}]}
    ]


@pytest.mark.parametrize(
    ("name", "text", "hint"),
    [
        ("mkdocs.yml", "nav: [A: a.md]", "add `i18n`"),
        ("docs.json", '{"navigation": {}}', "put what"),
    ],
)
def test_a_configuration_without_languages_says_what_to_add(name, text, hint):
    assert hint in refusal(name, text).cause


def test_a_catalog_that_is_named_like_navigation_is_a_catalog():
    assert format_of("locales/en/docs.json", b'{"navigation": {}}').name == "JSON"


def test_the_parts_of_a_book_get_no_anchor():
    config = l10n("anchors: null", targets=["de"])
    tree = MemoryTree({"L10N.md": config, "en/SUMMARY.md": "# Ships\n\n- [Boats](boats.md)\n"})
    translate_tree(tree)
    assert tree["de/SUMMARY.md"] == f"# {scramble('Ships')}\n\n- [{scramble('Boats')}](boats.md)\n"


def hugo_menu(entries):
    options = ({"params": {"icon": "boat"}} if n % 2 else {} for _, _, n in entries)
    main = [
        {"name": name, "url": f"/{page}/", "weight": n} | more
        for (name, page, n), more in zip(entries, options, strict=True)
    ]
    return {"menus": {"main": main}}


def nextra_menu(entries):
    return {page: name if n % 2 else {"title": name, "type": "page"} for name, page, n in entries}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("source", "template", "menu", "dump", "load"),
    [
        (
            "hugo.toml",
            "config/_default/menus.{locale}.toml",
            hugo_menu,
            tomlkit.dumps,
            tomllib.loads,
        ),
        ("hugo.yml", "config/_default/menus.{locale}.yml", hugo_menu, yaml.dump, yaml.safe_load),
        ("en/_meta.json", "{locale}/_meta.json", nextra_menu, json.dumps, json.loads),
    ],
)
def test_after_any_changes_a_menu_is_like_a_new_one(source, template, menu, dump, load, seed):
    random, target = Random(seed), template.format(locale="de")
    entries = [["Ships", "a", 0], ["Boats", "b", 1], ["Rope", "c", 2]]
    tree = translated(source, template, dump(menu(entries)))
    for change in random.sample(["add", "remove", "reword", "option", "reorder"], 5):
        entry = random.choice(entries)
        entry[0] += " too" * (change == "reword")
        entry[2] += change == "option"
        if change == "add":
            entries.insert(1, ["Tides", "d", 3])
        elif change == "remove":
            entries.remove(entry)
        elif change == "reorder":
            entries.reverse()
        tree[source] = dump(menu(entries))
        sent_by_run(tree)
        assert load(tree[target]) == load(translated(source, template, tree[source])[target])
