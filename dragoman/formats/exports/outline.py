"""What a target should hold: the source's ids and notes, around the texts of the locale."""

from collections.abc import Iterable

from dragoman.formats.trees.nodes import KeyPath, Node, NodeKind, Segment
from dragoman.formats.trees.outline import Outline

_Places = dict[Segment, "_Places"]


def outline_of(
    source: Node, target: Node | None, places: Iterable[KeyPath], omitted: Iterable[KeyPath]
) -> Outline:
    """`places` take a value. Of `omitted`, neither they nor what holds them is copied."""
    tree: _Places = {}
    for place in places:
        branch = tree
        for step in place:
            branch = branch.setdefault(step, {})
    left_out = {path[:end] for path in omitted for end in range(1, len(path) + 1)}
    return _collection((), source, target, tree, left_out)


def _collection(
    path: KeyPath, source: Node, held: Node | None, places: _Places, left_out: set[KeyPath]
) -> Outline:
    held = held if held and held.kind is source.kind else None
    copied = {key for key in source.members if key not in places and (*path, key) not in left_out}
    members = {}
    # Plural forms have the locale's order, and the fields of a message the source's.
    has_new_forms = not copied and not places.keys() <= source.members.keys()
    for key in places if has_new_forms else {**source.members, **places}:
        node, theirs = source.members.get(key), held.members.get(key) if held else None
        if key in copied and node:
            is_missing = held is None or (theirs is None and isinstance(key, int))
            members[key] = _copy(node) if is_missing else Outline(node, is_optional=True)
        elif key in places:
            like = _shaped(node, source, places[key])
            members[key] = (
                _collection((*path, key), like, theirs, places[key], left_out)
                if places[key]
                else Outline(like, takes_value=True)
            )
            members[key].is_renamed = like is not node
    return Outline(source, members)


def _shaped(node: Node | None, parent: Node, places: _Places) -> Node:
    """The source's own if it can hold these. A new one takes as many lines as its parent."""
    if not places:
        kind, style = NodeKind.TEXT, '"'
    elif isinstance(next(iter(places)), int) or (node and node.kind is NodeKind.LIST):
        kind, style = NodeKind.LIST, "["
    else:
        kind, style = NodeKind.MAP, "{"
    return node if node and node.kind is kind else Node(kind, parent.start, parent.end, style=style)


def _copy(node: Node) -> Outline:
    return Outline(node, {key: _copy(member) for key, member in node.members.items()})
