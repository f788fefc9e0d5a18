"""Catalogs that are a list of messages with ids, as Hugo, go-i18n and FormatJS have them.

An app finds such a message by its id, so a translation may have them in any order, or lack some.
"""

from collections.abc import Callable

from dragoman.formats.plurals import CATEGORIES
from dragoman.formats.trees.nodes import Id, Node, NodeKind, TreeFile

# The field with a message's text or plural, in go-i18n's first format.
TRANSLATION = "translation"
TEXT_FIELDS = frozenset({TRANSLATION, *CATEGORIES})
# What go-i18n and Hugo allow beside the forms of a message.
GO_FIELDS = frozenset({"description", "hash", "id", "leftDelim", "rightDelim"})
FORMATJS_TEXT = "defaultMessage"


def is_message_list(root: Node) -> bool:
    """Not one of other records, such as products, whose order may matter."""
    messages = root.members.values()
    if root.kind is not NodeKind.LIST or not all(map(_id_of, messages)):
        return False
    fields = {field for message in messages for field in message.members} - GO_FIELDS
    is_formatjs = all(FORMATJS_TEXT in message.members for message in messages)
    return bool(fields) and (is_formatjs or fields <= TEXT_FIELDS)


def key_by_id(file: TreeFile) -> None:
    key_members(file, file.root, _id_of)


def key_members(file: TreeFile, node: Node, id_of: Callable[[Node], str]) -> None:
    """Afterwards the list's members have their ids for keys, in place of their positions."""
    if 0 not in node.members:
        return
    messages, node.members = node.members.values(), {}
    for message in messages:
        if not (name := id_of(message)):
            raise file.error(message.key_start, "expected a message with an id")
        file.add_member(node, Id(name), message)


def _id_of(message: Node) -> str:
    return message.members["id"].value if "id" in message.members else ""
