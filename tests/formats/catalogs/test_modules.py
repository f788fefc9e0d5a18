"""JavaScript and TypeScript modules, and PHP's arrays."""

import pytest

from dragoman.formats.checks import check_phrase
from dragoman.formats.modules import parsing
from dragoman.formats.modules.javascript import JavaScriptFile
from dragoman.formats.modules.php import PhpFile
from tests.support.catalogs import catalog, fill, filled, refusal, texts
from tests.support.loaders import load_modules, load_php


@pytest.mark.parametrize(
    "module",
    [
        "export default %s",
        "module.exports = %s;",
        "export = %s",
        "define(%s)",
        "export const messages: Messages = %s",
        "import type { T } from './t'\nconst x = %s as const satisfies T\nexport default x",
        "export default defineI18nLocale(async (locale) => { return %s })",
        "export default defineI18nLocale(() => (%s))",
        "/* 😀 ü */ const x = Object.freeze(%s); export { x as default }",
    ],
)
def test_each_way_to_export(module):
    assert filled("a.ts", module % "{ a: 'Open' }") == module % "{ a: '«Open»' }"


@pytest.mark.slow
def test_strings_read_as_the_languages_read_them():
    script = r"""export default { 'a-b': 'it\'s \x41\u00e4\u{1f600}\ud83d\ude00\q\
x', 1: "a" + /* c */ `b
c\${d}` }"""
    php = r"""<?php return array('a' => 'it\'s \\ \n', 2 => "\x41\101\u{e4}\$x\q\n" . 'b',
'c' => <<<TEXT
  one\t
    "two"
  TEXT, 'd' => <<<'TEXT'
$a\n
TEXT);"""
    assert [catalog("a.js", script, script).values] == load_modules(script.encode())
    assert [catalog("a.php", php, php).values] == load_php(php.encode())


def test_missing_groups_are_written_in_the_file_s_language():
    source = "<?php return [\n    'a' => 'Open',\n    'b' => [\n        404 => 'Gone',\n    ],\n];"
    assert filled("a.php", source, "<?php return array(\n    'a' => 'Auf' # mine\n);") == (
        "<?php return array(\n    'a' => 'Auf', # mine\n"
        "    'b' => [\n        404 => '«Gone»'\n    ]\n);"
    )
    empty = filled("a.php", source, "<?php return array(\n    // none\n);")
    assert catalog("a.php", source, empty).values == {"a": "«Open»", "b.404": "«Gone»"}


def test_the_project_s_library_sets_the_syntax():
    opened = catalog("a.js", "export default { a: 'Welcome' }", libraries=("vue-i18n",))
    assert opened.compose(opened.units[0], ["Bienvenid@"]) == "Bienvenid{'@'}"
    source = "<?php return ['a' => ':count file|:count files'];"
    assert texts(catalog("a.php", source, locale="cs"))["a"][0].count("|") == 2
    source = "export default { n_one: '{{count}} file', n_other: '{{count}} files' }"
    assert " n_few: '«{{count}} files»'," in filled("a.js", source, locale="pl")


def test_a_template_takes_the_source_s_parameters_and_no_other_code():
    opened = catalog(
        "a.ts",
        "export default { a: (who, n) => `${who} has ${n}` }",
        "export default { a: (who) => `${who} hat` }",
    )
    assert check_phrase(opened.units[0].phrases[0], "${who} hat {n}") == "it lost ${n}"
    assert opened.write({"a": "${who} hat ${n} ${exit()} ${m}"}) == (
        rb"export default { a: (who, n) => `${who} hat ${n} \${exit()} \${m}` }"
    )


def test_code_is_copied_to_a_new_target_only_and_its_words_draw_a_warning():
    source = "export default { ...base, a: 'Open', n(x) { return x ? 'Some files' : 'No file' } }"
    target = filled("a.js", source)
    assert target == source.replace("Open", "«Open»")
    written = catalog("a.js", source, "export default { b: 'B' }").write({"a": "Auf"})
    assert written == b"export default { a: 'Auf', b: 'B' }"
    opened = catalog("a.js", source, target)
    assert [finding.message for finding in opened.check(opened.units[0], "Auf")] == [
        "n is code with words in it; translate it by hand"
    ]
    reworded = source.replace("No file", "Nothing here")
    for held, count in [(target, 1), (target.replace("Some files", "Ein paar"), 0)]:
        opened = catalog("a.js", reworded, held)
        assert len(list(opened.check(opened.units[0], "Auf"))) == count


