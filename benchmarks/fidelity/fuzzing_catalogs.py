"""What `fuzzing.py` feeds to the parsers of catalogs, placeholders, lockfiles and glossaries."""

import json
import re
from contextlib import suppress
from functools import cache

from dragoman.config.glossary.csv import read_glossary, write_glossary
from dragoman.formats.checks import check_phrase, fit_phrase
from dragoman.formats.gettext.po_file import spell_field
from dragoman.formats.registry import open_catalog
from dragoman.model.failures import ConfigError, FileError
from dragoman.model.items import CatalogSettings, Item
from tests.support.model import scramble
from tests.support.trees import translate_tree, translated_tree

SPACE = [*" \t\n\r\0\u2028\ufeff字é", "a", "word ", "1", "\r\n"]
PLACEHOLDERS = [
    *SPACE,
    *"%{}$@~:<>/|()[]*.,-+#'\"=!\\",
    *("%s", "%d", "%1$s", "%(a)s", "%(", "%{a}", "%<a>", "%%", "%a%", "%1", "{a}", "{0}", "{{"),
    *("}}", "{{a}}", "{a:", "{'", "$t(", "${", "$A$", "$1", "@:a", "@.a", ":name", "<b>", "</b>"),
    *("<a ", "<0>", "<br/>", ' title="', "~a", "http://a", "a@b", ".c"),
]
ICU = [
    *SPACE,
    *"{}#'<>|,=",
    *("''", "'{", "'#", "'<", "{a}", "{a", "{a, number}", "{a, date, ", "<b>", "</b>", "offset:1 "),
    *("{n, plural, ", "{n, selectordinal, ", "{g, select, ", "one{", "other{", "=0{", "few {a}"),
    *("other{a #}}", "{n, plural, other{", "{g, select, other{a}}", "{n,plural,one{a}other{# b}}"),
]
GETTEXT = [
    *SPACE,
    *'"\\#',
    *('\nmsgid "', '"\nmsgstr "', '"\nmsgid_plural "', '"\nmsgstr[0] "', '"\nmsgstr[1] "', '"\n"'),
    *('\nmsgctxt "', '\nmsgid "a"\nmsgstr "b"\n', '\n#~ msgid "a"\n#~ msgstr "b"\n', "\n#~ "),
    *("\n#, ", "fuzzy", ", c-format", "\n#. a", "\n# a", "\n#: a:1", '\n#| msgid "a"', "\n#"),
    *("\\n", "\\x", "\\377", "\\0", '\\"', "%s", "Content-Type: ", "charset=", "latin1", "utf-16"),
    *("idna", "unicode_escape", "Language: en", "Plural-Forms: ", "nplurals=2; plural=", "n", "("),
    *(")", "!", "?0:", "/0", "*n", "||", "!=1", ";"),
]
GETTEXT_PLACES = [
    "§",
    'msgid "§"\nmsgstr ""\n',
    'msgid "a"\nmsgstr "§"\n',
    '#§\nmsgid "a"\nmsgstr ""\n',
    'msgid ""\nmsgstr "§"\n',
    'msgid ""\nmsgstr "Content-Type: text/plain; charset=§"\n',
    'msgid ""\nmsgstr "Plural-Forms: nplurals=2; plural=§"\n',
]
JSON = [
    *SPACE,
    *'{}[]:,"\\.-',
    *('"a"', '"a": ', '"a": "b"', '"a": "b", ', '{"a": ', '"b": {', '"b": [', "{}", "[]", '""'),
    *(
        "null",
        "true",
        "1e9",
        "NaN",
        "\\u00e9",
        "\\ud800",
        "//",
        "/*",
        "*/",
        '"a_one": "b", ',
        '"a_other": ',
        '"a#one": "b", "a#other": ',
        '{"hash": "a", "one": "b", "other": ',
        '[{"declarations": ["local n = a: plural"], "match": {"n=one": "a", "n=*": ',
    ),
    *('"{{count}} a"', '"other": ', '"one": ', '"en": ', '"@a": ', '"@@locale": ', '"message": '),
]
JSON_PLACES = ["§", "{§}", "[§]", '{"a": §}', '{"a": "§"}', '{"§": "a"}', '{§"z": "z"}']
_RULE, _FORMS = "nplurals=2; plural=(n != 1);", ["One ship", "%d ships"]
_CASES = {
    "feature": "plural",
    "arg": "N",
    "cases": {"one": {"msg": "a"}, "other": {"msg": "{N} b"}},
}
EXPORTS = [
    [
        {"term": "a", "definition": "Save it", "context": "b", "comment": "c"},
        {"term": "d", "term_plural": "e", "definition": {"one": "f", "other": "%d g"}},
    ],
    {
        "language": "en",
        "messages": [
            {"id": ["a", "b"], "message": "Save it", "translation": ""},
            {"id": "{N} c", "message": "{N} c", "translation": {"select": _CASES}},
        ],
    },
    {"a": {"message": "Save it", "translation": "", "comments": ["b"], "origin": [["c.js", 4]]}},
    {"locale_data": {"d": {"": {"lang": "en", "plural_forms": _RULE}, "a": ["b"], "c": _FORMS}}},
    {"": {"language": "en", "plural-forms": _RULE}, "a": "Save it", "b": _FORMS},
    {"": {"plural-forms": _RULE}, "a": [None, "Save it"], "b": ["c", *_FORMS]},
    {"translations": {"a": "Save it", "_b_::_%d c_": _FORMS}, "pluralForm": _RULE},
    {
        "charset": "utf-8",
        "headers": {"Plural-Forms": _RULE},
        "translations": {"": {"a": {"msgid": "a", "msgid_plural": "%d b", "msgstr": _FORMS}}},
    },
]
EXPORTED = [
    *SPACE,
    *("null", "[]", "{}", '""', '"a"', '["a"]', '[null, "a"]', '{"a": "b"}', '[["a"]]', "true"),
    *('{"other": "a"}', '{"msg": "a"}', '{"select": {}}', "\x04", "_::_", "%d", "{N}", "nplurals="),
    *("0", "9", "; plural=", "n", "(", "?0:", "/0", ";"),
]
YAML = [
    *SPACE,
    *"{}[]:,'\"\\#&*!|>-?%\x85",
    *("\na: ", "\nb: c", "\n  a: ", "\n  b: c", "\n    ", "\n- ", "\n  - ", "&a ", "*a", "<<: "),
    *("!!str ", "|+", ">-", "|2", " # a", "\n---\n", "\n...", "no", "~", "\\ud800", "\nen:"),
    *("\n  one: a", "\n  other: '%{count} a'", "{}", "[]", "? "),
]
YAML_PLACES = ["§", "a: §", "a:§", "a: [§]", "a: |\n  §", "en:\n  a: b§", "a: b\n§\nb: c\n"]
PARTNERS = {
    "po": 'msgid "a"\nmsgstr ""\n\nmsgid "%d b"\nmsgid_plural "%d c"\nmsgstr[0] ""\nmsgstr[1] ""\n',
    "json": '{"a": "a", "b": {"a": ["b", 1]}, "a_one": "a", "a_other": "{{count}} a"}',
    "yml": "a: &a a\nb:\n  a: *a\n  b: [a, 1]\nc:\n  one: a\n  other: '%{count} a'\n",
}
LOCKFILE = [
    *SPACE,
    *':-{}[]",',
    *("\nkey ", "\nrow ", "\nitem 0 ", "\nitem 0 {", "\ndragoman-lock ", "\n=======\n", "- "),
    *("0" * 12, "abcdef ", "human:", "machine:", "copy:", "revised:", "paragraph ", "h1 ", "a a "),
]
GLOSSARY = [*SPACE, *",;|\"'=(-", "en", "de", "German", "pt_BR", "sep=", "en,de\n", "a,b\n", '""']


