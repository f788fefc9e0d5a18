""".NET's `.resx` and `.resw` files."""

import re
from collections.abc import Iterator, Mapping

from dragoman.formats.entries import FlatEntry, FlatValue, forbids_translation
from dragoman.formats.flat import FlatCatalog
from dragoman.formats.syntaxes.composite import dotnet_syntax
from dragoman.formats.text import Edit
from dragoman.formats.xml_file import Element, XmlFile, escape_text

# Strings that a form's designer keeps for itself.
_DESIGNER_NAME = re.compile(r">>.*|.*\.(?:ImageKey|Mask|FieldName)")
# The second is ResXManager's mark.
_LOCKED = re.compile(r"(?i)\{Locked\}|@Invariant\b")
_LOCKED_PARTS = re.compile(r"(?i)\{Locked=((?:\s*+\"[^\"]*+\"\s*+,?)++)\}")
_MAX_LENGTH = re.compile(r"(?i)\{MaxLength=(\d{1,6})\}")


class ResxCatalog(FlatCatalog[XmlFile]):
    file_type = XmlFile

    def parse(self, file: XmlFile, *, is_source: bool) -> Iterator[FlatEntry]:
        if file.root.name != "root":
            raise file.error(file.root.start, f"expected <root>, not <{file.root.name}>")
        for data in file.root.elements("data"):
            if "name" not in data.attributes:
                raise file.error(data.start, "this <data> has no name")
            yield _entry(file, data, self.item.locale, is_source)

    def spell_value(self, text: str, source: FlatEntry) -> str:
        return escape_text(text).replace(">", "&gt;").replace("\n", self._target.newline)

    def spell_body(self, forms: Mapping[str, str], source: FlatEntry) -> str:
        return f"<value>{forms['']}</value>"

    def add_first_entries(self, file: XmlFile, entries: str) -> Edit:
        return file.append(file.root, entries)

    def retarget(self, source: XmlFile) -> Iterator[Edit]:
        return (Edit(*source.span_of(each), "") for each in source.root.elements("metadata"))


def _entry(file: XmlFile, data: Element, locale: str, is_source: bool) -> FlatEntry:
    name, value, comment = data.attributes["name"], data.find("value"), data.find("comment")
    is_string = (
        data.attributes.get("type", "System.String").partition(",")[0] == "System.String"
        and "mimetype" not in data.attributes
        and not _DESIGNER_NAME.fullmatch(name)
    )
    if value is None and is_string and ((data.text.strip() and not comment) or data.is_empty_tag):
        raise file.error(data.start, f"{name} needs a <value>")
    notes = [*file.comments_of(data), *([" ".join(comment.text.split())] if comment else [])]
    note = " ".join(notes) if is_source else ""
    text = value.text if value and is_string else ""
    limit = _MAX_LENGTH.search(note)
    return FlatEntry(
        name,
        file.span_of(data),
        (value.start, value.end) if value else (data.inner_start, data.inner_start),
        {"": FlatValue(text, value.inner_start, value.inner_end)} if value and text else {},
        note=note,
        syntax=dotnet_syntax(text, locale),
        is_translatable=not (_LOCKED.search(note) or any(map(forbids_translation, notes))),
        verbatim=tuple(re.findall('"([^"]+)"', "".join(_LOCKED_PARTS.findall(note)))),
        max_length=int(limit[1]) if limit else None,
    )
