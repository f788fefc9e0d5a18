"""What every format promises, tried on each file in `samples`.

A catalog's sample has the keys Open, Hello and Close in this order. The texts of Open and Close are
their names, and that of Hello may have a placeholder. A page's sample has three units.
"""

import io
import json
import tomllib
from gettext import GNUTranslations
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from dragoman.formats import text as limits
from dragoman.formats.navigation_formats import NAVIGATION
from dragoman.formats.registry import FORMATS, find_format, format_of, open_document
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
from tests.support.toy_format import registered

KEYS = ("Open", "Hello", "Close")
FOLDER = Path(__file__).parent / "samples"
SAMPLES = {
    path.relative_to(FOLDER).as_posix(): path.read_bytes().decode()
    for path in sorted(FOLDER.rglob("*.*"))
}
with registered():
    PAGES = [name for name in SAMPLES if not format_of(name).has_keys]
# A plain text has one key, and a string catalog is its own target. They have tests of their own.
CATALOGS = [n for n in SAMPLES if n not in PAGES and not n.endswith((".txt", ".xcstrings"))]
# A target of these holds the source beside each translation.
BILINGUAL = (".pot", ".xlf", ".xliff", ".ts")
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


@pytest.fixture(autouse=True, scope="module")
def _toy():
    """It stands for the formats that are built on `FlatCatalog`."""
    with registered():
        yield


@pytest.fixture(params=CATALOGS, scope="module")
def name(request):
    return request.param


def loaded(name, data):
    """The values as an application would load them, or else as the format reads them."""
    if name.endswith(".pot"):
        compiled = GNUTranslations(io.BytesIO(assert_compiles(data)))
        return {key: compiled.gettext(key) for key in KEYS}
    if name.endswith(".toml"):
        return tomllib.loads(data.decode())
    if name.endswith(".yml"):
        return yaml.safe_load(data)
    if name.endswith((".json", ".arb")):
        return json.loads(data)
    return catalog(name, SAMPLES[name], data).values


def test_every_format_has_a_sample():
    assert {format_of(name, text.encode()).name for name, text in SAMPLES.items()} == {
        each.name for each in FORMATS if each not in NAVIGATION
    }


@pytest.mark.parametrize("saved", SAVED)
def test_an_echo_gives_the_source(name, saved):
    source = SAVED[saved](SAMPLES[name])
    target = fill(name, source, model=echo)
    opened = catalog(name, source, target)
    assert opened.values == {unit.key: unit.source for unit in opened.units}
    assert name.endswith(BILINGUAL) or target == source.encode()


@pytest.mark.parametrize("saved", SAVED)
def test_a_file_reads_alike_however_it_was_saved(name, saved):
    assert catalog(name, SAVED[saved](SAMPLES[name])).units == catalog(name, SAMPLES[name]).units


def test_crlf_is_kept_in_lines_that_are_added(name):
    source = SAVED["crlf"](SAMPLES[name])
    target = fill(name, source, catalog(name, source).write({"Hello": "Hallo"}))
    assert target.count(b"\n") == target.count(b"\r\n") > 3


def test_writing_nothing_changes_nothing(name):
    target = fill(name, SAMPLES[name])
    opened = catalog(name, SAMPLES[name], target)
    assert opened.write({}) == opened.write(opened.values) == target


def test_writing_leaves_the_opened_catalog_as_it_was(name):
    """The steps of a run share one."""
    target = catalog(name, SAMPLES[name]).write({"Open": "Auf", "Close": "Zu"})
    used, fresh = (catalog(name, SAMPLES[name], target) for _ in range(2))
    used.write({"Open": "Öffnen", "Hello": "Hallo"}, drop=["Close"])
    assert (used.values, used.line_of("Close")) == (fresh.values, fresh.line_of("Close"))
    assert used.write({}) == target
    assert used.write({"Close": "Schließen"}) == fresh.write({"Close": "Schließen"})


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
    assert finding.path == f"de/{Path(name).name}"
    assert b"Hello" in target.splitlines()[finding.line - 1]
    assert faults(opened, "Open", " ") == ["Open: it is empty"]


@pytest.mark.parametrize("side", [FailureKind.SOURCE_READ, FailureKind.TARGET_READ])
def test_a_file_with_a_stray_byte_is_refused_with_its_line(name, side):
    # To Java, any bytes are Latin-1.
    _assert_refused(name, side, b"Op\0en" if name.endswith(".properties") else b'Op\xffen"')


@pytest.mark.parametrize("side", [FailureKind.SOURCE_READ, FailureKind.TARGET_READ])
@pytest.mark.parametrize("quoting", ["app.json", "app.arb", "app.yml", "app.pot"])
def test_a_stray_quote_is_refused_with_its_line(quoting, side):
    _assert_refused(quoting, side, b'Open"x" "')


def _assert_refused(name, side, damage):
    good = SAMPLES[name].encode()
    before, _, after = good.partition(b'Open"' if b'Open"' in good else b"Open")
    broken = before + damage + after
    error = refusal(name, *((broken, None) if side is FailureKind.SOURCE_READ else (good, broken)))
    assert (error.kind, error.line) == (side, before.count(b"\n") + 1)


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
    if name.endswith(".ftl"):
        # A value is itself in Fluent's syntax.
        opened = catalog(name, SAMPLES[name])
        first, last = (opened.compose(opened.units[0], [text.strip()]) for text in pair)
    if name.startswith("moko"):
        # It has no way to spell a backslash before an "n".
        first, last = (text.replace("\\n", "\\N") for text in (first, last))
    target = catalog(name, SAMPLES[name]).write({"Open": first, "Close": last})
    values = loaded(name, target)
    assert (values["Open"], values["Close"]) == (first, last)


def test_the_format_is_known_by_its_extension_in_any_case(name):
    assert find_format(name.replace(Path(name).suffix, Path(name).suffix.upper())) is format_of(
        name
    )
    assert not find_format(f"{name}.bak")


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("page_name", PAGES)
def test_a_page_keeps_the_promises_that_need_no_keys(page_name, saved):
    source = SAVED[saved](SAMPLES[page_name]).encode()
    page = open_document(Item(page_name, f"de/{page_name}", "de"), page_name, source)

    def written(model):
        units = {index: block.unit for index, block in enumerate(page.blocks) if block.unit}
        return page.write(
            {
                i: page.compose(unit, [model(p.text) for p in unit.phrases])
                for i, unit in units.items()
            }
        )

    assert page.write({}) == written(echo) == source
    translated = written(marked).decode()
    assert translated.count("«") == translated.count("»") == 3
    assert translated.replace("«", "").replace("»", "").encode() == source
