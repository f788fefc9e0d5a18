import json

import pytest

from dragoman.formats.text import MAX_NESTING
from dragoman.model.failures import FailureKind
from tests.support.catalogs import catalog, echo, faults, filled, refusal, texts

SOURCE = '{\n  "a": "A",\n  "b": {\n    "c": "C",\n    "n": 1.0\n  },\n  "d": ["D"]\n}\n'


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        (
            '{\n\t"x" : "X",\n\t"a" : "1"\n}',
            '{\n\t"x" : "X",\n\t"a" : "1",\n\t"b" : {\n\t\t"c" : "«C»",\n\t\t"n" : 1.0\n\t},'
            '\n\t"d" : ["«D»"]\n}',
        ),
        ('{"d":["1"]}', '{"a":"«A»","b":{"c":"«C»","n":1.0},"d":["1"]}'),
        ("{}\n", SOURCE.replace('"A"', '"«A»"').replace('"C"', '"«C»"').replace('"D"', '"«D»"')),
        (
            '{"a": "", "b": null, "d": []}',
            '{"a": "«A»", "b": {"c": "«C»", "n": 1.0}, "d": ["«D»"]}',
        ),
        (
            '{"a": "\\u00e9", "b": {"n": 2}, "d": ["1"]}',
            '{"a": "\\u00e9", "b": {"c": "\\u00abC\\u00bb", "n": 2}, "d": ["1"]}',
        ),
    ],
)
def test_missing_keys_are_added_in_the_targets_style(target, expected):
    assert filled("a.json", SOURCE, target) == expected


def test_items_of_a_list_keep_their_index():
    source = '{"list": ["A", "B", {"c": "C"}, "D"]}'
    written = catalog("a.json", source).write({"list[1]": "2"})
    assert json.loads(written) == {"list": ["", "2", {}, ""]}
    assert filled("a.json", source, written.replace(b"2", "«B»".encode())) == filled(
        "a.json", source
    )


def test_a_list_that_shrank_loses_its_last_items():
    target = '{"list": [{"t": "1", "n": 1}, {"t": "2", "n": 2}]}'
    written = filled("a.json", '{"list": [{"t": "A", "n": 1}]}', target, drop=["list[1].t"])
    assert written == '{"list": [{"t": "1", "n": 1}]}'


def test_a_string_that_became_a_group_goes_only_when_it_is_dropped():
    source, target = '{"a": {"b": "B"}}', '{\n"a": "mine"}'
    error = refusal("a.json", source, target)
    assert (error.kind, error.line) == (FailureKind.TARGET_READ, 2)
    assert json.loads(filled("a.json", source, target, drop=["a"])) == {"a": {"b": "«B»"}}


def test_values_without_words_are_copied_and_still_checked():
    source = '{"$schema": "Words", "of": "{{a}}/{{b}}", "url": "https://example.com/help"}'
    opened = catalog("a.json", source)
    assert texts(opened) == {"of": [], "url": []}
    assert opened.write({}).decode() == source
    assert faults(opened, "of", "{{a}} von") == ["of: it lost {{b}}"]


def test_i18next_zero_context_and_ordinal_forms():
    keys = ["n_zero", "n_one", "n_other", "p_ordinal_one", "p_ordinal_two", "p_ordinal_other"]
    source = json.dumps({**dict.fromkeys(keys, "{{count}} x"), "n": "N", "gender_other": "Other"})
    opened = catalog("a.json", source, locale="fr")
    assert list(texts(opened)) == [
        *("n_zero", "n_one", "n_many", "n_other", "p_ordinal_one", "p_ordinal_other"),
        *("n", "gender_other"),
    ]
    assert len({message.name for message in opened.keys}) == 4
    assert (opened.keys[0].path, opened.keys[0].nests_forms) == (("n",), False)


def test_a_singular_without_its_count_is_not_used_for_21():
    source = '{"n_one": "A file", "n_other": "{{count}} files"}'
    assert texts(catalog("a.json", source, locale="pl"))["n_one"] == ["A file"]
    assert texts(catalog("a.json", source, locale="ru"))["n_one"] == ["{{count}} files"]


