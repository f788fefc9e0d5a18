"""A format that only the registry knows of reaches every part of the product."""

from dataclasses import replace

import pytest

from dragoman.config.loading import load_config
from dragoman.formats.checks import check_phrase
from dragoman.formats.registry import find_format
from dragoman.service.types.refusals import InvalidError
from tests.support.catalogs import catalog, filled, refusal, texts
from tests.support.checkouts import BRANCH
from tests.support.folders import l10n, unchecked
from tests.support.toy_format import TOY, registered
from tests.support.trees import MemoryTree, translate_tree

SOURCE = """\
# On the toolbar
save = "Save"
!brand = "Acme"
hello = "Hello #1#"
files = one "#1# file" other "#1# files"
"""
FILES = {"app/texts/main.toy": SOURCE, "app/texts-pt-rBR/main.toy": 'save = "Salvar"\n'}
TARGET = "app/texts-pt-rBR/main.toy"


@pytest.fixture(autouse=True)
def _toy():
    with registered():
        yield


def test_init_translate_and_check(folder, model, dragoman, translate):
    folder.write(FILES)
    assert dragoman("init", folder.root).code == 0
    assert "targets: [pt-BR]" in folder.read("L10N.md")
    assert '"app/texts-{locale}/main.toy"' in folder.read("L10N.md")
    assert dragoman("check", folder.root).code == 1

    folder.write({"L10N.md": unchecked(folder.read("L10N.md"))})
    assert translate().statuses == {TARGET: "translated"}
    assert folder.read(TARGET) == (
        'save = "Salvar"\nhello = "Хелло #1#"\nfiles = one "#1# филе" other "#1# филес"\n'
    )
    assert sorted(len(request.strings) for request in model.requests) == [1, 2]
    assert dragoman("check", folder.root).code == 0

    folder.write({TARGET: folder.read(TARGET).replace("#1#", "#2#")})
    checked = dragoman("check", folder.root)
    assert checked.code == 1
    assert "hello: it lost #1#" in checked.stdout


async def test_the_editor_sync_and_the_cdn(catalog_project):
    config = l10n(targets=["pt-BR"], sources={"app/texts/*.toy": "app/texts-{locale}/*.toy"})
    app = await catalog_project({**FILES, "L10N.md": config})
    assert await app.values("pt-BR") == {
        "save": ("Salvar", "approved"),
        "hello": (None, "untranslated"),
        "files": (None, "untranslated"),
    }
    with pytest.raises(InvalidError, match="it lost #1#"):
        await app.edit("hello", "Olá", locale="pt-BR")
    await app.edit("files", {"one": "#1# arquivo", "other": "#1# arquivos"}, locale="pt-BR")
    await app.publish("pt-BR")
    await app.deliver("CDN_UPLOAD")

    assert app.checkout.read(TARGET, BRANCH) == (
        'save = "Salvar"\nfiles = one "#1# arquivo" other "#1# arquivos"\n'
    )
    assert await app.cdn("pt-BR/translations.json") == {
        "save": "Salvar",
        "files_one": "#1# arquivo",
        "files_other": "#1# arquivos",
    }


def test_init_finds_files_with_a_locale_in_their_path_by_default(folder, dragoman):
    folder.write({"locales/en.toy": SOURCE, "locales/fr.toy": 'save = "Enregistrer"\n'})
    assert dragoman("init", folder.root).code == 0
    assert 'locales/en.toy: "locales/{locale}.toy"' in folder.read("L10N.md")


def test_the_syntax_finds_placeholders_names_the_plural_forms_and_escapes():
    opened = catalog("a.toy", SOURCE, locale="pl")
    assert list(texts(opened)) == ["save", "hello", "files_one", "files_other"]
    save, hello, *_ = opened.units
    assert save.phrases[0].note == "Key: save. On the toolbar"
    assert check_phrase(hello.phrases[0], "Cześć #2#") == "it lost #1#"
    assert opened.compose(save, ["Zapisz ^S"]) == "Zapisz ^^S"


def test_an_unfinished_translation_is_no_value_until_it_is_written():
    source, target = 'save = "Save"\n', '?save = "Sichern"\n'
    opened = catalog("a.toy", source, target)
    assert (opened.values, opened.drafts) == ({}, {"save": "Sichern"})
    assert opened.write({"save": "Sichern"}) == b'save = "Sichern"\n'


def test_writing_a_plural_form_keeps_the_others():
    source = 'files = one "A file" other "#1# files"\n'
    target = 'files = few "Ein paar" other "#1# \\u0044ateien"\n'
    opened = catalog("a.toy", source, target)
    assert opened.write({"files_other": "#1# Dateien"}) == target.encode()
    assert opened.write({"files_one": "Eine"}) == (
        b'files = few "Ein paar" other "#1# Dateien" one "Eine"\n'
    )


def test_a_value_without_words_is_copied_after_a_last_line_without_an_end():
    source = 'save = "Save"\nratio = "#1#/#2#"\n'
    assert filled("a.toy", source, 'save = "Sichern"') == 'save = "Sichern"\nratio = "#1#/#2#"\n'


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ('a = "One"\na = "Two"\n', "a is already defined on line 1"),
        ('a = "One"\nb = one "Two"\n', "b: the plural has no form for other"),
    ],
)
def test_a_faulty_entry_is_refused_with_its_line(source, cause):
    error = refusal("a.toy", source)
    assert (error.line, error.cause) == (2, cause)


def test_formats_may_share_an_extension():
    by_path = replace(TOY, path_pattern=r"(^|/)values/")
    by_content = replace(TOY, signature=rb"\A# Version 2")
    with registered(by_path, by_content):
        assert find_format("res/values/a.toy") is by_path
        assert find_format("a.toy", b"# Version 2\n") is by_content
        assert find_format("a.toy", b"# Version 1\n") is not by_content


def test_one_file_may_hold_every_locale():
    reader = "tests.support.toy_format:AllLocales"
    config = l10n(targets=["de", "fr"], sources={"a.all": "a.all"})
    tree = MemoryTree({"L10N.md": config, "a.all": 'save = "Save"\nfr/save = "Enregistrer"\n'})
    with registered(replace(TOY, extensions=(".all",), reader=reader, holds_every_locale=True)):
        assert load_config(tree).lockfiles == {".dragoman/a.all.de.lock", ".dragoman/a.all.fr.lock"}
        assert translate_tree(tree).sent == ["Save"]
        assert tree["a.all"] == 'save = "Save"\nfr/save = "Enregistrer"\nde/save = "Саве"\n'
        assert translate_tree(tree).sent == []
        tree["L10N.md"] = l10n(targets=["fr"], sources={"a.all": "a.all"})
        translate_tree(tree)
        assert 'save = "Save"\nfr/save = "Enregistrer"\n' in tree["a.all"]