def work_through(name, source, target, rng, reply=scramble, *, is_in_source=False, syntax=""):
    """Fills a target with the replies that pass the checks, and reads it again."""
    path = name if is_in_source else f"target/{name}"
    item = Item(name, path, rng.choice(["ru", "ja"]), "en", catalog=CatalogSettings(syntax))
    source, target = source.encode(), target and target.encode()
    try:
        catalog = open_catalog(item, source, target)
    except FileError:
        return
    values = {}
    for unit in catalog.units:
        if unit.key in catalog.values:
            list(catalog.check(unit, catalog.values[unit.key]))
        replies = [fit_phrase(phrase, reply(phrase.text)) for phrase in unit.phrases]
        if not any(map(check_phrase, unit.phrases, replies)):
            value = catalog.compose(unit, replies)
            if not any(finding.is_error for finding in catalog.check(unit, value, strict=True)):
                values[unit.key] = value
    try:
        data = catalog.write(values)
    except FileError:
        return
    written = open_catalog(item, data if is_in_source else source, data)
    lost = [k for k, value in values.items() if value.strip() and written.values.get(k) != value]
    assert not lost, f"{lost[0]} was not written"
    if len(values) == len(catalog.units):
        assert written.write(values) == data, "writing the same values changed the file"


def as_source_or_target(name, places, text, rng):
    text, partner = rng.choice(places).replace("§", text), PARTNERS.get(name.split(".")[1])
    pairs = [(text, None), (text, text), (text, partner), (partner, text)]
    work_through(name, *rng.choice(pairs if partner else pairs[:2]), rng)


