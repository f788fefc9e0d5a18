"""Qt Linguist's files."""

import pytest

from dragoman.formats.syntaxes.qt import named_forms
from tests.support.catalogs import catalog, faults, fill, filled, texts
from tests.support.folders import l10n
from tests.support.loaders import load_qt
from tests.support.trees import MemoryTree, translate_tree

UNFINISHED = '<translation type="unfinished"/>'


def ts(**contexts):
    parts = (
        f"<context>\n<name>{name}</name>\n{text}</context>\n" for name, text in contexts.items()
    )
    return f'<!DOCTYPE TS>\n<TS version="2.1">\n{"".join(parts)}</TS>\n'


def message(source, rest=UNFINISHED, attributes=""):
    return f"<message{attributes}><source>{source}</source>{rest}</message>\n"


def plural(*forms, kind=""):
    listed = "".join(f"<numerusform>{form}</numerusform>" for form in forms)
    return message("%n file(s)", f"<translation{kind}>{listed}</translation>", ' numerus="yes"')


@pytest.mark.slow
def test_lrelease_takes_the_forms_of_each_locale():
    counts = {"tr": 1, "hu": 1, "es": 2, "fr": 2, "pl": 3, "ga": 3, "sl": 4, "cy": 5, "ar": 6}
    for locale, count in counts.items():
        target = fill("a.ts", ts(Main=plural("", "")), locale=locale)
        assert load_qt(target) == {"%n file(s)": ["«%n file(s)»"] * count}


def test_forms_are_named_by_category_in_qt_s_order():
    assert list(named_forms("pl")) == ["one", "few", "many"]
    assert list(named_forms("lv")) == ["one", "other", "zero"]


def test_the_source_language_s_own_forms_are_translated():
    opened = catalog("a.ts", ts(Main=plural("One file", "%n files")))
    assert list(texts(opened).values()) == [["One file"], ["%n files"]]


def test_a_plural_stays_unfinished_until_it_has_every_form():
    source, name = ts(Main=plural("", "")), "Main.%n file(s)"
    half = catalog("a.ts", source, source).write({f"{name}_one": "%n Datei"})
    assert half.decode() == ts(Main=plural("%n Datei", "", kind=' type="unfinished"'))
    whole = catalog("a.ts", source, half).write({f"{name}_other": "%n Dateien"})
    assert whole.decode() == ts(Main=plural("%n Datei", "%n Dateien"))


def test_a_message_goes_into_its_own_context():
    source = ts(A=message("Open"), B=message("Open") + message("Quit"), C=message("Help"))
    done = {
        text: message(text, f"<translation>«{text}»</translation>")
        for text in ("Open", "Quit", "Help")
    }
    target = ts(A=done["Open"], B=done["Quit"])
    assert filled("a.ts", source, target) == ts(
        A=done["Open"], B=done["Open"] + done["Quit"], C=done["Help"]
    )


def test_a_person_s_unfinished_text_is_kept_but_not_a_guess_of_lupdate():
    text = '<translation type="unfinished">Auf</translation>'
    source = ts(A=message("Open") + message("Opened") + message("Reopen"))
    held = message("Open", text) + message("Opened", f"<oldsource>Open</oldsource>{text}")
    target = ts(A=held + message("Reopen", text.replace("unfinished", "vanished")))
    opened = catalog("a.ts", source, target)
    assert (opened.values, list(opened.drafts)) == ({"A.Open": "Auf"}, ["A.Opened", "A.Reopen"])
    assert [finding.code for finding in opened.check(opened.units[0], "Auf")] == ["unfinished"]
    assert filled("a.ts", source, target).count("type=") == 1


def test_what_left_the_code_is_not_translated():
    gone = '<translation type="vanished"/>'
    source = ts(A=message("Open", gone) + message("Open") + message("Old", gone))
    assert list(texts(catalog("a.ts", source))) == ["A.Open"]
    assert "vanished" not in filled("a.ts", source)


def test_comments_tell_messages_apart_and_reach_the_model():
    rest = "<comment>verb</comment><extracomment>On the toolbar</extracomment>"
    opened = catalog("a.ts", ts(A=message("Open") + message("Open", rest)))
    assert [(key.name, key.note) for key in opened.keys] == [
        ("A.Open", ""),
        ("A.Open_verb", "verb On the toolbar"),
    ]


def test_arguments_and_access_keys():
    opened = catalog("a.ts", ts(A=message("%1 of %2") + message("&amp;Open")), syntax="i18next")
    assert faults(opened, "A.%1 of %2", "%L2: %1") == []
    assert faults(opened, "A.%1 of %2", "1% von %2") == ["A.%1 of %2: it lost %1"]
    assert opened.compose(opened.units[1], ["Offen"]) == "&Offen"


@pytest.mark.parametrize(("locale", "direction"), [("de", "LTR"), ("he", "RTL")])
def test_the_direction_is_a_setting(locale, direction):
    target = catalog("a.ts", ts(A=message("QT_LAYOUT_DIRECTION")), locale=locale).write({})
    assert f"<translation>{direction}</translation>".encode() in target


def test_length_variants_stay_until_their_source_changes_and_are_quoted_then():
    variants = "<lengthvariant>Einstellungen</lengthvariant><lengthvariant>Einst.</lengthvariant>"
    held = f'<translation variants="yes">{variants}</translation>'
    files = {
        "L10N.md": l10n(sources={"en.ts": "{locale}.ts"}),
        "en.ts": ts(Main=message("Settings", attributes=' id="s"') + message("Open")),
        "de.ts": ts(Main=message("Settings", held, ' id="s"')),
    }
    tree = MemoryTree(files)
    assert translate_tree(tree).codes == []
    assert variants in tree["de.ts"]
    tree["en.ts"] = tree["en.ts"].replace("Settings", "All settings")
    (finding,) = translate_tree(tree).findings
    assert (finding.code, finding.message[-6:]) == ("human-text-removed", "Einst.")