def test_chrome_messages():
    message = {
        "message": "Hi $USER$",
        "description": "Greets",
        "placeholders": {"user": {"content": "$1"}},
    }
    source = json.dumps({"hi": message})
    opened = catalog("_locales/en/messages.json", source)
    (phrase,) = opened.units[0].phrases
    assert (phrase.note, phrase.placeholders) == ("Key: hi. Greets", ("$USER$",))
    target = filled(
        "messages.json", source, '{"old": {"message": "Alt", "description": "x"}}', drop=["old"]
    )
    assert json.loads(target) == {"hi": {**message, "message": "«Hi $USER$»"}}


@pytest.mark.parametrize("note", [{}, {"description": "A button"}])
def test_a_target_gets_descriptions_only_if_it_has_them(note):
    source = {key: {"message": "Go", "description": "A button"} for key in "ab"}
    held = {"a": {"message": "Los", **note}}
    written = json.loads(filled("messages.json", json.dumps(source), json.dumps(held)))
    assert written == {**held, "b": {"message": "«Go»", **note}}


def test_a_message_and_a_description_elsewhere_are_both_prose():
    source = '{"error": {"message": "Failed", "description": "Try again"}}'
    assert list(texts(catalog("en.json", source))) == ["error.message", "error.description"]


def test_formatjs_messages():
    source = '{"x1": {"defaultMessage": "Water", "description": "A drink"}}'
    assert filled("a.json", source) == source.replace("Water", "«Water»")


def test_arb_metadata_goes_with_its_message_and_is_not_forced_on_a_target():
    source = '{"@@locale": "en", "a": "A", "@a": {"description": "First"}}'
    target = '{"b": "B", "@b": {"description": "Gone"}}'
    assert filled("a.arb", source, target, drop=["b"]) == '{"@@locale": "de", "a": "«A»"}'


def test_a_key_repeated_with_the_same_value_is_one_message():
    source = '{"a": "A", "b": "B", "a": "A"}'
    assert filled("a.json", source, model=echo) == source
    assert filled("a.json", source) == '{"a": "«A»", "b": "«B»", "a": "«A»"}'
    assert catalog("a.json", source).write({"b": "2"}) == b'{"b": "2"}'


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ('{"a": "A",\n"a": "B"}', 2, "the key a already has another value on line 1"),
        ('{"a": "A"}\n/* note', 2, "this comment is not closed"),
        ('{"a":\n"A",,}', 2, "not valid JSON"),
        ('{"a": [,]}', 1, "not valid JSON"),
        ('{"a": "A"', 1, "not valid JSON"),
        ('"text"', 1, "top level"),
        ('{"a":\n"\\ud800"}', 2, "surrogate"),
        ("[" * 100_000, 1, f"limit of {MAX_NESTING} levels"),
        ('{\n"' + "a" * 501 + '": ["b"]}', 2, "the key of a group is over the limit"),
        ('{\n"a": "{n, plural, one {x}}"}', 2, "n has no branch for other"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_an_invalid_source_is_refused(text, line, cause):
    error = refusal("a.json", text)
    assert (error.kind, error.line) == (FailureKind.SOURCE_READ, line)
    assert cause in error.cause


def test_the_deepest_nesting_allowed_is_written():
    source = '{"a":' * MAX_NESTING + '"A"' + "}" * MAX_NESTING
    assert filled("a.json", source, "{}") == source.replace("A", "«A»")


@pytest.mark.parametrize(
    ("plural", "key"),
    [
        ('{"n_one": "One", "n_other": "Many"}', "n"),
        ('{"n": {"one": "One", "other": "Many"}}', "n.other"),
    ],
)
def test_a_string_that_became_a_plural_has_a_key_so_that_it_can_be_dropped(plural, key):
    opened = catalog("a.json", plural, '{"n": "Alt"}')
    assert opened.values == {key: "Alt"}
    values = {unit.key: f"«{unit.source}»" for unit in opened.units}
    assert opened.write(values, [key]).decode() == filled("a.json", plural)


@pytest.mark.parametrize("blank", ['""', "null"])
@pytest.mark.parametrize(
    "plural",
    [
        '{"n_one": ?, "n_other": "%s"}',
        '{"n_other": "%s", "n_one": ?}',
        '{"n": {"one": ?, "other": "%s"}}',
    ],
)
def test_a_plural_with_a_blank_form_is_still_a_plural(plural, blank):
    source = plural.replace("?", blank) % "{{count}} files"
    assert filled("a.json", source, locale="pl").count("«{{count}} files»") == 4
