"""Java's `.properties` files, and MessageFormat."""

import pytest

from dragoman.formats.checks import check_phrase
from tests.support.catalogs import catalog, faults, fill, filled, refusal, texts
from tests.support.loaders import load_properties

CHOICE = "{0,choice,0#No files|1#One file|1<{0} files}"
ODD = r"""! A comment is not continued \
a\ b\:c : \ one \
    two\t\u00e4\ud83d\ude00\q
d   e=f
g\
  h=i\\
empty
twice=1
twice=2
"""


@pytest.mark.slow
def test_java_reads_what_dragoman_reads():
    files = [ODD.encode(), ODD.replace("\n", "\r\n").encode(), "a=für".encode("latin-1")]
    choice = fill(
        "a.properties", f"a={CHOICE}\n", model=lambda text: text.replace("files", "d'eau")
    )
    *loaded, formatted = load_properties(*files, choice)
    for data, each in zip(files, loaded, strict=True):
        assert catalog("a.properties", "x=y", data).values == {
            key: text for key, (text, _) in each.items() if text
        }
    assert formatted["a"][1] == "2 d’eau"


@pytest.mark.parametrize(
    ("held", "written"),
    [
        (b"a=Auf\n", rb"\u00e4\u20ac"),
        (b"a=\\u00D6\n", rb"\u00E4\u20AC"),
        ("a=Ö\n".encode(), "ä€".encode()),
        ("a=Ö\n".encode("latin-1"), rb"\u00e4\u20ac"),
    ],
)
def test_new_text_is_encoded_like_the_file(held, written):
    opened = catalog("a.properties", "a=Open\nb=Euro\n", held)
    assert opened.write({"b": "ä€"}) == held + b"b=" + written + b"\n"


def test_comments_are_notes_and_marks():
    source = "# Licence\n\n# A verb\nopen=Open\n# Do not translate\nname=Acme\n"
    assert [key.note for key in catalog("a.properties", source).keys] == ["A verb"]
    assert filled("a.properties", source, model=str.upper) == "# Licence\n\n# A verb\nopen=OPEN\n"


def test_an_empty_value_is_filled():
    assert filled("a.properties", "a = Open\n", "a\n", model=str.upper) == "a = OPEN\n"


@pytest.mark.parametrize(
    ("value", "fault"),
    [
        ("L''eau {0,number}", None),
        ("'{'{0}'}'", None),
        ("L'eau {0}", "MessageFormat reads its ' as a quote, which hides {0}; write '' or ’"),
        ("{0} d'eau", "MessageFormat drops its lone '; write '' or ’"),
        ("{0} {eau}", "it has braces that hold no argument; put them between apostrophes"),
        ("{0} {", "it has a { that is not closed"),
        ("{0,choice,1#un|0#rien}", "its choice needs rising limits, as in 0#none|1#one|1<more"),
        ("{1}", "it lost {0}"),
    ],
)
def test_what_message_format_would_misread(value, fault):
    opened = catalog("a.properties", "a=Water {0}\n")
    assert faults(opened, "a", value) == ([f"a: {fault}"] if fault else [])


# A source, a model's reply, and what the app then shows.
QUOTATIONS = [
    ("Type '{'{0}'}'", "Tape l'objet '{'{0}'}'", "Tape l’objet {2}"),
    ("Use '{0}' for {1}", "Prends '{0}' pour {1}", "Prends {0} pour 7"),
    ("{0}: 'use {name} here'", "{0} : l'{name} ici", "2 : l’{name} ici"),
    ("{0}: 'use {name} here'", "{0} : prends '{name}'", "2 : prends {name}"),
    ("{0}: 'use {a}{b} here'", "{0} : prends {a}{b}", "2 : prends {a}{b}"),
    ("{0}: use '{name}'", "{0} : prends {name}", "2 : prends {name}"),
    ("Use '''{name}''' for {0}", "'''{name}''' pour {0}", "'{name}' pour 2"),
    ("'<'{0}'|' is {1}", "'{0}' vaut {1}", "’2’ vaut 7"),
]


@pytest.mark.slow
def test_braces_that_the_source_quotes_stay_text_in_java():
    files = [
        fill(
            "a.properties",
            f"a={source}\nb=It''s {{0}}\n",
            model=lambda t, s=source, r=reply: r if t == s else t,
        )
        for source, reply, _ in QUOTATIONS
    ]

    assert [each["a"][1] for each in load_properties(*files)] == [row[2] for row in QUOTATIONS]


def test_the_words_of_a_choice_are_translated_and_its_form_is_kept():
    (phrase,) = catalog("a.properties", f"a={CHOICE}\n").units[0].phrases
    assert check_phrase(phrase, "{0,choice,0#Nic|1#Plik|2#{0} pliki|4<{0} plików}") is None
    assert check_phrase(phrase, "{0} Dateien").startswith("it lost a choice")


def test_a_text_without_arguments_reads_alike_whether_or_not_it_is_formatted():
    opened = catalog("a.properties", "a=Water\nb=Hi {0}\n")
    assert opened.compose(opened.units[0], ["L'eau"]) == "L’eau"
    assert faults(opened, "a", "L'eau") == []


def test_an_app_that_fills_in_arguments_itself_keeps_its_apostrophes():
    opened = catalog("a.properties", "a=Can't open {0}\nb=Water {0}\n")
    assert faults(opened, "b", "L'eau {0}") == []


def test_icu_plurals_get_the_forms_of_the_locale():
    opened = catalog("a.properties", "a={0, plural, one {# file} other {# files}}", locale="pl")
    assert len(texts(opened)["a"]) == 4


def test_a_bad_escape_is_refused_with_its_line():
    error = refusal("a.properties", "a=b\npath=C:\\users\n")
    assert (error.line, error.cause[:13]) == (2, "\\u needs four")
