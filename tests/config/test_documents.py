import pytest

from dragoman.config.documents import SourceRule, read_document
from dragoman.model.failures import ConfigError

CLEAN = """---
source_language: en
targets: [de, no]
sources:
  "docs/*.md": "docs/{locale}/*.md"
validation: [check, 1.10, true]
---
Be brief.
"""


def read(text):
    return read_document("L10N.md", text.encode() if isinstance(text, str) else text)


def test_values_stay_the_text_that_was_typed():
    document = read(CLEAN)
    assert document.targets == {"de": "", "no": ""}
    assert document.validation == ["check", "1.10", "true"]
    assert document.sources == [SourceRule("docs/*.md", "docs/{locale}/*.md", 5)]
    assert document.guidance == "Be brief."


@pytest.mark.parametrize(
    "variant",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("---\n", "--- \n"),
        CLEAN.replace("[de, no]", "de, no"),
        CLEAN.replace("[de, no]", "[de, no, de]"),
        CLEAN.replace('"docs/*.md"', r"'docs\*.md'"),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(variant):
    assert read(variant) == read(CLEAN)


def test_front_matter_or_body_may_be_absent():
    assert read("Only guidance.\n").guidance == "Only guidance."
    assert read("---\n---\n").guidance == ""
    assert read("\n\n---\nmodel: a/b\n---").model == "a/b"


def test_targets_may_name_their_languages():
    document = read("---\ntargets:\n  pt_BR: Brazilian\n  de:\n---\n")
    assert document.targets == {"pt_BR": "Brazilian", "de": ""}


def test_an_empty_entry_excludes_nothing():
    assert read("---\nexclude:\n  - drafts\n  -\n---\n").exclude == ["drafts"]


@pytest.mark.parametrize(
    ("text", "line", "expected"),
    [
        ("# Title\n\n---\nmodel: a/b\n---\n", 4, "`model` is read as guidance"),
        ("---\nsources:\n\xa0\xa0docs/a.md: b.md\n---\n", 3, "indent it with spaces"),
    ],
)
def test_a_misplaced_setting_is_named(text, line, expected):
    (warning,) = read(text).warnings
    assert warning.line == line
    assert expected in warning.message


def test_aliases_do_not_multiply_patterns():
    assert len(read("---\nsources: [&rule {a.md: b.md}, *rule, *rule]\n---\n").sources) == 1


def test_unknown_keys_are_accepted_with_a_word_on_typos_and_secrets():
    document = read("---\nowner: docs\ntarget: [de]\nModel: a/b\napi_key: hunter2\n---\n")
    assert [(warning.line, warning.message) for warning in document.warnings] == [
        (3, "`target` is ignored; did you mean `targets`?"),
        (4, "`Model` is ignored; did you mean `model`?"),
        (5, "`api_key` is ignored: credentials and endpoints never come from a repository"),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("---\nmodel: a/b\n", "L10N.md:1: the front matter has no closing"),
        ("---\nsources:\n  *.md: de\n---\n", "L10N.md:3: .*put quotes around"),
        ("---\nsources:\n  a.md: {locale}/a.md\n---\n", "L10N.md:3: .*put quotes around"),
        ("---\nmodel: a/b\nmodel: c/d\n---\n", "L10N.md:3: `model` is given twice"),
        ("---\ntargets:\n- de\n- German\n---\n", "L10N.md:4: `targets`: `German` is not a locale"),
        ("---\ntargets: [pt-BR, pt_br]\n---\n", "are the same locale"),
        ("---\nvalidation: npm test\n---\n", "L10N.md:2: `validation`: no shell runs it"),
        ("---\nfrontmatter: yes\n---\n", "expected preserve or translate, not `yes`"),
        ("---\nsources: docs\n---\n", "L10N.md:2: `sources`: expected patterns"),
        ('---\nexclude: "\\ud800"\n---\n', "L10N.md:2: `exclude`: a value cannot hold U.D800"),
        ("---\nmodel:a/b\ntargets: de\n---\n", "L10N.md:2: .*put a plain space after `model:`"),
        ("---\nsources:\n  a.md: “de/a.md”\n---\n", "L10N.md:3: .*with plain quotes"),
        ("---\n- a\n---\n", "L10N.md:2: the front matter must be"),
        ("---\nsources:\n\ta: b\n---\n", "L10N.md:3: the front matter is not YAML"),
        ("---\nx: " + "[" * 5000 + "\n---\n", "the front matter is not YAML"),
        (b"---\n---\nGr\xfc\xdfe", "L10N.md:3: it is not UTF-8"),
        ("x" * 300_000, "larger than the limit"),
    ],
    ids=lambda value: repr(value[:30]),
)
def test_a_wrong_document_is_refused_with_its_line_and_cause(text, expected):
    with pytest.raises(ConfigError, match=expected):
        read(text)
