import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dragoman.config.glossary.csv import SIZE_LIMIT, read_glossary, read_sheet, write_glossary
from dragoman.config.glossary.headings import locale_named
from dragoman.config.glossary.terms import terms_for
from dragoman.model.failures import ConfigError
from dragoman.model.items import Term

CLEAN = 'en,de,pt-BR\nDragoman,Dragoman,\n"save, then quit",schließen,sair\n'


def read(text):
    return read_glossary("terms.csv", text if isinstance(text, bytes) else text.encode(), "en")


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r").rstrip(),
        "en;de;pt-BR\nDragoman;Dragoman;\nsave, then quit;schließen;sair\n",
        "en\tde\tpt-BR\nDragoman\tDragoman\nsave, then quit\tschließen\tsair\n",
        "sep=;\r\nen;de;pt-BR\r\nDragoman;Dragoman;\r\nsave, then quit;schließen;sair\r\n",
        "Our terms; English, mostly,,\n,,\n\n" + CLEAN + ",,\n\n",
        ' EN , De , PT_br ,\n Dragoman\u00a0, Dragoman ,,\n "save,  then quit" , schließen , sair,',
        'Note,pt-BR,en,de\n"A name,\nours",,Dragoman,Dragoman\n,sair,"save, then quit",schließen',
        CLEAN.replace("en,de,pt-BR", "English,German (de),Portuguese (Brazil)"),
        CLEAN.replace("en,", "en-US,", 1) + "Dragoman,Dragoman\n,only a target\n",
    ],
)
def test_reads_the_same_however_it_was_saved(text):
    glossary = read(text)

    assert len(glossary) == 2
    assert terms_for(glossary, "de") == (
        Term("Dragoman", "Dragoman"),
        Term("save, then quit", "schließen"),
    )
    assert terms_for(glossary, "pt_BR") == (Term("save, then quit", "sair"),)


@pytest.mark.parametrize(
    ("heading", "locale"),
    [
        ("French (CA)", "fr-CA"),
        ("Chinese (Simplified)", "zh-Hans"),
        ("de (German)", "de"),
        ("no", "no"),
        ("Deutsch", "de"),
        ("Français (French)", "fr"),
        ("Português (Brasil)", "pt-BR"),
        ("日本語", "ja"),
        ("Pt Br", "Pt-Br"),
        ("de notes", None),
        ("de (notes)", None),
        ("German (notes)", None),
        ("de_notes", None),
        ("POS", None),
    ],
)
def test_a_heading_names_a_locale_or_a_note(heading, locale):
    assert locale_named(heading) == locale


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.encode("cp1252"), "terms.csv:3: the encoding is not UTF-8"),
        (CLEAN.encode("utf-16"), "terms.csv:1: the encoding is not UTF-8"),
        ("", "no header row"),
        ("fr,de\nfichier,Datei\n", "no header row"),
        ("en,de,DE\n", "terms.csv:1: two columns are for de"),
        ("sep=,\nen,de\nfile,Datei\n\nfile,Akte\n", "terms.csv:5: .*'Akte'.*'Datei' on line 3"),
        ("en,de\nyes, please,ja\n", "terms.csv:2: this row has more cells"),
        ('en,de\nfile,"Datei\ntab,Reiter\n', "terms.csv:2: a quotation mark is never closed"),
        ('en,de\nfile,"Datei\ntab,"Reiter"\n', "terms.csv:2: a term runs over several rows"),
        ("en,de\nfile,Da\x00tei\n", "terms.csv:2: a term holds a control character"),
        pytest.param("en,de\nfile," + "x" * 251, "terms.csv:2: .* at most 250", id="long term"),
        pytest.param(b" " * (SIZE_LIMIT + 1), "at most 10 MiB", id="large file"),
    ],
)
def test_what_cannot_be_understood_is_refused_with_its_cause(text, message):
    with pytest.raises(ConfigError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("text", "locales", "ignored"),
    [
        ("English,Deutsch,French\nfile,Datei,fichier", ["de", "fr"], []),
        ("ID,English,German\nfile,file,Datei", ["de"], ["ID"]),
        ("No,en,de,Notes\nfirst,file,Datei,", ["de"], ["No", "Notes"]),
        ("en,de,id\nfile,Datei,17", ["de"], ["id"]),
        ("id,en,de\nfile,file,Datei", ["de"], ["id"]),
        ("ID,English,Indonesian\n1,file,berkas", ["id"], ["ID"]),
        ("en,id,no\nfile,berkas,fil", ["id", "no"], []),
        ("EN,ID,NO\nfile,berkas,fil", ["ID", "NO"], []),
    ],
)
def test_a_column_of_ids_is_no_language(text, locales, ignored):
    sheet = read_sheet("terms.csv", text.encode(), "en")
    assert (list(sheet.glossary), sheet.ignored_columns) == (locales, ignored)


def test_a_language_serves_its_regions_unless_they_differ():
    glossary = read("en,de,de-CH\nstreet,Straße,Strasse\nfile,Datei,\n")

    assert terms_for(glossary, "de_CH") == (Term("file", "Datei"), Term("street", "Strasse"))
    assert terms_for(glossary, "de-AT") == terms_for(glossary, "de")
    assert terms_for(glossary, "fr") == ()


def test_chinese_in_one_script_does_not_serve_the_other():
    glossary = read("en,zh,zh-Hant\nfile,文件,檔案\nsave,保存,\n")

    assert terms_for(glossary, "zh-TW") == (Term("file", "檔案"),)
    assert terms_for(glossary, "zh_CN") == terms_for(glossary, "zh")


TERMS = st.text("=+-@'\",; aü語", min_size=1).map(lambda t: " ".join(t.split())).filter(bool)


@given(st.dictionaries(TERMS, TERMS), st.dictionaries(TERMS, TERMS))
def test_an_export_holds_no_formula_and_reads_back_the_same(german, japanese):
    glossary = {
        locale: tuple(Term(*pair) for pair in sorted(terms.items()))
        for locale, terms in {"de": german, "ja": japanese}.items()
    }

    data = write_glossary(glossary, "en")

    assert read(data) == glossary
    cells = [cell for row in csv.reader(io.StringIO(data.decode("utf-8-sig"))) for cell in row]
    assert not any(cell.startswith(tuple("=+-@")) for cell in cells)
