"""Random trees in several styles, judged by parsers that know nothing of splicing."""

import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from dragoman.model.failures import FileError
from tests.support.catalogs import CASES, catalog, echo, fill, marked

TEXT = st.sampled_from(["Word", "Two: words", "Line\nbreak\n", "It's", "A long one " * 9 + "end"])
LITERAL = st.sampled_from([1, 2.5, True, None, ""])
# A key's first letter decides its shape, so that two trees never disagree about one.
LEAVES = dict.fromkeys(["t1", "t2", "t.3"], TEXT) | {"n1": LITERAL}


def trees(depth):
    if not depth:
        return st.fixed_dictionaries({}, optional=LEAVES)
    below = trees(depth - 1)
    nested = {
        "m1": below,
        "m2": below,
        "l1": st.lists(TEXT, max_size=3),
        "l2": st.lists(below, max_size=2),
    }
    members = st.fixed_dictionaries({}, optional=LEAVES | nested)
    return members.flatmap(lambda tree: st.permutations(list(tree.items()))).map(dict)


STYLES = {
    "a.json": [
        json.dumps,
        lambda tree: json.dumps(tree, separators=(",", ":")),
        lambda tree: json.dumps(tree, indent="\t").replace("\n", "\r\n"),
    ],
    "a.yml": [
        lambda tree: yaml.safe_dump(tree, sort_keys=False),
        lambda tree: yaml.safe_dump(tree, sort_keys=False, indent=4, line_break="\r\n"),
        lambda tree: yaml.safe_dump(tree, sort_keys=False, default_flow_style=None),
        lambda tree: yaml.safe_dump(tree, sort_keys=False, default_flow_style=True),
        lambda tree: yaml.safe_dump(tree, sort_keys=False, default_style="|"),
    ],
}
SAMPLES = sorted([*CASES.glob("gettext/*"), *CASES.glob("messages/*")])


def strings(tree, path=()):
    if isinstance(tree, dict | list):
        members = tree.items() if isinstance(tree, dict) else enumerate(tree)
        return {p: s for key, member in members for p, s in strings(member, (*path, key)).items()}
    return {path: tree} if isinstance(tree, str) and tree else {}


@pytest.mark.parametrize("name", STYLES)
@given(trees(2), st.data())
def test_an_echo_is_the_identity(name, tree, data):
    source = data.draw(st.sampled_from(STYLES[name]))(tree)
    assert fill(name, source, model=echo).decode() == source


@pytest.mark.parametrize("name", STYLES)
@given(trees(2), trees(2), st.data())
def test_any_target_gains_what_it_lacks_and_loses_only_what_is_dropped(name, ours, theirs, data):
    source, target = (data.draw(st.sampled_from(STYLES[name]))(tree) for tree in (ours, theirs))
    opened = catalog(name, source, target)
    paths = dict(zip(opened.values, strings(theirs), strict=True))
    drop = data.draw(st.sets(st.sampled_from(list(paths)))) if paths else set()
    new = {m.name: marked(m.forms[""].source) for m in opened.keys if data.draw(st.booleans())}

    written = opened.write(new, drop)

    expected = {path: strings(theirs)[path] for key, path in paths.items() if key not in drop}
    expected |= {m.path: new[m.name] for m in opened.keys if m.name in new}
    assert strings((json.loads if name == "a.json" else yaml.safe_load)(written)) == expected


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.name)
@given(st.data())
def test_a_damaged_file_is_read_or_refused_but_never_a_crash(sample, data):
    good = sample.read_bytes()
    start = data.draw(st.integers(0, len(good)))
    end = start + data.draw(st.integers(0, 12))
    damaged = (
        good[:start] + data.draw(st.text("\"'\\\n {}[]:,#~|&*-%", max_size=3)).encode() + good[end:]
    )
    try:
        target = fill(sample.name, damaged, locale="pl", model=echo)
        opened = catalog(sample.name, damaged, target, "pl")
    except FileError as error:
        assert error.line, error
    else:
        assert opened.values.keys() == {unit.key for unit in opened.units}
