import pytest

from dragoman.formats.checks import check_phrase
from dragoman.model.failures import FailureKind
from tests.support.catalogs import (
    PO_HEADER,
    assert_compiles,
    catalog,
    faults,
    fill,
    filled,
    refusal,
    texts,
)

SINGULAR = '\nmsgid "%d file"\nmsgstr "{}"\n'
PLURAL = '\nmsgid "%d file"\nmsgid_plural "%d files"\nmsgstr[0] "{}"\nmsgstr[1] "{}"\n'
FILES = PLURAL.format("", "")
FILLED = PLURAL.format("«%d file»", "«%d files»")


def one_or_many(flag, count):
    return (
        f'#, {flag}\nmsgid "One file"\nmsgid_plural "{count} files"\nmsgstr[0] ""\nmsgstr[1] ""\n'
    )


def test_a_singular_that_became_plural_and_back():
    target = PO_HEADER + SINGULAR.format("%d Datei")
    assert catalog("a.pot", FILES, target).drafts["%d file_other"] == "%d Datei"
    assert filled("a.pot", FILES, target) == PO_HEADER + FILLED
    back = filled("a.pot", SINGULAR.format(""), PO_HEADER + FILLED)
    assert back == PO_HEADER + SINGULAR.format("«%d file»")


def test_a_reworded_plural_is_carried_into_the_target():
    source = FILES.replace("%d files", "%d documents")
    assert filled("a.pot", source, PO_HEADER + FILLED) == PO_HEADER + FILLED.replace(
        '"%d files"', '"%d documents"'
    )


def test_fuzzy_text_never_outlives_its_flag():
    target = PO_HEADER + "\n#, fuzzy" + PLURAL.format("%d alt", "%d alte")
    written = catalog("a.pot", FILES, target).write({"%d file_one": "%d Datei"})
    assert written.decode() == PO_HEADER + PLURAL.format("%d Datei", "")


def test_an_obsolete_entry_waits_for_a_translation_and_hands_on_its_notes():
    target = PO_HEADER + '\n# Keep it short.\n#~ msgid "%d file"\n#~ msgstr "%d Datei"\n'
    assert catalog("a.pot", FILES, target).write({}).decode() == target
    assert filled("a.pot", FILES, target) == PO_HEADER + "\n# Keep it short." + FILLED


def test_a_message_that_returns_leaves_none_of_its_obsolete_entries():
    target = PO_HEADER + '\n#~ msgid "%d file"\n#~ msgstr "%d Datei"\n' * 2
    assert filled("a.pot", FILES, target) == PO_HEADER + FILLED


def test_the_targets_own_plural_rule_wins():
    opened = catalog("a.pot", FILES, PO_HEADER, locale="ru")
    assert len(opened.units) == 2
    assert filled("a.pot", FILES, PO_HEADER, locale="ru") == PO_HEADER + FILLED


def test_a_form_that_no_whole_number_takes_is_filled_too():
    rule = "nplurals=4; plural=n%10==1&&n%100!=11?0:n%10>=2&&n%10<=4&&(n%100<12||n%100>14)?1:2;"
    target = PO_HEADER.replace("nplurals=2; plural=(n != 1);", rule)
    (message,) = catalog("a.pot", FILES, target, "ru").keys
    assert list(message.forms) == ["one", "few", "many", "other"]
    assert_compiles(fill("a.pot", FILES, target, "ru"))


@pytest.mark.parametrize(
    "target",
    [
        'msgid "Old"\nmsgstr "Alt"',
        'msgid ""\nmsgstr "Language: de\\n"\n',
        PO_HEADER.replace("UTF-8", "CHARSET").replace("2; plural=(n != 1)", "INTEGER; plural=X"),
        "\ufeff" + PO_HEADER,
        "# Only a comment\n",
    ],
)
def test_a_header_that_would_not_compile_is_completed(target):
    written = fill("a.pot", FILES, target)
    assert_compiles(written)
    assert len(catalog("a.pot", FILES, written).values) == 2 + ("Old" in target)


def test_surplus_forms_are_reported_and_left_alone():
    target = PO_HEADER + FILLED + 'msgstr[2] "%d viele"\n'
    assert filled("a.pot", FILES, target) == target
    (fault,) = faults(catalog("a.pot", FILES, target), "%d file_other", "«%d files»")
    assert "more forms" in fault


@pytest.mark.parametrize("locale", ["de", "fr", "ru", "ar", "ja", "lv"])
@pytest.mark.parametrize(
    ("flag", "count"),
    [
        ("c-format", "%d"),
        ("python-format", "%d"),
        ("python-format", "%(n)d"),
        ("python-brace-format", "{n}"),
        ("qt-plural-format", "%n"),
    ],
)
def test_a_singular_without_its_count_compiles_in_every_locale(locale, flag, count):
    assert_compiles(fill("a.pot", one_or_many(flag, count), locale=locale))


def test_one_file_is_used_only_where_the_form_serves_nothing_but_one():
    source = one_or_many("c-format", "%d")
    german = catalog("a.pot", source)
    assert texts(german)["One file_one"] == ["One file"]
    assert check_phrase(german.units[0].phrases[0], "%d Datei") is None
    assert texts(catalog("a.pot", source, locale="fr"))["One file_one"] == ["%d files"]


