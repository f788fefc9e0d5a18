"""The checks of meaning on model-written examples. benchmarks/meaning measures them at scale."""

import subprocess
import sys

import pytest

from dragoman.formats.syntaxes.phrases import make_phrase
from dragoman.formats.syntaxes.registry import guess_syntax
from dragoman.model.items import Term
from dragoman.translation.meaning.checks import find_doubts

SENTENCE = "The file is too large, so it could not be saved to your account."
TRANSLATIONS = {
    "ar": "الملف كبير جدًا، لذلك تعذّر حفظه في حسابك.",
    "de": "Die Datei ist zu groß und konnte daher nicht in Ihrem Konto gespeichert werden.",
    "es": "El archivo es demasiado grande, así que no se pudo guardar en tu cuenta.",
    "fr": "Le fichier est trop volumineux et n’a pas pu être enregistré dans votre compte.",
    "hi": "फ़ाइल बहुत बड़ी है, इसलिए इसे आपके खाते में सहेजा नहीं जा सका।",
    "ja": "ファイルが大きすぎるため、アカウントに保存できませんでした。",
    "ko": "파일이 너무 커서 계정에 저장할 수 없습니다.",
    "pt-BR": "O arquivo é muito grande, por isso não foi possível salvá-lo na sua conta.",
    "ru": "Файл слишком большой, поэтому его не удалось сохранить в вашей учётной записи.",
    "th": "ไฟล์มีขนาดใหญ่เกินไป จึงไม่สามารถบันทึกลงในบัญชีของคุณได้",
    "uk": "Файл завеликий, тому його не вдалося зберегти у вашому обліковому записі.",
    "zh-CN": "文件过大，无法保存到您的账户。",
    "zh-TW": "檔案過大，無法儲存到您的帳戶。",
}
GERMAN = TRANSLATIONS["de"]


def doubts(pairs, locale, source_locale="en", terms=()):
    phrases = [(make_phrase(source, guess_syntax(source), ""), text) for source, text in pairs]
    return find_doubts(phrases, source_locale, locale, terms)


def doubt(source, translation, locale="de", **options):
    return doubts([(source, translation)], locale, **options)[0]


@pytest.mark.parametrize("locale", TRANSLATIONS)
def test_a_sentence_passes_in_its_own_language_and_in_no_other(locale):
    found = {other: doubt(SENTENCE, text, locale) for other, text in TRANSLATIONS.items()}
    assert found.pop(locale) is None
    assert {other: each and each.kind for other, each in found.items()} == dict.fromkeys(
        found, "language"
    )


@pytest.mark.parametrize("locale", TRANSLATIONS)
def test_a_sentence_left_as_it_was_is_certainly_wrong_in_either_direction(locale):
    forth = doubt(SENTENCE, SENTENCE, locale)
    assert (forth.kind, forth.is_certain) == ("untranslated", True)
    text = TRANSLATIONS[locale]
    assert doubt(text, text, "en", source_locale=locale).kind == "untranslated"
    assert doubt(text, SENTENCE, "en", source_locale=locale) is None


