"""The reader under every XML format."""

import pytest

from dragoman.formats.xml_file import Comment, Text, XmlFile, escape_attribute, escape_text
from dragoman.model.failures import FailureKind, FileError

SAMPLE = """\
<?xml version="1.0"?>
<!DOCTYPE r [<!ENTITY app "Тея"><!ENTITY full "&app; 2">]>
<r>
  <!-- Section -->

  <!-- Über 😀 -->
  <a x='1>' y="&app;">é &full;&#33;<![CDATA[<i>]]><b/><?pi ?>z</a> <!-- trails -->
  <c></c>
</r>
"""


def read(text, charset="utf-8"):
    return XmlFile(FailureKind.SOURCE_READ, "a.xml", text.encode(charset))


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("bom", "charset"), [("", "utf-8"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-be")]
)
def test_nodes_know_where_they_lie(newline, bom, charset):
    text = SAMPLE.replace("\n", newline)
    file = read(bom + text, charset)
    a, c = file.root.elements()
    assert [text[node.start : node.end] for node in a.children] == [
        "é &full;&#33;",
        "<![CDATA[<i>]]>",
        "<b/>",
        "z",
    ]
    assert (a.text, a.attributes) == ("é Тея 2!<i>z", {"x": "1>", "y": "Тея"})
    assert file.comments_of(a) == ["Über 😀", "trails"]
    assert file.span_of(a) == (text.index("Section -->") + 11 + len(newline), file.span_of(c)[0])
    assert text[slice(*file.attributes_of(a)["y"].value_span)] == "&app;"
    assert text[slice(*file.span_of(c))] == f"  <c></c>{newline}"
    assert (a.find("b").is_empty_tag, c.is_empty_tag, c.comments) == (True, False, ())
    assert {type(node) for node in file.root.children} >= {Text, Comment}
    assert file.encode(text) == (bom + text).encode(charset)


def test_a_declared_single_byte_encoding_is_kept():
    head = '<?xml version="1.0" encoding="ISO-8859-1"?>'
    file = read(f"{head}<a>é</a>", "latin-1")
    assert (file.root.text, file.encode("éж")) == ("é", b"\xe9&#1078;")


def test_escaped_text_reads_as_itself():
    text = "a & <b> ]]> \"'\r\n\t"
    root = read(f'<a x="{escape_attribute(text)}">{escape_text(text)}</a>').root
    assert root.text == root.attributes["x"] == text


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<a>\nR & D</a>", "not valid XML: not well-formed (invalid token) at column 4"),
        ("<a>\n<b></a>", "not valid XML: mismatched tag"),
        ("<a>\n<<<<<<< HEAD\n</a>", "merge conflict"),
        ("\n" + "<a>" * 51 + "</a>" * 51, "limit of 50 levels"),
        ('\n<!DOCTYPE a [<!ENTITY e SYSTEM "other.txt">]><a>&e;</a>', "text that is given here"),
        ('\n<!DOCTYPE a [<!ENTITY % e "x">]><a/>', "text that is given here"),
        ('<!DOCTYPE a SYSTEM "other.dtd">\n<a>&e;</a>', "&e; is not declared"),
        ('\n<!DOCTYPE a [<!ATTLIST a x CDATA "y">]><a/>', "may not declare attributes"),
        (f'\n<!DOCTYPE a [<!ENTITY e0 "ha">{LAUGHS}]><a>&e9;</a>', "10,000 characters"),
        ('\n<!DOCTYPE a [<!ENTITY e "&e;">]><a>&e;</a>', "not declared before it"),
        (f'\n<!DOCTYPE a [<!ENTITY e "{"x" * 9000}">]><a>{"&e;" * 3000}</a>', "limit of 20 MB"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_file_is_refused_with_its_line(text, cause):
    with pytest.raises(FileError) as caught:
        read(text)
    assert caught.value.line == 2
    assert cause in caught.value.cause
