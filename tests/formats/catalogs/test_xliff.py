"""XLIFF 1.2 and 2.0."""

import pytest

from dragoman.formats.checks import check_phrase
from tests.support.catalogs import catalog, faults, fill, filled, refusal, texts
from tests.support.loaders import load_angular

COUNT = '<x id="INTERPOLATION" equiv-text="{{ n }}"/>'


def one(*units, original="ng2.template"):
    body = "".join(f"{unit}\n" for unit in units)
    file = f'<file original="{original}"><body>\n{body}</body></file>'
    return f'<xliff version="1.2">\n{file}\n</xliff>\n'


def two(*units):
    return '<xliff version="2.0">\n<file id="f">\n{}\n</file>\n</xliff>\n'.format("\n".join(units))


def unit(key, source, rest="", attributes=""):
    return f'<trans-unit id="{key}"{attributes}><source>{source}</source>{rest}</trans-unit>'


def test_a_model_sees_short_tags_and_the_target_gets_the_source_s_elements():
    bold = '<g id="1" ctype="bold">new</g> <ph id="2">&lt;br&gt;</ph>'
    source = one(unit("a", f"{COUNT} {bold} &lt;b&gt;", "<note>In the inbox</note>"))
    (phrase,) = catalog("a.xlf", source).units[0].phrases
    assert phrase.text == '<x id="INTERPOLATION"/> <g id="1">new</g> <ph id="2"/> <b>'
    assert phrase.note.startswith('Key: a. In the inbox <x id="INTERPOLATION"/> is {{ n }}.')
    assert check_phrase(phrase, '<g id="1">neu</g> <ph id="2"/> <b>').startswith("it lost <x")
    assert f'<target state="translated">«{COUNT} {bold} &lt;b&gt;»</target>' in filled(
        "a.xlf", source
    )


def test_a_translator_s_spelling_of_an_element_and_segment_marks_do_not_matter():
    target = '<target><mrk mtype="seg" mid="1"><x id="INTERPOLATION"></x> neue</mrk></target>'
    opened = catalog("a.xlf", one(unit("a", f"{COUNT} new")), one(unit("a", "", target)))
    assert opened.values == {"a": '<x id="INTERPOLATION"/> neue'}
    assert faults(opened, "a", opened.values["a"]) == []


@pytest.mark.slow
def test_angular_reads_a_plural_with_the_forms_of_the_locale():
    source = one(unit("a", f"{{VAR_PLURAL, plural, one {{One file}} other {{{COUNT} files}}}}"))
    forms = " ".join(f"{c} {{«{{INTERPOLATION}} files»}}" for c in ("one", "few", "many", "other"))
    target = fill("a.xlf", source, locale="ru")
    assert load_angular(target) == [{"a": f"{{VAR_PLURAL, plural, {forms}}}"}]


@pytest.mark.parametrize(
    ("state", "text", "values", "drafts"),
    [
        ("new", "Open", {}, {}),
        ("new", "Auf", {"a": "Auf"}, {}),
        ("needs-translation", "Auf", {}, {"a": "Auf"}),
        ("needs-review-translation", "Auf", {"a": "Auf"}, {}),
        ("final", "Open", {"a": "Open"}, {}),
    ],
)
def test_states(state, text, values, drafts):
    target = one(unit("a", "Open", f'<target state="{state}">{text}</target>'))
    opened = catalog("a.xlf", one(unit("a", "Open")), target)
    assert (opened.values, opened.drafts) == (values, drafts)
    warnings = [finding.code for finding in opened.check(opened.units[0], "Auf")]
    assert warnings == ["unfinished"] * (state == "new" and text == "Auf")


def test_a_new_text_brings_the_current_source_and_loses_its_approval():
    old = unit(
        "a", "Open", '<target state="final">Auf</target><note>Mine</note>', ' approved="yes"'
    )
    written = catalog("a.xlf", one(unit("a", "Close")), one(old)).write({"a": "Zu"})
    new = unit("a", "Close", '<target state="translated">Zu</target><note>Mine</note>')
    assert written.decode() == one(new)


def test_marks_against_translation_are_inherited():
    group = unit("a", "Acme") + unit("b", "Open", attributes=' translate="yes"')
    noted = unit("c", "Acme", "<note>Do not translate</note>")
    source = one(f'<group translate="no">{group}</group>', noted)
    assert list(texts(catalog("a.xlf", source))) == ["b"]
    assert "Acme" not in filled("a.xlf", source)


