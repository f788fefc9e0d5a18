from xml.etree import ElementTree

import pytest

from dragoman.formats.tmx import read_tmx, write_tmx
from dragoman.model.memory import MemoryPair
from tests.support.folders import l10n

FOREIGN = """<?xml version="1.0" encoding="%s"?>
<!DOCTYPE tmx SYSTEM "tmx14.dtd">
<tmx version="1.4"><header srclang="EN-US"/><body>
<tu>
  <tuv xml:lang="EN-US"><seg>Press <bpt i="7" x="1"/>Save<ept i="7"/> <ph>%%s</ph></seg></tuv>
  <tuv xml:lang="de-DE"><seg><ph>%%s</ph> <bpt i="1" x="1"/>Sichern<ept i="1"/> drücken</seg></tuv>
  <tuv xml:lang="pt-PT"><seg>Guardar</seg></tuv>
  <tuv xml:lang="zh-TW"><seg>儲存</seg></tuv>
</tu>
<tu creationid="MT!"><tuv lang="en"><seg>Open</seg></tuv><tuv lang="de"><seg>Auf</seg></tuv></tu>
<tu><tuv xml:lang="en"><seg>Close</seg></tuv><tuv xml:lang="de"><seg/></tuv></tu>
</body></tmx>
"""


@pytest.mark.parametrize("charset", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_files_of_other_tools_are_read(charset):
    text = (FOREIGN % charset.removesuffix("-sig")).replace("\n", "\r\n")

    file = read_tmx("old.tmx", text.encode(charset))

    assert [pair[:3] for pair in file.pairs("en", "de")] == [
        ("Press <g1>Save</g1> %s", "%s <g1>Sichern</g1> drücken", True),
        ("Open", "Auf", False),
    ]
    locales = ["pt-BR", "pt-PT", "zh", "zh-Hant", "de-CH"]
    assert [code for code in locales if file.pairs("en", code)] == ["pt-PT", "zh-Hant"]


def test_every_wording_of_a_unit_is_kept():
    wordings = [("en", "Open"), ("de", "Offen"), ("de", "Öffnen"), ("en", "Opened")]
    unit = "".join(f'<tuv xml:lang="{code}"><seg>{text}</seg></tuv>' for code, text in wordings)

    file = read_tmx("a.tmx", f"<tmx><body><tu>{unit}</tu></body></tmx>".encode())

    found = [pair[:2] for pair in file.pairs("en", "de")]
    assert found == [("Open", "Offen"), ("Open", "Öffnen"), ("Opened", "Offen")]


def test_what_is_written_reads_back():
    pairs = [
        MemoryPair("A <b> & <g1>c</g1><g2/>", "Ä\r\n]]> <g2/><g1>ç</g1>", True, "m.tmx", "abc"),
        MemoryPair("Open", "Auf", False, "m.tmx", is_exact=False),
    ]

    data = write_tmx("en", {"pt_br": pairs})

    assert read_tmx("m.tmx", data).pairs("en", "pt-BR") == pairs
    assert len(ElementTree.fromstring(data).findall("body/tu/tuv/seg/bpt")) == 2


def test_an_imported_file_joins_the_export(folder, dragoman, tmp_path):
    folder.write({"L10N.md": l10n(), "docs/a.md": "Good morning.\n", "de/a.md": "Guten Morgen.\n"})
    (tmp_path / "old.tmx").write_text(FOREIGN % "utf-8")

    imported = dragoman("memory", "import", tmp_path / "old.tmx", folder.root)
    exported = dragoman("memory", "export", folder.root)

    assert "2 pairs for de into .dragoman/memory/old.tmx" in imported.stderr
    pairs = read_tmx("out.tmx", exported.stdout.encode()).pairs("en", "de")
    assert [pair.source for pair in pairs] == ["Good morning.", "Press <g1>Save</g1> %s", "Open"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("<tmx>\n<body></tmx>", "old.tmx:2: not valid XML"),
        ("<xliff/>", "old.tmx:1: not a TMX file"),
        ("<tmx><body>\n<tu><tuv/></tu></body></tmx>", "old.tmx:2: a <tuv> needs xml:lang"),
        (FOREIGN % "utf-8", "nothing from en into fr; its languages are de, de-DE, en, en-US"),
    ],
    ids=["broken", "another format", "no language", "other languages"],
)
def test_a_file_of_no_use_is_refused(folder, dragoman, tmp_path, content, message):
    before = folder.write({"L10N.md": l10n(targets="[fr]"), "docs/a.md": "Hi.\n"}).files()
    (tmp_path / "old.tmx").write_text(content)

    result = dragoman("memory", "import", tmp_path / "old.tmx", folder.root)

    assert (result.code, folder.files()) == (2, before)
    assert message in result.stderr