@pytest.mark.parametrize("locale", TRANSLATIONS)
def test_half_a_sentence_a_remark_and_a_loop_are_doubted(locale):
    text = TRANSLATIONS[locale]
    assert doubt(SENTENCE, text[: len(text) * 2 // 5], locale).kind == "omission"
    assert doubt(SENTENCE, f"Sure! Here is the translation: {text}", locale).kind == "addition"
    assert (
        doubt(SENTENCE, f"{text} (the wording depends on the context)", locale).kind == "addition"
    )
    looped = doubt(SENTENCE, text * 5, locale)
    assert (looped.kind, looped.is_certain) == ("repetition", True)


@pytest.mark.parametrize(
    ("locale", "source", "translation", "kind", "is_certain"),
    [
        ("de", "Cancel", "...", "omission", True),
        ("de", "None", "–", "omission", False),
        ("de", "Cancel", "Cancel", "untranslated", False),
        ("ja", "Save changes", "Save changes", "untranslated", False),
        ("uk", "Preferred Metadata Language", "Preferred Metadata Language", "untranslated", False),
        ("de", "Delete Account", "Delete Account", "untranslated", False),
        ("ru", "Font Size", "Font Size", "untranslated", False),
        ("ja", "Timestamp", "Timestamp", "untranslated", False),
        ("pl", "ERROR", "ERROR", "untranslated", False),
        ("ko", "Enable SponsorBlock", "Enable SponsorBlock", "untranslated", False),
        ("pl", "Channel Description", "Channel Description", "untranslated", False),
        ("ja", "Install", "安装", "language", False),
        ("ja", "Hide the channel", "隱藏頻道", "language", False),
        (
            "ja",
            "The codec of the subtitles is unknown",
            "この字幕のコーデックが",
            "omission",
            False,
        ),
        ("es", "Please enter a title and some text", "Por favor, introduc", "omission", False),
        ("zh-CN", "Over 100,000 recipes", "二十万多份食谱", "numbers", False),
        ("it", "Copy to clipboard as SVG", "Copia negli", "omission", False),
        ("pt-BR", "{0} folders", "{0} carpetas", "language", False),
        ("de", "Cancel", "Annuler", "language", False),
        ("de", "Bread", "面包", "language", False),
        ("es", "Settings", "Configurações", "language", False),
        ("ru", "Settings", "Налаштування", "language", False),
        ("uk", "Select", "Выбрать", "language", False),
        ("ru", "Save", "Speichern", "language", False),
        ("sr-Latn", "Save", "Сачувај", "language", False),
        ("en-GB", "Save your changes", "Änderungen speichern", "language", False),
        ("de", "Save", "Speichern Speichern Speichern Speichern", "repetition", False),
        (
            "de",
            "Save",
            "Speichern. Damit bleiben alle Ihre Änderungen erhalten.",
            "addition",
            False,
        ),
        ("de", "Up to 25 MB", "Bis zu 250 MB", "numbers", False),
        ("de", "Add 15 ml to 2.5 litres.", "15 ml in 25 Liter geben.", "numbers", False),
        ("de", "Links expire after 48 hours", "Links laufen nach Stunden ab", "numbers", False),
        ("ar", "Up to 25 files", "حتى ٣٥ ملفًا", "numbers", False),
        (
            "de",
            "Open the menu. Then choose the folder that you want to share with the team.",
            "Öffnen Sie das Menü. Then choose the folder that you want to share with the team.",
            "untranslated",
            False,
        ),
        (
            "de",
            "Open the menu. Then choose the folder that you want to share with the team.",
            "Öffnen Sie das Menü.",
            "omission",
            False,
        ),
    ],
)
def test_doubted(locale, source, translation, kind, is_certain):
    found = doubt(source, translation, locale)
    assert (found.kind, found.is_certain) == (kind, is_certain)


@pytest.mark.parametrize(
    ("locale", "source", "translation"),
    [
        *[
            (locale, name, name)
            for name in ("OK", "PDF", "GitHub", "Python", "Slack", "Ada Lovelace", "config.yaml")
            for locale in ("de", "ja", "ru", "th")
        ],
        ("de", "Google Drive", "Google Drive"),
        ("ja", "Visual Studio Code", "Visual Studio Code"),
        ("ru", "Shift+Enter", "Shift+Enter"),
        ("de", "GitHub Actions", "GitHub Actions"),
        ("ar", "Windows", "Windows"),
        ("de", "Push URL", "Push-URL"),
        ("nl", "Kafka Brokers", "Kafka brokers"),
        ("it", "Host", "Host"),
        ("ja", "Halo PSA", "HaloPSA"),
        ("ja", "Up Arrow", "↑"),
        ("ja", "Composer", "作曲者"),
        ("nl", "Total time", "Totale t\u0133d"),
        ("de", "Library matches", "Bibliothekstreffer"),
        ("fr", "Created on: {0}", "Créé le {0}"),
        ("ru", "Are you sure you want to delete this entry?", "Удалить эту запись?"),
        ("tr", "There are no more results for this search", "Bu arama için başka sonuç yok"),
        ("zh-CN", "Over 100,000 recipes", "十万多份食谱"),
        ("pt-BR", "Over 100,000 recipes", "Mais de 100 mil receitas"),
        ("ru", "FAQ", "FAQ (часто задаваемые вопросы)"),
        (
            "de",
            "Write a summary such as <g1>fix the parser when there are spaces in the name</g1>.",
            "Fassen Sie es so zusammen: <g1>fix the parser when there are spaces in the name</g1>.",
        ),
        ("es", "Parental control", "Control parental"),
        ("nl", "Backups", "Back-ups"),
        ("ru", "Enable tone mapping", "Включить отображение тонов (tone mapping)"),
        ("ko", "Internationalization", "국제화"),
        ("de", "Status", "Status"),
        ("fr", "Description", "Description"),
        ("en-GB", SENTENCE, SENTENCE),
        ("en-GB", "Pick a color.", "Pick a colour."),
        ("de", "Mon", "Mo"),
        ("ko", "Table of Contents", "목차"),
        ("ja", "Export as PDF", "PDFとしてエクスポート"),
        ("ja", "%s of %s", "%s / %s"),
        ("sr", "Save changes", "Sačuvaj izmene"),
        ("sr", "Save changes", "Сачувај измене"),
        ("hi-Latn", "Save your changes", "Apne badlav save karein"),
        ("tlh", "Save your changes", "choHmeylIj yIpol"),
        ("de-1996", "Save changes", "Änderungen speichern"),
        ("de", "It costs 1,234.50 euros", "Es kostet 1.234,50 Euro"),
        ("fr", "Up to 10,000 rows", "Jusqu’à 10\u202f000 lignes"),
        ("hi", "Up to 100,000 rows", "1,00,000 पंक्तियों तक"),
        ("ar", "Up to 25 files", "حتى ٢٥ ملفًا"),
        ("ja", "Over 50,000 users", "5万人以上のユーザー"),
        ("de", "Closes at 5 pm", "Schließt um 17:00 Uhr"),
        ("de", "Due on 3/14/2025", "Fällig am 14.03.2025"),
        ("de", "Pick 2 files", "Zwei Dateien wählen"),
        ("ja", "March 14, 2025", "2025年3月14日"),
        ("de", "%s deleted %d files", "%1$s hat %2$d Dateien gelöscht"),
        ("de", "No, no, no, no!", "Nein, nein, nein, nein!"),
        (
            "de",
            'If you see "the file is not in the list of known files", try again.',
            'Erscheint "the file is not in the list of known files", versuchen Sie es erneut.',
        ),
    ],
)
def test_not_doubted(locale, source, translation):
    assert doubt(source, translation, locale) is None


@pytest.mark.parametrize(
    ("source_locale", "locale", "label", "is_doubted"),
    [
        ("ru", "de", "Субтитры", True),
        ("ru", "uk", "Выбрать", True),
        ("ja", "zh-CN", "手描き風", True),
        ("ja", "nl", "幅", True),
        ("ja", "tr", "Radius シークレット", True),
        ("de", "it", "Kanalnummer", True),
        ("de", "en", "Abbrechen", True),
        ("ru", "uk", "Пароль", False),
        ("ja", "zh-CN", "内容", False),
        ("de", "en", "Status", False),
        ("de", "ja", "Google Drive", False),
        ("ru", "de", "Python", False),
    ],
)
def test_a_label_left_in_another_source_language(source_locale, locale, label, is_doubted):
    found = doubt(label, label, locale, source_locale=source_locale)
    assert (found and found.kind) == ("untranslated" if is_doubted else None)


def test_a_remark_is_doubted_in_a_translation_into_english():
    assert doubt(GERMAN, f"Translation: {SENTENCE}", "en", source_locale="de").kind == "addition"
    assert doubt("Übersetzung: fertig", "Translation: done", "en", source_locale="de") is None


def test_what_the_glossary_prescribes_is_not_doubted():
    assert doubt("Pull request", "Pull request", "ru").kind == "untranslated"
    assert doubt("Pull request", "Pull request", "ru", terms=[Term(*["pull request"] * 2)]) is None
    assert doubt("Board", "Kanban", "ru", terms=[Term("board", "Kanban")]) is None


MENU = [
    ("Open", "Öffnen"),
    ("Save as…", "Speichern unter…"),
    ("Print", "Drucken"),
    ("Document properties", "Dokumenteigenschaften"),
    ("Help", "Hilfe"),
    ("Really quit?", "Wirklich beenden?"),
    ("Yes", "Ja"),
    ("Keyboard shortcuts", "Tastenkürzel"),
]


def test_strings_that_slid_by_one_are_all_doubted():
    sources, texts = zip(*MENU, strict=True)
    assert doubts(MENU, "de") == [None] * len(MENU)
    skipped = [*texts[:2], *texts[3:], texts[-1]]
    doubled = [*texts[:2], *texts[1:-1]]
    for replies in (skipped, doubled):
        found = doubts(zip(sources, replies, strict=True), "de")
        assert all(found[2:7])
        assert found[0] is None
        assert not any(each.is_certain for each in found if each)


def test_long_and_odd_replies_are_judged():
    for text in ("a" * 200_000, "1," * 50_000, "(" * 50_000 + "x", '"x ' * 30_000, "字" * 50_000):
        assert doubt(SENTENCE, text) is not None


def test_nothing_is_loaded_before_a_translation_is_checked():
    code = (
        "import sys, dragoman.translation.meaning.checks;"
        "print([name for name in ('py3langid', 'wordfreq', 'numpy') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"
