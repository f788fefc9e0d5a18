"""Fluent."""

import pytest

from dragoman.formats.checks import check_phrase
from tests.support.catalogs import catalog, echo, faults, fill, filled, refusal, texts
from tests.support.loaders import load_fluent

FILES = """\
files =
    You have { $n ->
        [0] no files
        [one] one file
       *[other] { $n } files
    } in { -app }.
"""
SOURCE = f"""\
## Menu

# Do not translate
-app = Acme
    .gender = neuter

save =
    .label = Save
    .accesskey = S
{FILES}"""


def test_a_model_sees_words_and_never_a_selector():
    assert texts(catalog("a.ftl", SOURCE)) == {
        "-app": [],
        "save.label": ["Save"],
        "files": ["You have { $choice-1 } in { -app }.", "no files", "one file", "{ $n } files"],
    }


@pytest.mark.slow
def test_the_bundle_finds_each_form_of_the_locale():
    target = fill("a.ftl", SOURCE, locale="ru")
    shown = load_fluent(*(("ru", target, {"n": n}) for n in (0, 21, 3)))
    assert [each["files"] for each in shown] == [
        f"«You have «{words}» in Acme.»" for words in ("no files", "21 files", "3 files")
    ]
    assert all(f"[{name}]".encode() in target for name in ("one", "few", "many"))


def test_a_plural_is_laid_out_as_fluent_s_own_tools_do():
    assert filled("a.ftl", FILES, model=echo) == FILES


def test_other_selectors_keep_their_variants():
    source = "a =\n    { PLATFORM() ->\n        [macos] Settings\n       *[other] Options\n    }\n"
    assert filled("a.ftl", source, locale="pl") == source.replace("Settings", "«Settings»").replace(
        "Options", "«Options»"
    )


@pytest.mark.parametrize(("label", "key"), [("Das", "s"), ("Ablegen", "A"), ("保存", "S")])
def test_an_access_key_follows_its_label(label, key):
    expected = f"save =\n    .label = {label}\n    .accesskey = {key}\n"
    source = "save =\n    .label = Save\n    .accesskey = S\n"
    for target in (None, source):
        assert catalog("a.ftl", source, target).write({"save.label": label}).decode() == expected


def test_attributes_come_and_go_around_a_person_s_value():
    source = "a = Open\n    .title = Opens it\n"
    target = "# Mine\na =   Auf\n  .old = Alt\n"
    assert filled("a.ftl", source, target, drop=["a.old"]) == (
        "# Mine\na =   Auf\n    .title = «Opens it»\n"
    )
    assert filled("a.ftl", source, "a =\n  .title = T\n") == "a = «Open»\n  .title = T\n"


def test_a_term_keeps_its_own_grammar():
    target = "-app = { $case ->\n *[nom] Lisa\n  [gen] Lisy\n}\n    .gender = feminine\n"
    opened = catalog("a.ftl", "-app = Fox\n", target)
    assert faults(opened, "-app", opened.values["-app"]) == []
    assert opened.write({"-app": "Lis"}) == b"-app = Lis\n    .gender = feminine\n"


@pytest.mark.parametrize(
    ("value", "fault"),
    [
        ("{$n} in Acme", None),
        ("Viele in { -app }", "it lost { $n }"),
        ("{ $n } in { -anwendung }", "it lost { -app }"),
        ("{ ZAHL($n) } in { -app }", "it invented { ZAHL() }"),
        ("{ $n ->\n [eins] Eine\n *[other] { $n }\n} { -app }", "eins is no plural category"),
        ("{ $n ->\n [one] Eine\n} { -app }", "not valid Fluent: Expected one of the variants"),
        ("{ $n } { -app }\n.title = x", "a line may not start with a dot"),
    ],
)
def test_a_person_s_text_is_checked(value, fault):
    found = faults(catalog("a.ftl", FILES), "files", value)
    assert [each[: len(f"files: {fault}")] for each in found] == (
        [f"files: {fault}"] if fault else []
    )


def test_a_model_may_not_rename_a_term():
    phrase = catalog("a.ftl", FILES).units[0].phrases[0]
    assert check_phrase(phrase, "{$choice-1} in { -App }") == "it lost { -app }"


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("b = {\n", "not valid Fluent: Expected an inline expression"),
        (f"b = {'{' * 999}", "it is nested deeper than the limit of 50 levels"),
    ],
)
def test_what_fluent_would_skip_is_refused(entry, cause):
    error = refusal("a.ftl", "a = Open\n", f"a = Auf\n{entry}")
    assert (error.line, error.cause) == (2, cause)


def test_a_shortcut_is_copied():
    source = "a = Find\n    .key = F\n"
    assert filled("a.ftl", source) == source.replace("Find", "«Find»")


def test_lines_that_end_in_cr_are_refused():
    assert "end in CR" in refusal("a.ftl", "# Menu\ra = Open\r").cause


def test_a_new_attribute_follows_a_value_that_only_the_target_has():
    opened = catalog("a.ftl", "a =\n    .label = Open\n", "a = Auf\n")
    assert opened.write({"a.label": "Öffnen"}).decode() == "a = Auf\n    .label = Öffnen\n"


LIKED = "m = { $n ->\n    [one] <b>{ $name }</b> liked it\n   *[other] { $n } liked it\n}\n"


@pytest.mark.parametrize(("locale", "has_name"), [("de", True), ("ja", False), ("ru", False)])
def test_what_only_an_unused_variant_shows_is_not_lost(locale, has_name):
    assert ("$name" in filled("a.ftl", LIKED, locale=locale)) == has_name


def test_what_a_used_variant_shows_is_lost():
    value = "{ $n ->\n    [one] <b>Er</b> mag es\n   *[other] { $n } mögen es\n}"
    assert faults(catalog("a.ftl", LIKED), "m", value) == ["m: it lost { $name }"]
