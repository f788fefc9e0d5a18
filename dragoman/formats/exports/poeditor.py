"""POEditor's export: a list of terms, each with its `definition`."""

from collections.abc import Iterator, Mapping

from dragoman.formats.exports.layout import (
    Form,
    Layout,
    Message,
    if_words,
    in_context,
    notes_in,
    text_at,
)
from dragoman.formats.plurals import plural_forms
from dragoman.formats.trees.message_lists import key_members
from dragoman.formats.trees.nodes import Node, NodeKind, TreeFile

_TEXT = "definition"
_FIELDS = {"term", _TEXT, "context", "term_plural", "reference", "comment", "tags", "fuzzy"}


class PoEditor(Layout):
    @staticmethod
    def fits(root: Node) -> bool:
        """Not a glossary's terms, which readers see."""
        terms = root.members.values()
        return (
            root.kind is NodeKind.LIST
            and all({"term"} <= each.members.keys() <= _FIELDS for each in terms)
            and any(
                "term_plural" in each.members or {"context", "comment"} <= each.members.keys()
                for each in terms
            )
        )

    @classmethod
    def key_lists(cls, file: TreeFile) -> None:
        key_members(file, file.root, _id_of)

    def messages(self, file: TreeFile) -> Iterator[Message]:
        for key, node in file.root.members.items():
            term, plural = text_at(node, ("term",)), text_at(node, ("term_plural",))
            text = node.members.get(_TEXT)
            forms = map(str, text.members) if text else ()
            places = {form: (key, _TEXT, form) for form in forms}
            defaults = {"one": term, "other": plural} if plural else {"": term}
            yield Message(
                in_context(term, text_at(node, ("context",))),
                (key,),
                places or {"": (key, _TEXT)},
                defaults if if_words(term) else {},
                notes_in(node, "context", "comment"),
            )

    def forms(
        self, message: Message, texts: Mapping[str, str], held: Mapping[str, str]
    ) -> dict[str, Form]:
        place = (*message.path, _TEXT)
        if "" in texts and held.keys() <= {""}:
            return {"": Form(place)}
        needed = plural_forms(self.item.locale)
        return {form: Form((*place, form), numbers) for form, numbers in needed.items()}


def _id_of(node: Node) -> str:
    term, context = text_at(node, ("term",)), text_at(node, ("context",))
    return f"{term}\4{context}" if term and context else term
