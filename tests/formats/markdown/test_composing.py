import pytest

from dragoman.model.failures import FailureKind, FileError
from tests.support.markdown import render, structure, to_chinese, translate


def reply(source, translation, path="page.md"):
    return translate(source, lambda _: translation, path)


@pytest.mark.parametrize(
    "prose",
    [
        "C'est l'été (enfin) : 3.5 % de « plus », n'est-ce pas ? Oui !",
        'snake_case, 5 * 3, a < b > c, R&D, C#, [sic], "so", ~5 km, 4 $ or 9 $, C:\\temp',
        "2024 was good - very good + more = fine.",
    ],
)
def test_ordinary_prose_stays_clean(prose):
    assert reply("Text", prose) == prose


@pytest.mark.parametrize(
    ("source", "translation", "expected"),
    [
        ("Text", "1. Mai", "1\\. Mai"),
        ("Text", "# eins", "\\# eins"),
        ("Issue #1", "#1 の問題", "\\#1 の問題"),
        ("#Text", "#eins", "#eins"),
        ("From $5 to $10", "$5から$10まで", "&#36;5から$10まで"),
        ("Text", "x^2とy^2", "x&#94;2とy^2"),
        ("The 2^nd^", "Der 2^te^", "Der 2^te^"),
        ("Text", "- eins", "\\- eins"),
        ("Text", "a *b* `c`", "a \\*b\\* \\`c\\`"),
        ("Text", "[a](b)", "\\[a](b)"),
        ("Text", "<script> &amp;", "&lt;script> &amp;amp;"),
        ("Text", "{{ secret }}", "&#123;&#123; secret }}"),
        ("Text", "$x$ :smile:", "&#36;x$ &#58;smile:"),
        ("Text", "1http://a.b www.c.d", "1http&#58;//a.b www\\.c.d"),
        ("Text", "::: tip", "&#58;:: tip"),
        ("Text", "eins\n\n# zwei", "eins # zwei"),
        ("Text", "a\x00b\ud800", "ab"),
        ("# Text", "Nummer #", "# Nummer \\#"),
        ("| Text |\n|-|", "a|b", "| a\\|b |\n|-|"),
        ("A  \nb", "a <g1/> 2. b", "a  \n2\\. b"),
        ("A [b](u)", "Los!<g1>a]</g1>", "Los\\![a&#93;](u)"),
        ("A [b] (c)\n[b]: /u", "<g1>字</g1>(字)", "[字][b]&#40;字)\n[b]: /u"),
        ("<p>Text</p>", "*a* <b>", "<p>&#42;a&#42; &lt;b></p>"),
        ('<img alt="Text">', 'ein "a" *b*', '<img alt="ein &quot;a&quot; *b*">'),
        ('!!! note "Text"', 'ein "a"', '!!! note "ein &quot;a&quot;"'),
        (":::note[Text]", "a]", ":::note[a&#93;]"),
        ('{{< a title="Text" >}}', 'ein "a"', '{{< a title="ein \\"a\\"" >}}'),
        ('<A title={"Text"} />', 'ein "a" \\', '<A title={"ein \\"a\\" \\\\"} />'),
        ("- [ ] A [b](u)", "a <g1>x</g1>", "- [ ] a [&#120;](u)"),
        ("Text\nhere.\nMore", "a.\n[b]: /c", "a. [b]: /c"),
        ("Q&amp;A \\$5", "F&A $5", "F&amp;A \\$5"),
    ],
)
def test_prose_that_would_be_syntax_is_escaped(source, translation, expected):
    assert reply(source, translation) == expected


@pytest.mark.parametrize(
    ("source", "translation", "expected"),
    [
        ("**Note:** this", "<g1>注意：</g1>これは", "**注意：** これは"),
        ("A **note** here", "これは<g1>注意</g1>です", "これは**注意**です"),
        ("A _note_ here", "これは<g1>注意</g1>です", "これは*注意*です"),
        ("A *note* here", "ein<g1> Hinweis </g1>hier", "ein *Hinweis* hier"),
        ("See https://e.org now", "<g1/>を参照", "https://e.org を参照"),
        ("See https://e.org", "请访问<g1/>", "请访问 https://e.org"),
        ('See "https://e.org"', 'Siehe "<g1/>"', 'Siehe "https://e.org"'),
        ("`a` and `b`", "<g2/><g1/> beide", "`b` `a` beide"),
        ("A <!-- b --> c", "<g1/> eins", "&#8203;<!-- b --> eins"),
    ],
)
def test_markup_still_works_beside_its_new_neighbours(source, translation, expected):
    assert reply(source, translation) == expected


def test_brackets_neither_tick_a_task_nor_hide_an_address():
    source = "- [ ] See https://e.org now"
    assert structure(reply(source, "[x](y) [ <g1/> z")) == structure(source)


def test_all_emphasis_renders_in_chinese():
    source = '**Mind:** it. Open **[it](u)** or **"Go"** or **`run`** as _you like_ now.'
    assert structure(translate(source, to_chinese)) == structure(source)


@pytest.mark.parametrize(
    ("translation", "expected"),
    [
        ("a b c d e f g h", "> - a b c\n>   d e f g h\n"),
        ("一二三四", "> - 一二三四\n"),
        ("a\nb\nc\nd", "> - a\n>   b\n>   c\n>   d\n"),
        ("a b - c", "> - a b - c\n"),
        ("a - b c", "> - a -\n>   b c\n"),
    ],
)
def test_a_paragraph_may_get_any_number_of_lines(translation, expected):
    assert reply("> - one two\n>   three four\n", translation) == expected


def test_a_lazy_line_keeps_its_indentation_when_lines_before_it_go():
    source = "  1. one two\n  three four\n    * five six\n      seven eight\n"
    assert translate(source, to_chinese) == "  1. 字\n    * 字\n"


def test_mixed_line_ends_stay_where_they_are():
    assert translate("a\r\nb\nc\r\n\nd\re", str.upper) == "A\r\nB\nC\r\n\nD\rE"


def test_a_reference_gets_its_label_only_when_its_text_is_translated():
    source = "See [guide], [list][] and [`run`].\n\n[guide]: /g\n[list]: /l\n[`run`]: /r\n"
    target = reply(source, "<g1>Anleitung</g1>, <g2>Liste</g2>, <g3/>")
    assert target.startswith("[Anleitung][guide], [Liste][list], [`run`]\n")
    assert render(target).count("<a href") == 3


@pytest.mark.parametrize(
    ("source", "translation", "kind"),
    [
        ("A `b`", "eins", FailureKind.MARKDOWN_UNIT),
        ("A", " ", FailureKind.MARKDOWN_UNIT),
        ("[A](a) [b](b)", "<g1>a <g2>b</g2></g1>", FailureKind.PROTECTED_CONTENT),
        ("A  \nb", "eins<g1/>", FailureKind.MARKDOWN_STRUCTURE),
    ],
)
def test_what_cannot_be_kept_is_refused_with_its_line(source, translation, kind):
    with pytest.raises(FileError) as refusal:
        reply(f"`first`\n\n{source}\n", translation)
    assert (refusal.value.kind, refusal.value.line) == (kind, 3)
