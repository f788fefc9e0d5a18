"""`.strings` and `.stringsdict`. GNUstep's Foundation and Python's plistlib judge them."""

import plistlib
import subprocess
from codecs import BOM_UTF8

import pytest

from tests.support.catalogs import catalog, faults, fill, filled, refusal, texts
from tests.support.debian import debian_program
from tests.support.replies import accepted, awkward_replies

STRINGS, DICT = "en.lproj/A.strings", "en.lproj/A.stringsdict"
FORMAT = "NSStringLocalizedFormatKey"


def plural(**forms):
    rule = {"NSStringFormatSpecTypeKey": "NSStringPluralRuleType"}
    return {**rule, "NSStringFormatValueTypeKey": "d", **forms}


def plist(**messages):
    return plistlib.dumps(messages, sort_keys=False)


FILES = plist(files={FORMAT: "%#@n@", "n": plural(zero="None", one="%d file", other="%d files")})


def assert_parses(folder, data):
    """Without a byte order mark, plparse takes only ASCII."""
    (folder / "file").write_bytes(data)
    result = subprocess.run([debian_program("plparse"), folder / "file"], capture_output=True)
    assert result.returncode == 0
    assert b"a dictionary" in result.stdout + result.stderr


def test_every_spelling_of_an_entry_is_read():
    source = 'a = "One\\U2026"; "b" /* ; */ = "A \\"b\\"\\n";\n"Open";\n// Do not translate\nc = d;'
    assert texts(catalog(STRINGS, source)) == {"a": ["One…"], "b": ['A "b"\n'], "Open": ["Open"]}


def test_a_key_without_a_value_gets_one():
    assert filled(STRINGS, '"Open";\n') == '"Open" = "«Open»";\n'
    assert catalog(STRINGS, '"Open";', '"Open";').write({"Open": "Auf"}) == b'"Open" = "Auf";'


@pytest.mark.parametrize("charset", ["UTF-16LE", "UTF-16BE"])
def test_each_file_keeps_its_encoding(charset):
    source, held = '"a" = "Open";\n"b" = "Close";\n', '"a" = "Öffnen";\n'
    wide = f"\ufeff{held}".encode(charset)
    assert fill(STRINGS, source, wide) == wide + '"b" = "«Close»";\n'.encode(charset)
    assert filled(STRINGS, f"\ufeff{source}".encode(charset), held) == held + '"b" = "«Close»";\n'


def test_arguments_change_places_only_by_number():
    opened = catalog(STRINGS, '"a" = "%@ has %lld";\n"b" = "Save 20% today";')
    assert faults(opened, "a", "%2$lld hat %1$@") == faults(opened, "b", "Spare 20 %") == []
    assert faults(opened, "a", "%lld hat %@") == ["a: it changed the order of %@, %lld"]


@pytest.mark.parametrize("line", ['"b" = "A "b" c";', '"b" = "B"', "/* open", '"b" = "B;'])
def test_a_broken_entry_is_refused_with_its_line(line):
    assert refusal(STRINGS, f'"a" = "A";\n{line}\n').line == 2


def test_a_plural_gets_the_forms_of_its_language_and_the_sources_zero():
    made = plistlib.loads(fill(DICT, FILES, locale="pl"))
    many = dict.fromkeys(("few", "many", "other"), "«%d files»")
    assert made == {"files": {FORMAT: "%#@n@", "n": plural(zero="«None»", one="«%d file»", **many)}}


def test_a_translator_may_name_the_plural_and_put_words_around_it():
    def target(sentence, **forms):
        return plist(files={FORMAT: sentence, "x": plural(**forms, one="Eine", other="%d Stück")})

    opened = catalog(DICT, FILES, target("Hier: %#@x@"))
    assert faults(opened, "files", opened.values["files"]) == []
    written = opened.write({"files.n_zero": "Keine", "files": "Da: %#@n@"})
    assert written == target("Da: %#@x@", zero="Keine")


def test_the_source_stands_in_for_a_form_that_the_app_needs():
    target = catalog(DICT, FILES).write({"files.n_one": "Eine"})
    assert plistlib.loads(target)["files"]["n"] == plural(one="Eine", other="%d files")
    assert "files.n_other" not in catalog(DICT, FILES, target).values
    assert b"<!--" not in fill(DICT, FILES, target)


def test_variants_by_width_are_translated():
    def widths(short, long):
        return plist(hi={"NSStringVariableWidthRuleType": {"1": short, "20": long}})

    assert fill(DICT, widths("Hi", "Welcome")) == widths("«Hi»", "«Welcome»")


@pytest.mark.slow
@pytest.mark.parametrize("charset", ["UTF-8-sig", "UTF-16"])
def test_foundation_reads_each_reply_as_it_was_meant(tmp_path, charset):
    source = '"a" = "%@ has %lld";\n'.encode(charset)
    opened = catalog(STRINGS, source)
    pairs = accepted(opened, opened.units[0], awkward_replies(["%@", "%lld"], seed=2))
    # plget gives one value, so that holds them all.
    replies, values = (" ".join(column) for column in zip(*pairs, strict=True))
    target = opened.write({"a": values})
    assert_parses(tmp_path, target)
    command, text = [debian_program("plget"), "a"], target.decode(charset).encode()
    env = {"GNUSTEP_STRING_ENCODING": "NSUTF8StringEncoding", "HOME": tmp_path}
    assert subprocess.check_output(command, input=text, env=env).decode() == replies


@pytest.mark.slow
def test_a_property_list_holds_each_reply_as_it_was_meant(tmp_path):
    opened = catalog(DICT, FILES, locale="ja")
    pairs = accepted(opened, opened.units[-1], awkward_replies(["%d"], seed=3, count=50))
    message = plistlib.loads(FILES)["files"]
    source = plist(**{f"k{index}": message for index in range(len(pairs))})
    values = {f"k{index}.n_other": value for index, (_, value) in enumerate(pairs)}
    target = catalog(DICT, source, locale="ja").write(values)
    assert_parses(tmp_path, BOM_UTF8 + target)
    assert [each["n"]["other"] for each in plistlib.loads(target).values()] == [r for r, _ in pairs]
