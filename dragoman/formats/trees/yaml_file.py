"""YAML files, read by libyaml as Rails reads them, so `no` and `on` are booleans."""

import json
import re
from collections.abc import Iterator

import yaml

from dragoman.formats.trees.catalog import TreeCatalog
from dragoman.formats.trees.nodes import BLOCK_STYLES, KeyPath, Node, NodeKind, TreeFile
from dragoman.formats.trees.shapes import locale_root
from dragoman.model.failures import Finding
from dragoman.model.units import Unit

_PROPERTIES = re.compile(r"(?:(?:&\S++|(?P<tag>!\S*+))\s*+(?:#.*+\s*+)*+)++")
_DASH = re.compile(r"(?:\s++|#.*+)*+(-)")
_SWITCHES = ("yes", "no", "on", "off")
_TEXT_TAGS = ("!", "tag:yaml.org,2002:str")
# Unquoted, these are nothing, a boolean, one of Ruby's symbols, a number, a date or a time.
_LITERAL = re.compile(
    r"|~|null|yes|no|on|off|true|false|:\S+|[-+]?\.(?:inf|nan)|0[xo][0-9a-f_]+|0b[01_]+"
    r"|[-+]?\.?\d[\d_.:]*+(?:e[-+]?\d+)?|\d{4}-\d\d?-\d\d?(?:[t ][-+\d:. z]+)?",
    re.IGNORECASE,
)
_UNPRINTABLE = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


class YamlFile(TreeFile):
    def spell_text(self, value: str, like: Node, in_brackets: bool) -> str:
        if "\n" not in value and not _UNPRINTABLE.search(value):
            if like.style == "'":
                return "'" + value.replace("'", "''") + "'"
            if not like.style and _can_be_plain(value, in_brackets):
                return value
        quoted = json.dumps(value, ensure_ascii=False)
        return _UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", quoted)

    def spell_key(self, key: str, like: str) -> str:
        style = like[0] if like[:1] in ("'", '"') else ""
        if like == key and re.fullmatch(r"[\w<-]+", key):
            return key
        return self.spell_text(key, Node(NodeKind.TEXT, 0, 0, style=style), in_brackets=True)

    def spell_block(self, value: str, like: Node, indent: str) -> list[str] | None:
        lines = value.removesuffix("\n").split("\n")
        edged = any(line != line.strip() for line in (lines if like.style == ">" else lines[:1]))
        is_blank_at_edge = not lines[0] or not lines[-1].strip()
        if (
            like.style not in BLOCK_STYLES
            or edged
            or is_blank_at_edge
            or _UNPRINTABLE.search(value)
        ):
            return None
        if like.style == ">":
            # Folding takes away one line break wherever there are any.
            lines = re.sub(r"\n+", r"\g<0>\n", "\n".join(lines)).split("\n")
        header = like.style if value.endswith("\n") else f"{like.style}-"
        return [header, *(indent + line if line else "" for line in lines)]

    def note_for(self, node: Node) -> str:
        start = self.line_start(node.key_start)
        if node.key_start - start > 200 or self.text[start : node.key_start].strip():
            return ""
        lines = [self.text[node.end : self.line_end(node.end)].strip()]
        if start:
            lines.insert(0, self.text[self.line_start(start - 1) : start].strip())
        return " ".join(line.lstrip("# ") for line in lines if line.startswith("#"))

    def _parse(self) -> Node:
        self._anchors: dict[str, Node] = {}
        try:
            return self._document(yaml.parse(self.text, Loader=yaml.CSafeLoader))
        except yaml.MarkedYAMLError as error:
            offset = error.problem_mark.index if error.problem_mark else 0
            is_tab = self.text.startswith("\t", offset)
            cause = "indent with spaces, not with tabs" if is_tab else error.problem
            raise self.error(offset, f"not valid YAML: {cause}") from error
        except yaml.reader.ReaderError as error:
            offset = len(self.text.encode()[: error.position].decode(errors="ignore"))
            raise self.error(offset, f"not valid YAML: {error.reason}") from error

    def _document(self, events: Iterator[yaml.Event]) -> Node:
        root = None
        for event in events:
            if isinstance(event, yaml.NodeEvent):
                if root:
                    raise self.error(_span(event)[0], "a catalog must be a single YAML document")
                root = self._node(event, events, depth=1)
        if root and root.kind is not NodeKind.NULL:
            return root
        # Only comments so far: keys go below them.
        return Node(
            NodeKind.MAP,
            root.start if root else len(self.text),
            root.end if root else len(self.text),
        )

    def _node(self, event: yaml.NodeEvent, events: Iterator[yaml.Event], depth: int) -> Node:
        start, end = _span(event)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise self.error(start, f"the alias *{event.anchor} has no anchor before it")
            return Node(NodeKind.ALIAS, start, end, original=self._anchors[event.anchor])
        properties = _PROPERTIES.match(self.text, start, end)
        start = properties.end() if properties else start
        if isinstance(event, yaml.ScalarEvent):
            node = self._scalar(event, start, end)
        else:
            self._check_depth(depth, start)
            node = self._collection(event, events, start, depth)
        node.tag = (properties and properties["tag"]) or ""
        if event.anchor:
            node.anchor = event.anchor
            self._anchors[event.anchor] = node
        return node

    def _scalar(self, event: yaml.ScalarEvent, start: int, end: int) -> Node:
        style = event.style or ""
        if style in BLOCK_STYLES:
            raw = self.text[start:end]
            # Blank lines after a block belong to the file, unless `+` makes them part of its value.
            is_kept = "+" in raw[:3] and raw.endswith("\n")
            end = self.line_end(
                end - 1 - raw.endswith("\r\n") if is_kept else start + len(raw.rstrip())
            )
        if event.tag:
            kind = NodeKind.TEXT if event.tag in _TEXT_TAGS else NodeKind.LITERAL
        elif style or not _LITERAL.fullmatch(event.value):
            kind = NodeKind.TEXT
        else:
            kind = NodeKind.NULL if event.value.lower() in ("", "~", "null") else NodeKind.LITERAL
        return Node(kind, start, end, event.value, style)

    def _collection(
        self, opening: yaml.NodeEvent, events: Iterator[yaml.Event], start: int, depth: int
    ) -> Node:
        is_map = isinstance(opening, yaml.MappingStartEvent)
        is_flow = isinstance(opening, yaml.CollectionStartEvent) and opening.flow_style
        bracket = "{" if is_map else "["
        node = Node(
            NodeKind.MAP if is_map else NodeKind.LIST,
            start,
            start,
            style=bracket if is_flow else "",
        )
        while isinstance(event := next(events), yaml.NodeEvent):
            member = self._node(event, events, depth + 1)
            key: str | int = len(node.members)
            key_span = (_span(event)[0],) * 2
            if is_map:
                value = next(events)
                if not isinstance(event, yaml.ScalarEvent) or not isinstance(value, yaml.NodeEvent):
                    raise self.error(member.start, "a key must be a plain string")
                key, key_span = event.value, _span(event)
                if key_span[0] == key_span[1]:
                    raise self.error(member.start, "a key is missing here")
                member = self._node(value, events, depth + 1)
            elif not is_flow and (dash := _DASH.match(self.text, node.end)):
                key_span = dash.span(1)
            member.key_start, member.key_end = key_span
            if not is_flow:
                self._refuse_hidden_break(member.key_start)
            self.add_member(node, key, member)
            node.end = member.end
        if is_flow:
            node.end = _span(event)[1]
        return node

    def _refuse_hidden_break(self, start: int) -> None:
        """These end a line in YAML 1.1 and not in 1.2, so libraries disagree on what follows."""
        while start and self.text[start - 1] in " ?":
            start -= 1
        if start and (character := self.text[start - 1]) in "\x85\u2028\u2029":
            raise self.error(start, f"U+{ord(character):04X} stands here in place of a line break")


