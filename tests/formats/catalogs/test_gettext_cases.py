"""Catalogs of the kinds that gettext tools get wrong."""

import polib
import pytest

from dragoman.formats.checks import check_phrase
from tests.support.catalogs import CASES, assert_compiles, catalog, fill, texts


def case(name):
    return (CASES / "gettext" / name).read_bytes()


def in_place(name, locale="de", **options):
    target = fill(name, case(name), case(name), locale, **options)
    assert_compiles(target)
    assert fill(name, case(name), target, locale) == target
    return target


def changed(name, *pairs):
    data = case(name)
    for old, new in pairs:
        assert old.encode() in data
        data = data.replace(old.encode(), new.encode())
    return data


def test_escapes_and_separators():
    name = "escapes-and-separators.po"
    opened = catalog(name, case(name), case(name))
    assert [unit.source for unit in opened.units] == [
        "\033[1mStatus\033[0m\tready",
        "Wait for the signal",
        'Copy "notes" to C:\\new\\temp',
    ]
    assert {"\x85", "\u2028"} < set(opened.values["Wait for the signal"])
    filled = r'msgstr "«Copy \"notes\" to C:\\new\\temp»"' + "\n"
    assert in_place(name) == case(name).removesuffix(b'msgstr ""\n') + filled.encode()


@pytest.mark.parametrize(
    ("index", "reply", "fault"),
    [
        (0, "Am %(day)s an %(street)s geliefert", None),
        (0, "Geliefert an %(straße)s am %(day)s", "it lost %(street)s"),
        (1, "{driver} ist {distance:.1f} km entfernt", None),
        (1, "{driver} ist {distance} km entfernt", "it lost {distance:.1f}"),
        (2, "%2$d Kisten, 50%% davon, lud %1$s", None),
        (2, "%d Kisten, 50%% davon, lud %s", "it changed the order of %s, %d"),
        (2, "%s lud %d Kisten, 50 Prozent", "it lost %%"),
        (3, "Jetzt 20 % Rabatt", None),
    ],
)
def test_format_flags(index, reply, fault):
    unit = catalog("a.po", case("format-flags.po")).units[index]
    assert check_phrase(unit.phrases[0], reply) == fault


def test_format_flags_stay():
    flags = [entry.flags for entry in polib.pofile(in_place("format-flags.po").decode())]
    assert flags == [["python-format"], ["python-brace-format"], ["c-format"], ["no-c-format"]]


def test_fuzzy_previous_msgid():
    name = "fuzzy-previous-msgid.po"
    opened = catalog(name, case(name), case(name))
    assert opened.values == {"Snooze": "Schlummern"}
    assert opened.drafts == {"Disable alarm %s": "Alarm %s einschalten"}
    assert opened.write({}) == case(name)
    assert in_place(name) == changed(
        name,
        ('#, fuzzy, c-format\n#| msgid "Enable alarm %s"\n', "#, c-format\n"),
        ("Alarm %s einschalten", "«Disable alarm %s»"),
    )


def test_latin1_stays_while_it_can_hold_the_text():
    target = in_place("latin1-charset.po", "fr", model=lambda _: "Un euro la pièce")
    assert target == case("latin1-charset.po")[:-2] + 'Un euro la pièce"\n'.encode("latin-1")


def test_latin1_becomes_utf8_when_it_cannot():
    target = in_place("latin1-charset.po", "fr", model=lambda _: "Un œuf coûte 1 €")
    before = case("latin1-charset.po").decode("latin-1").replace("ISO-8859-1", "UTF-8")
    assert target.decode() == before[:-2] + 'Un œuf coûte 1 €"\n'


def test_mixed_line_endings():
    name = "mixed-line-endings.po"
    assert catalog(name, case(name), case(name)).values == {"North": "Norden", "South": "Süden"}
    assert in_place(name) == changed(name, ('"East"\r\nmsgstr ""', '"East"\r\nmsgstr "«East»"'))


def test_msgctxt_same_msgid():
    name = "msgctxt-same-msgid.po"
    opened = catalog(name, case(name), case(name))
    assert opened.values == {"Book": "Band", "Book_": "Heft"}
    verb, noun = opened.units[:2]
    assert "reserve a room" in verb.phrases[0].note
    assert "printed volume" in noun.phrases[0].note
    written = polib.pofile(opened.write({verb.key: "Buchen", noun.key: "Buch"}).decode())
    assert [entry.msgstr for entry in written] == ["Buchen", "Buch", "Band", "Heft"]


def test_obsolete_revived():
    source, old = case("obsolete-revived.pot"), case("obsolete-revived.po")
    assert catalog("a.pot", source, old).drafts["Overdue item_one"] == "Überfälliges Medium"
    target = fill("a.pot", source, old)
    assert_compiles(target)
    assert target.decode().endswith(
        'msgstr "Bibliothek"\n\nmsgid "Renew loan"\nmsgstr "Ausleihe verlängern"\n\n'
        'msgid "Overdue item"\nmsgid_plural "Overdue items"\n'
        'msgstr[0] "«Overdue item»"\nmsgstr[1] "«Overdue items»"\n'
    )


def test_plural_three_forms():
    name = "plural-three-forms.po"
    tickets, seats = polib.pofile(in_place(name, "ru").decode())
    assert list(tickets.msgstr_plural.values()) == ["«%d tickets sold»"] * 3
    assert list(seats.msgstr_plural.values()) == ["%d место", "«%d seats»", "«%d seats»"]
    notes = [unit.phrases[0].note for unit in catalog(name, case(name), locale="ru").units]
    assert "1, 21, 31" in notes[0]
    assert "2, 3, 4, 22" in notes[1]


@pytest.mark.parametrize(("locale", "forms"), [("pl", 3), ("ja", 1), ("ar", 6), ("pt-BR", 3)])
def test_template_placeholder_header(locale, forms):
    source = case("template-placeholder-header.pot")
    target = fill("app.pot", source, locale=locale)
    assert_compiles(target)
    written = polib.pofile(target.decode())
    assert written.metadata["Language"] == locale.replace("-", "_")
    assert written.metadata["Content-Type"] == "text/plain; charset=UTF-8"
    assert written.metadata["Plural-Forms"].startswith(f"nplurals={forms};")
    assert not any(word in target for word in (b"fuzzy", b"PACKAGE", b"YEAR", b"EMAIL", b"LL@"))
    assert [("%d" in form) for form in written[1].msgstr_plural.values()] == [True] * forms
    assert len(texts(catalog("app.pot", source, locale=locale))) == forms + 1


def test_wrapping_noise():
    name = "wrapping-noise.po"
    assert in_place(name) == changed(
        name, ('valve"\nmsgstr ""', 'valve"\nmsgstr "«Open the valve»"')
    )


def test_a_plural_shows_that_a_catalog_has_drupals_placeholders():
    source = b'msgid "1 ship"\nmsgid_plural "@count ships"\nmsgstr[0] ""\n\n'
    source += b'msgid "Sold %title to @user"\nmsgstr ""\n'
    unit = catalog("a.pot", source).units[-1]
    assert unit.phrases[0].placeholders == ("%title", "@user")