def try_gettext(text, rng):
    as_source_or_target("a.po", GETTEXT_PLACES, text, rng)


def try_json(text, rng):
    as_source_or_target(rng.choice(["a.json", "a.arb", "messages.json"]), JSON_PLACES, text, rng)


def try_exports(text, rng):
    """The text stands for an id, a message or a rule, or is JSON in place of any value."""
    layout = rng.choice(EXPORTS)
    plain = json.dumps(layout)
    spelled = json.dumps(text)[1:-1]
    values = list(re.finditer(r'(?<=: )(?:"[^"]*"|\[[^][]*\]|\{[^{}]*\})|(?<=\[)"[^"]*"', plain))
    strings, value = list(re.finditer(r'"[^"]*"', plain)), rng.choice(values)
    string = rng.choice(strings)
    changed = rng.choice(
        [
            f"{plain[: value.start()]}{text}{plain[value.end() :]}",
            f'{plain[: string.start()]}"{spelled}"{plain[string.end() :]}',
            f'{plain[: string.end() - 1]}{spelled}"{plain[string.end() :]}',
        ]
    )
    pairs = [(changed, None), (changed, changed), (changed, plain), (plain, changed)]
    work_through("a.json", *rng.choice(pairs), rng)


def try_yaml(text, rng):
    as_source_or_target("a.yml", YAML_PLACES, text, rng)


def try_placeholders(text, rng):
    flag = rng.choice(["", "c", "python", "python-brace", "ruby", "java", "qt", "sh", "lisp"])
    source, reply = rng.choice([(text, scramble), ("A %s {a} <b>b</b>", lambda old: old + text)])
    if flag:
        lines = [f"#, {flag}-format", *spell_field("msgid", source), *spell_field("msgstr", text)]
        work_through("a.po", "\n".join(lines), "\n".join(lines), rng, reply)
    else:
        work_through("a.json", json.dumps({"a": source}), json.dumps({"a": text}), rng, reply)


def try_icu(text, rng):
    message = "A {g, select, other{b {n, plural, one{c} other{# d§}}}}"
    source, reply = rng.choice(
        [
            (text, scramble),
            (message.replace("§", text), scramble),
            (message.replace("§", ""), lambda old: old + text),
        ]
    )
    name = rng.choice(["a.json", "a.arb"])
    work_through(name, json.dumps({"a": source}), json.dumps({"a": text}), rng, reply)


@cache
def edited_tree():
    page = "# One\n\nTwo words\n\n- Three\n\n| Four | Five |\n|-|-|\n"
    tree = translated_tree({"en/a.md": page, "en/a.json": '{"a": "Two words", "b": ["Six", 7]}'})
    for name in ("a.md", "a.json"):
        tree.edit(f"de/{name}", scramble("Two words"), "Von Hand")
    return tree


def try_lockfile(text, rng):
    """Damage may pass for a change of one unit's source, and for no more than that."""
    tree, name = edited_tree().copy(), rng.choice(["a.md", "a.json"])
    lock = tree[path := f".dragoman/de/{name}.lock"]
    start = rng.randrange(len(lock))
    tree[path] = lock[:start] + text + lock[start + rng.choice([0, 1, 12, 200]) :]
    with suppress(ConfigError):
        run = translate_tree(tree)
        assert len(run.sent) <= 1, "text was translated again"
        assert "Von Hand" in tree[f"de/{name}"] + repr(run.replacements), "an edit was lost"


def try_glossary(text, rng):
    with suppress(ConfigError):
        glossary = read_glossary("a.csv", (rng.choice(["", "en,de\n"]) + text).encode(), "en")
        assert read_glossary("a.csv", write_glossary(glossary, "en"), "en") == glossary


PARSERS = [
    (try_gettext, GETTEXT),
    (try_json, JSON),
    (try_exports, EXPORTED),
    (try_yaml, YAML),
    (try_placeholders, PLACEHOLDERS),
    (try_icu, ICU),
    (try_lockfile, LOCKFILE),
    (try_glossary, GLOSSARY),
]
