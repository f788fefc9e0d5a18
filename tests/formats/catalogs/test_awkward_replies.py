"""Whatever a model replies, the app's own library shows just that."""

import pytest

from tests.support import loaders
from tests.support.catalogs import catalog
from tests.support.replies import accepted, awkward_replies, filled_in

pytestmark = pytest.mark.slow

XLIFF_1 = '<xliff version="1.2"><file original="ng2.template"><body>\n%s</body></file></xliff>'
XLIFF_2 = '<xliff version="2.0"><file id="ngi18n" original="ng.template">\n%s</file></xliff>'


def written(name, frame, entry, kept=(), locale="de"):
    """A target with an entry for each reply, and the replies by key. `entry` has KEY in it."""
    one = catalog(name, frame % entry.replace("KEY", "k0"), locale=locale)
    pairs = accepted(one, one.units[0], awkward_replies(kept, seed=1, count=120))
    source = frame % "".join(entry.replace("KEY", f"k{n}") for n in range(len(pairs)))
    opened = catalog(name, source, locale=locale)
    values = {unit.key: value for unit, (_, value) in zip(opened.units, pairs, strict=True)}
    return opened.write(values), {f"k{n}": reply for n, (reply, _) in enumerate(pairs)}


def shown(replies, arguments):
    return {key: filled_in(reply, arguments) for key, reply in replies.items()}


def test_angular():
    one, two = '<x id="NAME"/>', '<ph id="0" equiv="NAME"/>'
    first, replies_1 = written(
        "a.xlf", XLIFF_1, f'<trans-unit id="KEY"><source>Hi {one}</source></trans-unit>\n', [one]
    )
    unit = f'<unit id="KEY"><segment><source>Hi {two}</source></segment></unit>\n'
    second, replies_2 = written("a.xlf", XLIFF_2, unit, [two])
    assert loaders.load_angular(first, second) == [
        shown(replies_1, {one: "{$NAME}"}),
        shown(replies_2, {two: "{$NAME}"}),
    ]


def test_java():
    plain, texts = written("a.properties", "%s", "KEY = Open\n")
    formatted, replies = written("a.properties", "# ü\n%s", "KEY={0} of {1}\n", ["{0}", "{1}"])
    first, second = loaders.load_properties(plain, formatted)
    assert plain.isascii()
    assert {key: text for key, (text, _) in first.items()} == texts
    # A model sees the source's doubled apostrophes, and may answer in kind.
    expected = shown(replies, {"''": "'", "’": "'", "{0}": "2", "{1}": "7"})
    assert {key: text.replace("’", "'") for key, (_, text) in second.items()} == expected


def test_fluent():
    value, values = written("a.ftl", "%s", "KEY = Hi { $name }\n", ["{ $name }"])
    entry = "KEY =\n    .title = { $n ->\n       *[other] Hi { $name }\n    }\n"
    variant, variants = written("a.ftl", "%s", entry, ["{ $name }"], locale="ja")
    arguments = {"name": "Ann", "n": 1}
    assert loaders.load_fluent(("de", value, arguments), ("ja", variant, arguments)) == [
        shown(values, {"{ $name }": "Ann"}),
        {f"{key}.title": text for key, text in shown(variants, {"{ $name }": "Ann"}).items()},
    ]


def test_resx():
    entry = '<data name="KEY" xml:space="preserve"><value>Hi {0}</value></data>\n'
    data, replies = written("a.resx", "<root>\n%s</root>", entry, ["{0}"])
    assert loaders.load_resx(data) == replies


def test_qt():
    entry = "<message><source>KEY of %1</source></message>\n"
    frame = "<TS><context><name>Main</name>\n%s</context></TS>"
    data, replies = written("a.ts", frame, entry, ["%1"])
    assert loaders.load_qt(data) == {f"{key} of %1": [text] for key, text in replies.items()}


def test_node():
    frame = "export default {\n%s} as const"
    cases = [written("a.ts", frame, f"  KEY: {quote}Open{quote},\n") for quote in "'\"`"]
    data, replies = written("a.ts", frame, "  KEY: (name: string) => `Hi ${name}`,\n", ["${name}"])
    assert loaders.load_modules(*(each for each, _ in cases), data) == [
        *(texts for _, texts in cases),
        shown(replies, {"${name}": "Ann"}),
    ]


def test_php():
    cases = [written("a.php", "<?php return [\n%s];", f"'KEY' => {q}Open{q},\n") for q in "'\""]
    assert loaders.load_php(*(data for data, _ in cases)) == [texts for _, texts in cases]