def test_a_new_key_is_not_overridden_by_the_fallback():
    target = filled("a.js", "export default { a: 'Open' }", "export default { ...english }")
    assert target == "export default { ...english, a: '«Open»' }"


def test_a_new_target_imports_and_exports_its_own_locale():
    source = "import menu from './en/menu'\nexport const en = { menu, a: 'Open' }\n"
    assert filled("a.ts", source, locale="pt-BR") == (
        "import menu from './pt-BR/menu'\nexport const ptBR = { menu, a: '«Open»' }\n"
    )


def test_comments_are_notes_and_marks():
    source = (
        "export default {\n  // A verb\n  a: 'Open', // short\n  b: 'Acme', // Do not translate\n}"
    )
    assert [(key.name, key.note) for key in catalog("a.js", source).keys] == [("a", "A verb short")]
    assert fill("a.js", source).decode() == source.replace("Open", "«Open»")


@pytest.mark.parametrize(
    ("name", "source", "line", "cause"),
    [
        ("a.js", "export default {\n a: 'it's',\n}", 2, "not valid JavaScript or TypeScript"),
        ("a.js", "export * from './a'", 1, "it exports no object of messages"),
        ("a.js", "export const a = {}\nexport const b = {}", 2, "it has several objects"),
        ("a.js", "const a = { b: 'B' }\nexport default { a }", 2, "the messages in a are not read"),
        ("a.js", f"export default {'[' * 999}{']' * 999}", 1, "it is nested deeper"),
        ("a.php", "<?php\nreturn ['a' => 'A' 'b'];", 2, "not valid PHP"),
        ("a.php", "<?php\nreturn array_merge($a, ['a' => 'A']);", 2, "expected the messages"),
        ("a.php", "<?php $l['a'] = 'A';", 1, "it returns no array of messages"),
    ],
)
def test_refusals(name, source, line, cause):
    error = refusal(name, source)
    assert (error.line, error.cause[: len(cause)]) == (line, cause)


def test_a_person_s_code_is_not_replaced_by_a_group():
    error = refusal("a.js", "export default { a: { b: 'Open' } }", "export default { a }")
    assert error.cause.startswith("the source has a group of values at a")


@pytest.fixture
def slow_machine(monkeypatch):
    monkeypatch.setattr(parsing, "_SECONDS", -1)


@pytest.mark.parametrize("junk", ["/*\n", "\\a/* a */\t"])
def test_a_slow_parse_ends_at_the_first_error(slow_machine, junk):
    data = f"export default {{ a: 'A' }}, {junk * 2000}".encode()
    root, is_valid = parsing.parse(JavaScriptFile.language, data)
    assert not is_valid and root.end_byte < len(data) / 2


def test_a_parse_is_never_ended_within_a_character(slow_machine):
    for shift in range(3):
        source = f"export default {{ a: 'A' }}, ) {' ' * shift}'{'字' * 1000}'"
        assert refusal("a.ts", source).cause.startswith("not valid")


def test_a_slow_parse_refuses_no_valid_file(slow_machine):
    assert filled("a.php", "<?php return ['a' => 'Öffnen'];") == "<?php return ['a' => '«Öffnen»'];"


def test_a_slow_parse_gives_up_on_a_heredoc_that_has_no_end(slow_machine):
    data = ("<?php return [];<<<A\nb\nA" + "// a\n" * 3000 + "\\u00e9/*").encode()
    root, is_valid = parsing.parse(PhpFile.language, data)
    assert not is_valid and root.end_byte < len(data)


def test_a_slow_parse_reads_a_long_file_with_heredocs_and_comments(slow_machine):
    entry = "// Note\n" * 5 + "'k%d' => <<<A\n" + "Words\n" * 300 + "A,\n"
    source = "<?php return [\n" + "".join(entry % n for n in range(100)) + "];"
    assert parsing.parse(PhpFile.language, source.encode())[1]


def test_a_character_may_lie_across_two_reads_of_the_parser():
    text = "字😀é" * 1000
    assert texts(catalog("a.ts", f"export default {{ a: '{text}' }}")) == {"a": [text]}
