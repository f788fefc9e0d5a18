"""Keeps a YAML target's anchors where its source has them, so that aliases mean the same."""

from collections.abc import Iterator, Mapping, Set

from dragoman.formats.text import Edit
from dragoman.formats.trees.nodes import KeyPath, Node, TreeFile
from dragoman.formats.trees.outline import Outline


class YamlAnchors:
    def __init__(self, source: TreeFile, target: TreeFile, values: Mapping[KeyPath, str]) -> None:
        """An alias for which `values` has "" is about to be removed."""
        self._file = target
        self._in_use = {
            node.original.anchor
            for path, node in (target.root.leaves() if "*" in target.text else ())
            if node.original and values.get(path) != ""
        }
        in_source = (node.anchor for node in source.root.walk()) if self._in_use else ()
        self._only_here = self._in_use.difference(in_source)
        # The nodes that stay but have another anchor than the source's, and the source's.
        self._differing: dict[Node, str] = {}

    def holds_needed_anchor(self, node: Node, outline: Outline | None) -> bool:
        """Whether the node holds an anchor that belongs here, or that exists nowhere else."""
        if outline and outline.source.has_anchor():
            return node.has_anchor()
        return any(each.anchor in self._only_here for each in node.walk())

    def compare(self, node: Node, wanted: str) -> None:
        if node.anchor != wanted and not node.original:
            self._differing[node] = wanted

    def forget(self, node: Node) -> None:
        """For a node that is spelled anew, with its anchor."""
        self._differing.pop(node, None)

    def edits(self, defined: Set[str], needed: Set[str]) -> Iterator[Edit]:
        """Given the anchors that new text defines, and those that its aliases need."""
        added = ((self._in_use | needed) - defined) & set(self._differing.values())
        for node, wanted in self._differing.items():
            if wanted in added:
                yield self._respell(node, f"&{wanted}") if node.anchor else self._add(node, wanted)
            elif node.anchor and (node.anchor in added or node.anchor in defined):
                yield self._respell(node, "")

    def _respell(self, node: Node, anchor: str) -> Edit:
        text = self._file.text
        start = text.rindex(f"&{node.anchor}", 0, node.start)
        end = start + len(node.anchor) + 1
        return Edit(start - (not anchor and text[start - 1] == " "), end, anchor)

    def _add(self, node: Node, anchor: str) -> Edit:
        file = self._file
        offset = file.after_key(node)
        if offset == node.start and node.key_start == node.key_end:
            return Edit(offset, offset, f"&{anchor} ")
        if node.members and not node.style and file.line_at(offset) == file.line_at(node.start):
            # On the line of the dash, it would anchor the first member's key.
            column = " " * (offset - file.line_start(offset))
            return Edit(offset, offset, f" &{anchor}{file.newline}{column}")
        return Edit(offset, offset, f" &{anchor}")
