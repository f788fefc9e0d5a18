"""Bringing a file in line with an outline, by the fewest edits to its text."""

from collections.abc import Mapping, Set
from dataclasses import replace
from itertools import takewhile

from dragoman.formats.text import Edit, splice
from dragoman.formats.trees.anchors import YamlAnchors
from dragoman.formats.trees.commented import CommentedMemberEditor
from dragoman.formats.trees.formatter import Formatter
from dragoman.formats.trees.members import MemberEditor
from dragoman.formats.trees.nodes import BLOCK_STYLES, KeyPath, Node, NodeKind, Segment, TreeFile
from dragoman.formats.trees.outline import Outline


class TreeEditor:
    def __init__(self, source: TreeFile, target: TreeFile, values: Mapping[KeyPath, str]) -> None:
        """A value of "" removes what is at its path."""
        self._file = target
        self._values = values
        self._formatter = Formatter(source, target, values)
        self._edits: list[Edit] = []
        self._anchors = YamlAnchors(source, target, values)

    def write(self, outline: Outline) -> bytes:
        self._edit_members((), outline, self._file.root)
        formatter = self._formatter
        edits = [
            *self._anchors.edits(formatter.defined_anchors, formatter.needed_anchors),
            *self._edits,
        ]
        return (self._file.bom + splice(self._file.text, edits)).encode()

    def _edit(self, path: KeyPath, outline: Outline | None, node: Node, parent: Node) -> None:
        """Edits a node that stays. Without an outline, it is one that the source lacks."""
        value = self._values.get(path)
        self._anchors.compare(node, outline.source.anchor if outline else "")
        if node.is_collection and (outline is None or outline.source.kind is node.kind):
            self._edit_members(path, outline or Outline(node), node)
        elif outline and outline.is_copy:
            if self._is_dropped(path, node):
                self._reshape(path, outline, node, parent)
        elif outline and (node.is_collection or outline.members):
            if self._formatter.has_values(path, outline):
                self._reshape(path, outline, node, parent)
        elif value is not None and (value or node.is_text):
            # A template takes the source's parameters along with its substitutions.
            is_template = outline and (outline.source.substitutions or outline.source.head)
            has_style = node.kind is NodeKind.TEXT and node.value and not is_template
            self._set_text(
                node, value, node if has_style or not outline else outline.source, parent
            )

    def _edit_members(self, path: KeyPath, outline: Outline, node: Node) -> None:
        touched = self._touched_members(path, outline, node)
        gone = self._removed_members(path, outline, node, touched)
        for key, member in node.entries():
            if key in touched and key not in gone:
                self._edit((*path, key), outline.members.get(key), member, node)
        editor = CommentedMemberEditor if self._file.has_comments else MemberEditor
        members = editor(self._file, node, self._formatter)
        added: dict[Segment | None, list[str]] = {}
        before = _last_leading_spread(node)
        for key, wanted in outline.members.items():
            if key in node.members:
                before = before if key in gone else key
            elif self._formatter.is_to_write((*path, key), wanted):
                text = self._formatter.member(
                    (*path, key), wanted, members.indent, bool(node.style)
                )
                added.setdefault(before, []).append(text)
        if node.members:
            self._edits += members.edits(gone, added)
        elif added:
            self._fill(path, outline, node)

    def _touched_members(self, path: KeyPath, outline: Outline, node: Node) -> Set[Segment]:
        """All but the texts that stay as they are, which in a large file are nearly all."""
        if node.repeats:
            return node.members.keys()
        return {
            key
            for key, member in node.members.items()
            if not ((wanted := outline.members.get(key)) and wanted.takes_value and member.is_text)
            or member.anchor != wanted.source.anchor
            or (*path, key) in self._values
        }

    def _removed_members(
        self, path: KeyPath, outline: Outline, node: Node, touched: Set[Segment]
    ) -> Set[Segment]:
        """Of members with indexes, only the last go, so that the rest keep theirs."""
        gone = {
            key
            for key in touched
            if self._is_removed((*path, key), outline.members.get(key), node.members[key])
        }
        if all(isinstance(key, str) for key in node.members):
            return gone
        length = len(node.members)
        while length > len(outline.members) and length - 1 in gone:
            length -= 1
        return set(range(length, len(node.members)))

    def _is_removed(self, path: KeyPath, outline: Outline | None, node: Node) -> bool:
        """Whether a node is removed, or holds nothing but what is. Aliases may need an anchor."""
        if outline and self._formatter.has_values(path, outline):
            return False
        if outline and outline.is_copy and not outline.is_optional:
            return False
        if self._values.get(path) == "":
            return not self._anchors.holds_needed_anchor(node, outline)
        is_root_key = outline is not None and outline.is_renamed
        if (
            not node.members
            or is_root_key
            or (node.anchor and self._anchors.holds_needed_anchor(node, outline))
        ):
            return False
        if outline is None or node.kind is NodeKind.LIST:
            return self._is_dropped(path, node) and not self._anchors.holds_needed_anchor(
                node, outline
            )
        return all(
            self._is_removed((*path, key), outline.members.get(key), member)
            for key, member in node.members.items()
        )

    def _is_dropped(self, path: KeyPath, node: Node) -> bool:
        """Whether all its texts are to be removed or, if it has none, all its other leaves."""
        leaves = node.texts(path) if any(node.texts()) else node.leaves(path)
        return all(self._values.get(each) == "" for each, _ in leaves)

    def _set_text(self, node: Node, value: str, like: Node, parent: Node) -> None:
        # A new target starts as the source, where a blank value may stand for its key.
        if node.kind is NodeKind.TEXT and node.value == value and node.end - node.start > len('""'):
            return
        text = self._file.spell_text(value, like, bool(parent.style))
        if node.style in BLOCK_STYLES:
            text = self._respell_block(node, value, text)
        is_tight = node.start == node.end and self._file.text[node.start - 1] != " "
        self._edits.append(Edit(node.start, node.end, f" {text}" if is_tight else text))

    def _respell_block(self, node: Node, value: str, on_one_line: str) -> str:
        """A block scalar's replacement, with its indentation and the comment on its header."""
        file = self._file
        header_end = file.line_end(node.start)
        _, mark, comment = file.text[node.start : header_end].partition(" #")
        body = file.text[header_end : node.end]
        indent = file.indent_at(node.end - len(body.lstrip()))
        # At the very end of a file, a block cannot end in a line break.
        is_cut = node.end == len(file.text) and value.endswith("\n")
        block = file.spell_block(value, node, indent) if body.strip() and not is_cut else None
        header, *lines = block or [on_one_line]
        return file.newline.join([header + mark + comment, *lines])

    def _reshape(self, path: KeyPath, outline: Outline, node: Node, parent: Node) -> None:
        """Replaces a value of another shape, but refuses where that would lose text."""
        is_held = node.original or node.kind is NodeKind.CODE or any(node.texts())
        if is_held and not self._is_dropped(path, node):
            wanted = "a group of values" if outline.members else "one string"
            cause = f"the source has {wanted} at {path[-1]}; make this match, or remove it"
            raise self._file.error(node.key_start, cause)
        self._anchors.forget(node)
        indent = MemberEditor(self._file, parent, self._formatter).indent
        text = self._formatter.value(path, outline, indent, bool(parent.style))
        if parent.style:
            self._edits.append(Edit(node.start, node.end, text.lstrip(" ")))
        else:
            self._edits.append(Edit(self._file.after_key(node), node.end, text))

    def _fill(self, path: KeyPath, outline: Outline, node: Node) -> None:
        """Gives an empty collection its first members."""
        file = self._file
        parent = file.root.find(path[:-1]) if path else None
        in_brackets = bool(outline.source.style or (parent and parent.style))
        if not path and not in_brackets:
            lines = file.newline.join(self._formatter.members(path, outline, "", in_brackets))
            above = file.newline if node.start > file.line_start(node.start) else ""
            below = file.newline if node.end == len(file.text) else ""
            self._edits.append(Edit(node.start, node.end, above + lines + below))
            return
        bare = replace(outline, source=replace(outline.source, anchor="", tag=""))
        column = " " * (node.key_start - file.line_start(node.key_start))
        if not in_brackets and isinstance(path[-1], int):
            # The first member shares the line of this dash, and the others align with it.
            anchored = replace(bare, source=replace(bare.source, anchor=node.anchor))
            text = self._formatter.value(path, anchored, column, in_brackets)
            self._edits.append(Edit(node.key_end, node.end, text))
            return
        indent = file.indent_at(node.key_start) if in_brackets else column
        text = self._formatter.value(path, bare, indent, in_brackets)
        if file.has_comments and (inside := file.text[node.inner_start : node.end - 1]).strip():
            # The comments within the brackets stay, above the members.
            members = text.lstrip(" ")[1:-1] + file.text[node.end - 1]
            gap = "" if members.startswith(file.newline) else file.newline
            self._edits.append(
                Edit(node.inner_start + len(inside.rstrip()), node.end, gap + members)
            )
            return
        has_idle_space = text[0] != " " and file.text[node.start - 1] == " "
        self._edits.append(Edit(node.start - has_idle_space, node.end, text.lstrip(" ")))


def _last_leading_spread(node: Node) -> Segment | None:
    """New members go after `...english`, which would otherwise override them."""
    spreads = takewhile(lambda key: node.members[key].value.startswith("..."), node.members)
    keys = [key for key in spreads if node.members[key].kind is NodeKind.CODE]
    return keys[-1] if keys else None
