"""Sources whose keys are the texts, and whose values are left blank, as i18next-parser does."""

import re

from dragoman.formats.plurals import CATEGORIES
from dragoman.formats.trees.nodes import Node, NodeKind

_FORM = re.compile(rf"_(?:ordinal_)?(?:plural|{'|'.join(CATEGORIES)})\Z")


def fill_from_keys(root: Node) -> None:
    """The app shows the key where a value is blank, so that is the text to translate."""
    blank = {
        str(key): node
        for key, node in root.members.items()
        if node.kind is NodeKind.TEXT and not node.value
    }
    has_sentences = 4 * sum(" " in key for key in blank) > len(blank)
    if root.kind is NodeKind.MAP and has_sentences:
        for key, node in blank.items():
            node.value = _FORM.sub("", key)
