"""The files of Go's `gotext`. A text is a string, or an object with `msg`, `select` and `var`."""

import re
from collections.abc import Iterator, Mapping

from dragoman.formats.exports.layout import Form, Layout, Message, notes_in, text_at
from dragoman.formats.plurals import SAMPLE_NUMBERS, Numbers, plural_forms
from dragoman.formats.trees.message_lists import key_members
from dragoman.formats.trees.nodes import KeyPath, Node, NodeKind, TreeFile
from dragoman.model.locales import hyphenated, language_of

_TEXT = "translation"
_COMPARISON = re.compile(r"([=<])([0-9]{1,5})")
# Go has CLDR 32, and does not compile a plural with a form that came later.
_LATER_FORMS = {
    "zero": "blo cv kw",
    "one": "an bal bho blo ceb csw cv doi ia ie kok lij lld pcm sat sc scn sgs tg vec vi",
    "two": "mt sat sgs",
    "few": "kw sgs",
    "many": "ca es fr gl it kw lld pt scn sgs vec",
}


class Gotext(Layout):
    @staticmethod
    def fits(root: Node) -> bool:
        messages = root.members.get("messages")
        return (
            messages is not None
            and "language" in root.members
            and messages.kind is NodeKind.LIST
            and bool(messages.members)
            and all(_is_message(each) for each in messages.members.values())
        )

    @classmethod
    def key_lists(cls, file: TreeFile) -> None:
        """An id may recur, once for each place that uses it. Go takes the last translation."""
        if not (messages := file.root.members.get("messages")):
            return
        ranked = sorted(messages.members.values(), key=lambda each: bool(notes_in(each, _TEXT)))
        chosen = {_id_of(each): each for each in ranked}

        def key_of(node: Node) -> str:
            name = _id_of(node)
            return name if not name or chosen[name] is node else f"{name} ({node.start})"

        key_members(file, messages, key_of)

    def messages(self, file: TreeFile) -> Iterator[Message]:
        messages = file.root.members.get("messages")
        for key, node in messages.members.items() if messages else ():
            path = ("messages", key)
            note = notes_in(node, "meaning", "comment")
            default = notes_in(node, "message")
            for part, places in _parts(file, (*path, _TEXT), ()):
                name = ".".join([str(key), *map(str, part)])
                defaults = {} if part else {"": default}
                yield Message(name, path, places, defaults, note, part, key != _id_of(node))

    def forms(
        self, message: Message, texts: Mapping[str, str], held: Mapping[str, str]
    ) -> dict[str, Form]:
        place = (*message.path, _TEXT, *message.part)
        if "" in texts and held.keys() <= {""}:
            return {"": Form(message.places.get("", place))}
        language = language_of(self.item.locale)
        categories = plural_forms(self.item.locale)
        # Comparisons come first, and may leave a category no number.
        forms = {case: found for case in {**texts, **held} if (found := _compared(case))}
        taken = {number for numbers in forms.values() for number in numbers}
        for category, numbers in categories.items():
            left = tuple(number for number in numbers if number not in taken)
            is_known = language not in _LATER_FORMS.get(category, "").split()
            # Where the source has no plural, the translator has chosen the forms.
            is_needed = "" not in texts and is_known and (left or category == "other")
            if is_needed or category in held:
                forms[category] = left
        cases = (*place, "select", "cases")
        return {case: Form((*cases, case, "msg"), numbers) for case, numbers in forms.items()}

    def header(self) -> Mapping[KeyPath, str]:
        path = ("language",)
        return {path: hyphenated(self.item.locale)} if self._is_unset(path) else {}

    def beside(self, message: Message) -> Mapping[KeyPath, str]:
        return self._copied((*message.path, "message"))

    def source_only(self, message: Message) -> list[KeyPath]:
        """`gotext` marks the source language's texts as "Copied from source."."""
        return [(*message.path, field) for field in ("translatorComment", "fuzzy")]


def _is_message(node: Node) -> bool:
    return "id" in node.members and {"message", _TEXT} <= node.members.keys()


def _id_of(node: Node) -> str:
    """Of several, the first counts."""
    return text_at(node, ("id",)) or text_at(node, ("id", 0))


def _compared(case: str) -> Numbers:
    if not (found := _COMPARISON.fullmatch(case)):
        return ()
    limit = int(found[2])
    return (limit,) if found[1] == "=" else tuple(n for n in SAMPLE_NUMBERS if n < limit)


def _parts(
    file: TreeFile, text: KeyPath, part: KeyPath
) -> Iterator[tuple[KeyPath, dict[str, KeyPath]]]:
    """The text at this part, and those of its variables, each with the places of its forms."""
    path = (*text, *part)
    node = file.root.find(path)
    cases = node.find(("select", "cases")) if node else None
    if node is None or not node.is_collection:
        yield part, {"": path}
        return
    if cases is None:
        yield part, {"": (*path, "msg")}
    else:
        places = {}
        for case, form in cases.members.items():
            if form.members.keys() & {"select", "var"}:
                raise file.error(form.key_start, "a case must be one text; move this into a `var`")
            places[str(case)] = (*path, "select", "cases", case, *["msg"][: form.is_collection])
        yield part, places
        if "msg" in node.members:
            yield (*part, "msg"), {"": (*path, "msg")}
    variables = node.members.get("var")
    for name in variables.members if variables else ():
        yield from _parts(file, text, (*part, "var", name))
