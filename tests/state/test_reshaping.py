"""However a source is reshaped, a machine-made catalog ends up as a new one would be."""

import json
import random

import pytest
import yaml

from tests.support.trees import translate_tree, translated_tree

LEAVES = ["Open file", "Save", "{{a}}/{{b}}", "", 1, 2, True, None]
PLURAL = {"one": "One thing", "other": "%{count} things"}


def any_value(rng, depth):
    size = rng.randint(0, 3)
    match rng.randrange(6) if depth else 0:
        case 3:
            return dict(PLURAL)
        case 4:
            return [any_value(rng, depth - 1) for _ in range(size)]
        case 5:
            return {key: any_value(rng, depth - 1) for key in rng.sample("abc", size)}
    return rng.choice(LEAVES)


def groups_in(value):
    if isinstance(value, dict | list):
        yield value
        for member in value.values() if isinstance(value, dict) else value:
            yield from groups_in(member)


def reshape(rng, source):
    group = rng.choice(list(groups_in(source)))
    if isinstance(group, list):
        start = rng.randint(0, len(group))
        group[start : start + rng.randint(0, 1)] = [any_value(rng, 1)] * rng.randint(0, 1)
    elif group.pop(key := rng.choice("abc"), None) is None or rng.random() < 0.5:
        group[key] = any_value(rng, 2)


def reshape_with_aliases(rng, source):
    """PyYAML writes a group that occurs twice as an anchor and an alias."""
    groups = [group for group in groups_in(source) if group and group is not source]
    match rng.randrange(4):
        case 0 if groups:
            source[rng.choice("pq")] = rng.choice(groups)
        case 1:
            source.update(json.loads(json.dumps(source)))
        case _:
            reshape(rng, source)


@pytest.mark.parametrize(
    ("name", "dump", "change"),
    [
        ("a.json", json.dumps, reshape),
        ("a.yml", yaml.safe_dump, reshape),
        ("a.yml", yaml.safe_dump, reshape_with_aliases),
    ],
)
def test_an_updated_catalog_equals_a_new_one(name, dump, change):
    for seed in range(8):
        rng, source, tree = random.Random(seed), {"z": "Last"}, translated_tree({})
        for _ in range(10):
            change(rng, source)
            tree[f"en/{name}"] = dump(source)
            translate_tree(tree)
            new = translated_tree({f"en/{name}": dump(source)})
            updated, made = (yaml.safe_load(each[f"de/{name}"]) for each in (tree, new))
            assert updated == made, f"seed {seed}"