def test_cdata_stays_cdata():
    source = one(unit("a", "<![CDATA[<b>Open</b>]]>"), original="app")
    assert "><![CDATA[«<b>Open</b>»]]></target>" in filled("a.xlf", source)


def test_a_width_in_characters_is_a_limit():
    source = one(unit("a", "Open", attributes=' maxwidth="6" size-unit="char"'))
    assert catalog("a.xlf", source).keys[0].max_length == 6


def test_symfony_s_keys_are_sources_and_its_ids_stay_unique():
    save, close = (f"<target>{text}</target>" for text in ("Save", "Close"))
    source = one(unit(1, "app.save", save), unit(2, "app.close", close), original="file.ext")
    target = one(unit(1, "app.close", "<target>Zu</target>"), original="file.ext")
    opened = catalog("a.xlf", source, target)
    assert (texts(opened), opened.values) == (
        {"app.save": ["Save"], "app.close": ["Close"]},
        {"app.close": "Zu"},
    )
    written = filled("a.xlf", source, target)
    assert written.count('id="1"') == 1
    assert "<source>app.save</source><target>«Save»</target>" in written


def test_each_file_of_an_export_has_its_own_ids():
    target = one(unit("a", "Open", "<target>Auf</target>"), original="Main")
    second = f'<file original="Info"><body>\n{unit("a", "Name")}\n</body></file>\n</xliff>'
    source = one(unit("a", "Open"), original="Main").replace("</xliff>", second)
    written = filled("a.xlf", source, target)
    assert catalog("a.xlf", source, written).values == {"a": "Auf", "Info/a": "«Name»"}
    assert '<file original="Info" target-language="de">' in written


def test_version_2_with_segments_and_data():
    data = '<originalData><data id="d">%s</data></originalData>'
    first, last = 'Hi <ph id="1" dataRef="d"/>.', "<segment><source>Bye.</source></segment>"
    source = two(f'<unit id="a">{data}<segment><source>{first}</source></segment>{last}</unit>')
    old = '<segment state="final"><source>Hi.</source><target>Hallo.</target></segment>'
    opened = catalog("a.xlf", source, two(f'<unit id="a">{old}{last}</unit>'))
    assert opened.values == {"a[0]": "Hallo."}
    written = opened.write({"a[0]": 'Hallo <ph id="1"/>.', "a[1]": "Tschüs."}).decode()
    assert written.count(data) == 1
    assert '<target>Hallo <ph id="1" dataRef="d"/>.</target>' in written
    assert '<segment state="translated">' in written
    assert 'trgLang="de"' in filled("a.xlf", source)


@pytest.mark.parametrize(
    ("source", "target", "cause"),
    [
        ("<html/>", None, "expected <xliff>, not <html>"),
        (one('<trans-unit id="a"/>'), None, "this <trans-unit> has no <source>"),
        (one(unit("a", "<b>Open</b>")), None, "<b> is no inline element of XLIFF"),
        (one(unit("a", "A"), unit("a", "B")), None, "a is already defined on line 3"),
        (one(unit("a", "Open")), two(), "it is in another version of XLIFF than its source"),
    ],
)
def test_refusals(source, target, cause):
    assert refusal("a.xlf", source, target).cause == cause


def test_no_text_that_passes_can_spoil_the_file():
    plural = '{n, plural, other {<g id="1">Files</g>}}'
    opened = catalog("a.xlf", one(unit("a", plural), unit("b", "Open")))
    assert faults(opened, "a", '{n, plural, other {</g>Dateien<g id="1">}}') == [
        "a: its tags are not properly nested"
    ]
    assert b"&lt;g&gt; auf" in opened.write({"b": "<g> auf"})


def test_angular_s_select_needs_no_branch_for_other_but_all_of_its_own():
    source = one(unit("a", "{VAR_SELECT, select, m {He} f {She}}"))
    assert "{VAR_SELECT, select, m {«He»} f {«She»}}" in filled("a.xlf", source)
    assert faults(catalog("a.xlf", source), "a", "{VAR_SELECT, select, m {Er}}") == [
        "a: VAR_SELECT has no branch for f"
    ]
