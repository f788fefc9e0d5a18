"""What every format promises. A new format adds a sample here."""

import io
import json
from gettext import GNUTranslations

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from dragoman.formats import text as limits
from dragoman.formats.registry import find_format, open_document
from dragoman.model.failures import FailureKind
from dragoman.model.items import Item
from tests.support.catalogs import (
    assert_compiles,
    catalog,
    echo,
    faults,
    fill,
    marked,
    refusal,
)

KEYS = ("Open", "Hello", "Close")
# Each has these keys in this order, the first of them on line 2.
SAMPLES = {
    "app.json": '{\n  "Open": "Open",\n  "Hello": "Hello {name}",\n  "Close": "Close"\n}\n',
    "app.arb": '{\n\t"Open": "Open",\n\t"Hello": "Hello {name}",\n\t"Close": "Close"\n}',
    "app.yml": '# Menu\nOpen: "Open"\nHello: Hello {name}\nClose: |-\n  Close\n',
    "app.pot": "# Menu" + "".join(f'\nmsgid "{key}"\nmsgstr ""\n' for key in KEYS),
}
SAVED = {
    "as typed": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bom": lambda text: "\ufeff" + text,
    "no final newline": lambda text: text.rstrip("\n"),
}
PROSE = st.lists(
    st.sampled_from([*"\"'\\\n\t :#-|>&*!%@`,[]?é😀\u2028\x85", "no", "null", "1.5", "word", "\r"]),
    min_size=1,
).map("".join)


@pytest.fixture(params=SAMPLES, scope="module")
def name(request):
    return request.param


def loaded(name, data):
    """The values as an application would load them."""
    if name.endswith(".pot"):
        compiled = GNUTranslations(io.BytesIO(assert_compiles(data)))
        return {key: compiled.gettext(key) for key in KEYS}
    return yaml.safe_load(data) if name.endswith(".yml") else json.loads(data)


@pytest.mark.parametrize("saved", SAVED)
def test_an_echo_gives_the_source(name, saved):
    source = SAVED[saved](SAMPLES[name])
    target = fill(name, source, model=echo)
    opened = catalog(name, source, target)
    assert opened.values == {unit.key: unit.source for unit in opened.units}
    assert name.endswith(".pot") or target == source.encode()


@pytest.mark.parametrize("saved", SAVED)
def test_a_file_reads_alike_however_it_was_saved(name, saved):
    assert catalog(name, SAVED[saved](SAMPLES[name])).units == catalog(name, SAMPLES[name]).units


def test_crlf_is_kept_in_lines_that_are_added(name):
    source = SAVED["crlf"](SAMPLES[name])
    target = fill(name, source, catalog(name, source).write({"Hello": "Hallo {name}"}))
    assert target.count(b"\n") == target.count(b"\r\n") > 3


def test_writing_nothing_changes_nothing(name):
    target = fill(name, SAMPLES[name])
    opened = catalog(name, SAMPLES[name], target)
    assert opened.write({}) == opened.write(opened.values) == target


def test_one_new_value_changes_only_its_own_bytes(name):
    target = fill(name, SAMPLES[name])
    written = catalog(name, SAMPLES[name], target).write({"Open": "«Öffnen»"})
    assert written == target.replace("«Open»".encode(), "«Öffnen»".encode())


def test_source_text_never_stands_in_for_a_missing_value(name):
    target = catalog(name, SAMPLES[name]).write({"Close": "Zu"})
    assert catalog(name, SAMPLES[name], target).values == {"Close": "Zu"}


def test_missing_keys_take_their_place_in_the_source_order(name):
    target = catalog(name, SAMPLES[name]).write({"Close": "«Close»"})
    assert fill(name, SAMPLES[name], target) == fill(name, SAMPLES[name])


def test_a_key_that_left_the_source_stays_until_it_is_dropped(name):
    target = fill(name, SAMPLES[name])
    source = SAMPLES[name].replace("Open", "Start")
    assert catalog(name, source, fill(name, source, target)).values["Open"] == "«Open»"
    assert fill(name, source, target, drop=["Open"]) == fill(name, source)


def test_a_blank_source_is_refused(name):
    assert refusal(name, "\n").cause == "the file is empty"


def test_a_blank_target_is_no_target(name):
    assert fill(name, SAMPLES[name], "\n") == fill(name, SAMPLES[name])


def test_findings_name_the_key_and_its_line_in_the_target(name):
    target = fill(name, SAMPLES[name])
    opened = catalog(name, SAMPLES[name], target)
    (finding,) = opened.check(opened.units[1], "Hallo {nom}")
    assert finding.path == f"de/{name}"
    assert b"Hello" in target.splitlines()[finding.line - 1]
    assert faults(opened, "Open", " ") == ["Open: it is empty"]


@pytest.mark.parametrize("side", [FailureKind.SOURCE_READ, FailureKind.TARGET_READ])
@pytest.mark.parametrize("damage", [b'Open"x" "', b'Op\xffen"'])
def test_a_damaged_file_is_refused_with_its_line(name, side, damage):
    good = SAMPLES[name].encode()
    broken = good.replace(b'Open"', damage)
    error = refusal(name, *((broken, None) if side is FailureKind.SOURCE_READ else (good, broken)))
    assert (error.kind, error.line) == (side, 2)


def test_a_merge_conflict_is_named(name):
    first, rest = SAMPLES[name].split("\n", 1)
    error = refusal(name, SAMPLES[name], f"{first}\n<<<<<<< HEAD\n=======\n>>>>>>> main\n{rest}")
    assert (error.line, error.cause) == (2, "it has a merge conflict; resolve that first")


def test_a_file_over_the_size_limit_is_refused(name):
    error = refusal(name, SAMPLES[name] + " " * limits.MAX_CATALOG_BYTES)
    assert "limit of 20 MB" in error.cause


@settings(max_examples=40)
@given(st.tuples(PROSE, PROSE).filter(lambda pair: all(text.strip() for text in pair)))
def test_any_text_loads_as_itself(name, pair):
    first, last = (text.strip("\n") for text in pair)
    target = catalog(name, SAMPLES[name]).write({"Open": first, "Close": last})
    values = loaded(name, target)
    assert (values["Open"], values["Close"]) == (first, last)


def test_the_format_is_known_by_its_extension_in_any_case(name):
    assert find_format(name.upper()).has_keys
    assert not find_format(f"{name}.bak")


@pytest.mark.parametrize("saved", SAVED)
def test_a_document_keeps_the_promises_that_need_no_keys(saved):
    source = SAVED[saved]("# Open\n\nHello [there](/a)\n\n- Close\n").encode()
    page = open_document(Item("a.md", "de/a.md", "de"), "a.md", source)

    def written(model):
        units = {index: block.unit for index, block in enumerate(page.blocks) if block.unit}
        return page.write(
            {
                i: page.compose(unit, [model(p.text) for p in unit.phrases])
                for i, unit in units.items()
            }
        )

    assert page.write({}) == written(echo) == source
    assert written(marked).decode() == SAVED[saved](
        "# «Open»\n\n«Hello [there](/a)»\n\n- «Close»\n"
    )
