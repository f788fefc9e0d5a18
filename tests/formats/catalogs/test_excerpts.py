"""An excerpt of an old version tells the same of its changed texts as the whole files do."""

import json
from copy import deepcopy
from random import Random

import pytest
import yaml

from dragoman.formats import excerpts as entries
from dragoman.formats.registry import open_catalog
from dragoman.formats.trees.excerpts import JsonExcerpter, YamlExcerpter
from dragoman.model.failures import FileError
from dragoman.model.items import Item

KEYS = ["a", "b", "c d", "en", "message", "other", "a_one", "a_other", "b_plural", "@a", "404"]
TEXTS = ["Save", "Open: now", "{{count}} days", "Two\nlines: # here\n", "- dash " * 20, "Größe"]


def as_yaml(tree, locale):
    return yaml.dump({locale: tree}, allow_unicode=True, width=30, sort_keys=False)


SPELLINGS = [
    ("a.json", JsonExcerpter, lambda tree, _: json.dumps(tree, indent=2)),
    ("messages.json", JsonExcerpter, lambda tree, locale: json.dumps({locale: tree})),
    ("a.yml", YamlExcerpter, as_yaml),
    ("a.yml", YamlExcerpter, lambda *given: "\ufeff---\n" + as_yaml(*given).replace("\n", "\r\n")),
    ("a.yml", YamlExcerpter, lambda tree, _: yaml.dump(tree, default_style='"', width=30)),
]


def random_value(random, depth=0):
    match random.randrange(6 if depth < 3 else 1):
        case 1 | 2:
            return random_group(random, depth + 1)
        case 3:
            return [random_value(random, depth + 1) for _ in range(2)]
        case 4:
            return {"one": random.choice(TEXTS), "other": random.choice(TEXTS)}
    return random.choice(TEXTS)


def random_group(random, depth=0):
    return {key: random_value(random, depth) for key in random.sample(KEYS, random.randint(1, 4))}


def edited(random, tree):
    group = tree = deepcopy(tree)
    while isinstance(group[key := random.choice([*group])], dict) and random.random() < 0.8:
        group = group[key]
    key = random.choice([key, key, random.choice(KEYS)])
    group[key] = random_value(random, random.choice([2, 3]))
    return tree


def changes(item, later, source, target):
    """By key, each source that the later version has reworded, with its translation."""
    known = {unit.key: unit.source for unit in open_catalog(item, later, None).units}
    values = open_catalog(item, source, target).values
    units = open_catalog(item, source, None).units
    reworded = (unit for unit in units if known.get(unit.key, unit.source) != unit.source)
    return {unit.key: (unit.source, values.get(unit.key)) for unit in reworded}


def is_shortened(item, excerpter, later, source, target):
    """Fails if a valid excerpt tells something else than the files do."""
    excerpts = excerpter(later).excerpts(source, target)
    try:
        found = changes(item, later, *excerpts) if excerpts else {}
        expected = changes(item, later, source, target)
    except FileError:
        return False
    assert found == expected, (later, source, target)
    return bool(found) and len(excerpts[0]) < 0.8 * len(source)


@pytest.mark.parametrize(("name", "excerpter", "spell"), SPELLINGS)
def test_no_changed_text_is_lost_or_altered(name, excerpter, spell):
    random, item, shortened = Random(0), Item(name, f"ru/{name}", "ru"), 0
    for _ in range(300):
        tree = random_group(random)
        later = spell(edited(random, tree), "en").encode()
        source, target = spell(tree, "en").encode(), spell(edited(random, tree), "ru").encode()
        shortened += is_shortened(item, excerpter, later, source, target)
    assert shortened > 20


def android(key, text):
    if key == "b":
        return f'<plurals name="b"><item quantity="other">{text}</item></plurals>'
    return f'<!-- Note -->\n  <string name="{key}">{text}</string>'


def resx(key, text):
    value = text.replace("<", "&lt;")
    return f'<data name="{key}" xml:space="preserve">\n  <value>{value}</value>\n</data>'


def strings(key, text):
    return f'/* Note */\n"{key}" = "{text}";\n'


def properties(key, text):
    return f"{key} = " + text.replace("\n", "\\\n")


FLAT = [
    ("values/strings.xml", entries.AndroidExcerpter, android, "<resources>{}</resources>"),
    ("a.resx", entries.ResxExcerpter, resx, "<root>{}</root>"),
    ("a.strings", entries.StringsExcerpter, strings, "{}\n"),
    ("a.properties", entries.PropertiesExcerpter, properties, "{}\n"),
]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(("name", "excerpter", "spell", "frame"), FLAT)
def test_no_changed_entry_is_lost_or_altered(name, excerpter, spell, frame, newline):
    random, item, shortened = Random(0), Item(name, f"ru/{name}", "ru"), 0
    texts = ["Save", "Open it", "Two\nc = lines", "Be <b>bold</b>"]

    def file(entries):
        lines = "\n".join(spell(*entry) for entry in entries.items())
        return frame.format(lines).replace("\n", newline).encode()

    for _ in range(100):
        old, held = ({key: random.choice(texts) for key in "abcdefg"} for _ in range(2))
        later = file(old | {random.choice("abch"): random.choice(texts)})
        shortened += is_shortened(item, excerpter, later, file(old), file(held))
    assert shortened > 20


def test_the_last_of_two_members_with_one_key_counts():
    source = b"b: Kept\na: Old\na: Older\n"
    assert YamlExcerpter(b"b: Kept\na: New\n").excerpts(source, b"a: Alt\nb: Da\n") == (
        b"a: Older\n\n",
        b"a: Alt\n",
    )


@pytest.mark.parametrize(
    "source", [b'{"a": "Old"} // note', b"[]", b'{"a":' * 900 + b"1" + b"}" * 900]
)
def test_what_cannot_be_cut_stays_whole(source):
    assert JsonExcerpter(b'{"a": "New"}').excerpts(source, b"{}") == (source, b"{}")
