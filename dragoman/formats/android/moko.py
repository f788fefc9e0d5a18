"""The resources of moko-resources, which look like Android's but have few of its escapes."""

import re

from dragoman.formats.android.catalog import AndroidCatalog
from dragoman.formats.xml_file import Element, XmlFile, escape_text

_SPACE = re.compile(r"[ \t\r\n]+")
_ESCAPE = re.compile(r"""\\([n'"?@])""")
_SPECIAL = re.compile(r"""[\n'"]|(?<=\\)[?@]""")


class MokoCatalog(AndroidCatalog):
    def read_text(self, file: XmlFile, element: Element) -> str:
        text = _SPACE.sub(lambda found: " " if "\n" in found[0] else found[0], element.text)
        return _ESCAPE.sub(lambda found: found[1].replace("n", "\n"), text)

    def spell_text(self, text: str, style: str) -> str:
        return escape_text(_SPECIAL.sub(lambda found: "\\" + found[0].replace("\n", "n"), text))
