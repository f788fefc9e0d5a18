"""Adding and removing members of a collection in brackets that has comments between them."""

import re
from collections.abc import Iterator, Mapping, Set

from dragoman.formats.text import Edit
from dragoman.formats.trees.members import MemberEditor
from dragoman.formats.trees.nodes import Node, Segment

COMMENT = r"//[^\r\n]*+|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?"
_OR_PHP_COMMENT = rf"{COMMENT}|#[^\r\n]*+"
_COMMA = re.compile(rf"(?:\s++|{_OR_PHP_COMMENT})*+,")
_COMMENTS_TO_LINE_END = re.compile(rf"(?:[ \t]*+(?:{_OR_PHP_COMMENT}))*+(?=[ \t]*[\r\n])")


class CommentedMemberEditor(MemberEditor):
    """A comment at the end of a line stays with its member. Any other stays where it is."""

    def edits(
        self, removed: Set[Segment], added: Mapping[Segment | None, list[str]]
    ) -> Iterator[Edit]:
        if not removed and not added:
            return
        node, text = self._node, self._file.text
        space = self._formatter.comma(node)[1:]
        entries = node.entries()
        kept = [member for key, member in entries if key not in removed]
        last = kept[-1] if kept else None
        has_last_comma = _COMMA.match(text, entries[-1][1].end) is not None

        def insertion(at: int, members: list[str], is_last: bool) -> Edit:
            spelled = "".join(f"{space}{member}," for member in members)
            return Edit(at, at, spelled[:-1] if is_last and not has_last_comma else spelled)

        if None in added:
            yield insertion(self._after_comments(node.inner_start), added[None], last is None)
        for key, member in entries:
            comma = _COMMA.match(text, member.end)
            end = self._after_comments(comma.end() if comma else member.end)
            if key in removed:
                yield self._removal(member, end)
                continue
            following = added.get(key, []) if member is node.members[key] else []
            needs_comma = has_last_comma or member is not last or bool(following)
            if needs_comma and not comma:
                yield Edit(member.end, member.end, ",")
            elif comma and not needs_comma:
                yield Edit(comma.end() - 1, comma.end(), "")
            if following:
                yield insertion(end, following, member is last)

    def _after_comments(self, offset: int) -> int:
        comments = _COMMENTS_TO_LINE_END.match(self._file.text, offset)
        return comments.end() if comments else offset

    def _removal(self, member: Node, end: int) -> Edit:
        """With the line break before it, where it has its lines to itself."""
        file = self._file
        start = file.line_start(member.key_start)
        starts_line = start + len(file.indent_at(start)) == member.key_start
        if starts_line and not file.text[end : file.line_end(end)].strip():
            return Edit(start - 1 - (file.text[start - 2 : start] == "\r\n"), end, "")
        gap = 0 if starts_line else file.text[member.key_start - 1] == " "
        return Edit(member.key_start - gap, end, "")