def test_a_person_may_put_a_small_count_into_words():
    source = "#, c-format" + FILES
    assert faults(catalog("a.pot", source, locale="fr"), "%d file_one", "Un fichier") == []
    french = catalog("a.pot", source, locale="fr")
    assert faults(french, "%d file_one", "Un fichier", strict=True) == []
    assert faults(catalog("a.pot", source, locale="ru"), "%d file_one", "Один файл")


def test_a_source_language_catalog_gives_its_own_text():
    source = (
        PO_HEADER.replace("Language: de", "Language: en") + '\nmsgid "nav.home"\nmsgstr "Home"\n'
    )
    assert filled("en.po", source).endswith('msgid "nav.home"\nmsgstr "«Home»"\n')


def test_a_catalog_of_another_language_gives_only_its_ids():
    source = PO_HEADER + SINGULAR.format("%d Datei")
    assert filled("a.po", source, locale="fr").endswith(SINGULAR.format("«%d file»"))
    assert filled("a.po", source, locale="de") == source


def test_comments_reach_the_model_and_the_target():
    source = '#. A verb.\n#: app.c:4\n#, fuzzy, c-format\nmsgctxt "menu"\nmsgid "Open"\nmsgstr ""\n'
    (message,) = catalog("a.pot", source).keys
    assert (message.path, message.note) == (("Open_menu",), "Context: menu. A verb.")
    assert "\n#. A verb.\n#: app.c:4\n#, c-format\nmsgctxt" in filled("a.pot", source)


def test_one_locales_comments_and_flags_do_not_reach_another():
    source = 'msgid "Save %s"\nmsgstr ""\n'
    noted = catalog("a.pot", source, f"# Short.\n# Formal.\n#, no-c-format\n{source}")
    plain = catalog("a.pot", source, source, locale="fr")
    phrases = [opened.units[0].phrases[0] for opened in (noted, plain)]
    assert [(each.note, each.placeholders) for each in phrases] == [
        ("Short. Formal.", ()),
        ("", ("%s",)),
    ]


def test_comments_after_the_last_entry_are_kept():
    ending = '\n#, fuzzy\n#| msgid "a"\n'
    assert filled("a.pot", FILES, PO_HEADER + FILES + ending) == PO_HEADER + FILLED + ending


def test_keys_that_would_collide_stay_apart():
    source = 'msgid "a_b"\nmsgstr ""\nmsgctxt "b"\nmsgid "a"\nmsgstr ""\n'
    assert catalog("a.pot", source, fill("a.pot", source)).values == {
        "a_b": "«a_b»",
        "a_b (2)": "«a»",
    }


def test_line_breaks_at_the_edges_follow_the_source():
    source = 'msgid "\\nFirst\\nSecond\\n"\nmsgstr ""\n\nmsgid " "\nmsgstr ""\n'
    target = filled("a.pot", source)
    assert 'msgstr ""\n"\\n"\n"«First\\n"\n"Second»\\n"\n\nmsgid " "\nmsgstr " "\n' in target
    assert_compiles(target)
    assert faults(catalog("a.pot", source), "\nFirst\nSecond\n", "Eins")


def test_octal_and_hexadecimal_escapes_are_bytes_of_the_charset():
    (unit,) = catalog("a.pot", r'msgid "\303\251t\xc3\xa9\a"' + '\nmsgstr ""').units
    assert unit.source == "été\a"


def test_a_java_apostrophe_cannot_swallow_an_argument():
    source = '#, java-format\nmsgid "The water of {0}"\nmsgstr ""\n'
    target = fill("a.pot", source, locale="fr", model=lambda _: "L'eau de {0}")
    assert "L’eau de {0}" in target.decode()
    assert_compiles(target)


def test_icu_inside_gettext_gets_its_categories():
    source = 'msgid "{n, plural, one {# file} other {# files}}"\nmsgstr ""\n'
    assert "few {«# files»}" in filled("a.pot", source, locale="pl")


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ('msgid "a"\nmsgstr "b\n', 2, "closed quotes"),
        ('msgid "a"\nmsgstr ""\n\nmsgid "a"\nmsgstr ""\n', 4, "already defined on line 1"),
        ('msgid "a"\nmsgid "b"\nmsgstr ""\n', 2, "msgid cannot come here"),
        ('msgid "a"\nmsgstr[0] ""\n', 2, "cannot come here"),
        ('msgid "a"\rmsgstr ""\r', 1, "CR alone"),
        ('"a"\n', 1, "a string cannot come here"),
        ('msgid "a"\n', 1, "no msgstr"),
        ('msgid "a\\q"\nmsgstr ""\n', 1, "escape"),
        (PO_HEADER.replace("UTF-8", "idna"), 4, "charset idna"),
        (PO_HEADER.replace("UTF-8", "klingon"), 4, "charset klingon"),
        (PO_HEADER.replace("n != 1", "n % 3"), 1, "beyond the 2"),
        (PO_HEADER.replace("n != 1", "n / 0"), 1, "Plural-Forms"),
        (PO_HEADER.replace("n != 1", "exit()"), 1, "Plural-Forms"),
    ],
)
def test_an_invalid_target_is_refused(text, line, cause):
    error = refusal("a.pot", FILES, text)
    assert (error.kind, error.line) == (FailureKind.TARGET_READ, line)
    assert cause in error.cause
