"""Lingui's JSON in its default style, where each message is an object under its id."""

from collections.abc import Iterator, Mapping

from dragoman.formats.exports.layout import Form, Layout, Message, if_words, notes_in
from dragoman.formats.trees.nodes import KeyPath, Node, NodeKind, TreeFile

_TEXT = "translation"
_NOTES = ("context", "description", "comment", "comments", "extractedComments")
_TELLING = {"message", "defaults", "origin", "comments", "extractedComments"}
_FIELDS = {_TEXT, *_NOTES, *_TELLING, "placeholders", "obsolete", "flags", "extra"}


class Lingui(Layout):
    library = "formatjs"

    @staticmethod
    def fits(root: Node) -> bool:
        """A template has no `translation`."""
        messages = root.members.values()
        return (
            root.kind is NodeKind.MAP
            and all(map(_is_message, messages))
            and any(each.members.keys() & _TELLING for each in messages)
        )

    def messages(self, file: TreeFile) -> Iterator[Message]:
        for key, node in file.root.members.items():
            default = notes_in(node, "message") or notes_in(node, "defaults") or if_words(str(key))
            obsolete = node.members.get("obsolete")
            yield Message(
                str(key),
                (key,),
                {"": (key, _TEXT)},
                {"": default},
                notes_in(node, *_NOTES),
                is_obsolete=obsolete is not None and obsolete.value == "true",
            )

    def forms(
        self, message: Message, texts: Mapping[str, str], held: Mapping[str, str]
    ) -> dict[str, Form]:
        return {"": Form(message.places[""])}

    def beside(self, message: Message) -> Mapping[KeyPath, str]:
        return {(*message.path, "obsolete"): "", **self._copied((*message.path, "message"))}


def _is_message(node: Node) -> bool:
    fields = node.members
    has_origin = "origin" in fields and fields["origin"].kind is NodeKind.LIST
    has_text = _TEXT in fields and not fields[_TEXT].is_collection
    return (has_text or has_origin) and fields.keys() <= _FIELDS
