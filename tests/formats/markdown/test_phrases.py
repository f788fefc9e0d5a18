import pytest

from dragoman.formats.tags import tag_fault
from dragoman.model.failures import FileError
from tests.support.markdown import phrases, shout, translate


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("Read *the* [guide](a.md) or `run`.", ["Read <g1>the</g1> <g2>guide</g2> or <g3/>."]),
        ("> One line\n> and more.\n> Next one.", ["One line and more.\nNext one."]),
        ("First  \nsecond", ["First<g1/>second"]),
        ("Open **[the form](a)**{.big} now", ["Open <g1>the form</g1> now"]),
        ("See [`run`](a)[^1] here", ["See <g1/> here"]),
        ("## **All of it** {#id}", ["All of it"]),
        ("Q&amp;A on snake\\_case isn&rsquo;t hard", ["Q&A on snake_case isn’t hard"]),
        ("Set <your-name> here", ["Set <g1/> here"]),
        ('An ![owl](a "At night") flies', ["An <g1>owl</g1> flies", "At night"]),
        ("<ul><li>One</li><li>Two <b>more</b></li></ul>", ["One", "Two <g1>more</g1>"]),
        ('<p>\n  <img src="a">\n  Our motto\n</p>', ["Our motto"]),
        ("Each\n{{< term pod >}}\nruns\n{{< figure a >}}", ["Each <g1/> runs"]),
        ("On {% if a %}Linux{% else %}macOS{% endif %}", ["On <g1>Linux<g2/>macOS</g1>"]),
        ("{% if a %}Hello{% else %}Bye{% endif %}", ["Hello", "Bye"]),
        ("See [AUTOTITLE](/a) ==now==", ["See <g1/> <g2>now</g2>"]),
        ("<Tab>One</Tab>\n<Tab>Two</Tab>", ["One", "Two"]),
        ("`code`\n\n1.5 – 2\n\n| 1 | `a` |\n|-|-|\n\n![](a.png)", []),
    ],
)
def test_what_a_model_sees(source, expected):
    assert phrases(source) == expected


def test_a_label_is_written_out_only_where_the_text_changes():
    labels = "\n\n[npm]: /a\n[guide]: /b"
    target = translate(
        f"See [npm][] or [guide]{labels}", lambda text: text.replace("guide", "Hilfe")
    )
    assert target == f"See [npm][] or [Hilfe][guide]{labels}"
    assert (
        translate(f"See [npm]{labels}", lambda _: "<g1>npm</g1>: da") == f"[npm][npm]: da{labels}"
    )


def test_a_branch_cannot_leave_its_condition():
    source = "On {% if a %}Linux{% else %}macOS{% endif %}"
    moved = translate(source, lambda _: "<g1>Linux<g2/>macOS</g1> de")
    assert moved == "{% if a %}Linux{% else %}macOS{% endif %} de"
    with pytest.raises(FileError, match="moves a branch"):
        translate(source, lambda _: "<g1>Linux</g1><g2/>macOS")


@pytest.mark.parametrize("literal", ["<g1/>", "<g7>", "\\<g1>", "&lt;g1/>", "<g1\\>", "`</g1>`"])
def test_text_that_looks_like_a_numbered_tag_is_safe(literal):
    source = f"a *b* {literal} c"
    [phrase] = phrases(source)
    assert tag_fault(phrase, phrase) is None
    assert translate(source, shout).lower() == source


@pytest.mark.parametrize(
    ("translation", "fault"),
    [
        ("<g2 /> und <g1>b</g1>", None),
        ("<g1>b</g1>", "it lost <g2/>"),
        ("<g1>b</g1><g2/><g2/>", "it invented or repeated <g2/>"),
        ("</g1>b<g1><g2/>", "</g1> is not properly nested"),
        ("<g1> </g1>b<g2/>", "it left nothing inside <g1>"),
    ],
)
def test_tags_come_back_once_nested_and_filled(translation, fault):
    assert tag_fault("<g1>a</g1> and <g2/>", translation) == fault