class _CatalogFile(YamlFile):
    """Since YAML 1.2, `Yes` and `Off` are text. Rails, known by its root key, is older."""

    def _parse(self) -> Node:
        root = super()._parse()
        first = next(iter(root.members), "")
        is_rooted = len(root.members) == 1 and locale_root(root, str(first))
        if not is_rooted or root.members[first].kind is NodeKind.LIST:
            for path, node in root.leaves():
                is_bare = node.kind is NodeKind.LITERAL and not node.tag
                is_word = is_bare and node.value.lower() in _SWITCHES
                # In small letters it may be a setting, for a reader of either version.
                if is_word and (not node.value.islower() or _names(path, node.value)):
                    node.kind = NodeKind.TEXT
        return root


class YamlCatalog(TreeCatalog):
    file_type = _CatalogFile

    def _faults(self, unit: Unit, value: str, strict: bool) -> Iterator[Finding]:
        yield from super()._faults(unit, value, strict)
        node = self._nodes.get(unit.key) if self._target_root and not strict else None
        is_bare = node and node.kind is NodeKind.LITERAL and node.value == value
        if is_bare and value.lower() in (*_SWITCHES, "true", "false"):
            yield Finding("markup", f'Rails reads {value} as a boolean; write "{value}"')


def _names(path: KeyPath, word: str) -> bool:
    """As `off`, `label_off` and `labelOff` do."""
    ending = rf"(?:\A|[\W_]){word}\Z|[a-z]{word.title()}\Z"
    return bool(path and re.search(ending, str(path[-1])))


def _span(event: yaml.Event) -> tuple[int, int]:
    assert event.start_mark and event.end_mark
    return event.start_mark.index, event.end_mark.index


def _can_be_plain(value: str, in_brackets: bool) -> bool:
    """Whether every YAML reader, of version 1.1 or 1.2, takes this for the same string."""
    return (
        (value[:1].isalpha() or value.startswith("/"))
        and value == value.strip()
        and not _LITERAL.fullmatch(value)
        and not re.search(r"[:,?\[\]{}]|\s#" if in_brackets else r":(?:\s|$)|\s#", value)
        and not re.fullmatch(r"[yYnN]|[eE][-+]?\d+", value)
    )
