"""Compares the structure of a translated page with that of its source."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from dragoman.formats.document import Block
from dragoman.formats.wording import HEADING_REFERENCE, address_name
from dragoman.model.failures import Finding
from dragoman.model.items import Item
from dragoman.state.item_state import first_words
from dragoman.state.pages.front_matter import is_front_matter
from dragoman.state.pages.links import Link
from dragoman.state.pages.rows import Row
from dragoman.state.pages.state import PageState

# A translator may well merge two paragraphs, or leave out a row that does not apply.
_DISPENSABLE = ("paragraph", "cell")
_WORD = re.compile(r"""[^\s"'`<>{}]++""")
# The parser blanks out a template's tag in an address.
_MASKED = re.compile(r"(?<=\{[{%])x++(?=[%}]\})")
_ADDRESS = re.compile(r"[\w./#@]")
# In such an element, Vue shows an expression as it is written.
_UNEVALUATED = re.compile(r"<\w[^<>]*?\sv-pre[\s>]")
_CODE_TAG = re.compile(r"\A<(code|kbd|samp|var)>([^<>{}]*+)</\1>\Z")
# The element is kept whole, but its tooltip is a translator's to word.
_TOOLTIP = re.compile(r'\A(<(?:code|kbd|samp|var)) title="[^"]*+"')
# A formatter puts one where it breaks a line before a tag.
_JSX_SPACE = re.compile(r"""\{(["']) \1\}""")
_LANGUAGE_OF_REFERENCE = re.compile(r'path=("[^"]*+") lang="[\w-]++"')


def structure_findings(item: Item, state: PageState) -> Iterator[Finding]:
    """Of the rows that are up to date. A stale row is bound to differ."""
    line = 1
    for before, link in pairwise([Link(), *state.links.by_source]):
        line = link.target.line if link.target else line
        is_current = all(cell.record and not cell.record.is_outdated for cell in link.cells)
        if link.source is None or not is_current:
            continue
        if link.target is None:
            # Edited code that is followed by a gap has most likely lost its closing fence.
            is_error = link.source.family not in _DISPENSABLE or before.has_edited_code
            if link.source.family == "front-matter":
                # A single setting may not apply to a translation.
                is_error = not any(map(is_front_matter, state.target_rows[:1]))
            if all(cell.record and cell.record.is_omitted for cell in link.cells):
                is_error = False
            place = f"{item.source}:{link.source.line}"
            message = f"it lacks the block of {place}: {first_words(link.source.text)}"
            yield Finding("block-missing", message, item.target, line, is_error)
        elif link.entry is None or link.entry.frame == link.source.frame:
            yield from _row_findings(item, link, link.source, link.target)


def unread_findings(item: Item, state: PageState) -> Iterator[Finding]:
    """What may be prose, and is as in the source in a block that no person has been at."""
    for cell in (cell for link in state.links.by_target for cell in link.cells):
        if cell.source and cell.target and cell.record and not cell.record.is_human:
            block = cell.target.block
            if left := [
                one
                for one in state.source.document.unread(cell.source.index)
                if one in block.content
            ]:
                more = f" (and {len(left) - 1:,} more)" if len(left) > 1 else ""
                message = f"if readers see “{first_words(left[0])}”{more}, translate it by hand"
                yield Finding("code", message, item.target, block.line, is_error=False)


def _row_findings(item: Item, link: Link, source: Row, target: Row) -> Iterator[Finding]:
    if source.kind != target.kind and not is_front_matter(source):
        message = f"this block is `{target.kind}`, where the source has `{source.kind}`"
        yield Finding("structure", message, item.target, target.line, is_error=False)
    if len(target.cells) < len(source.cells):
        message = f"this line has {len(target.cells)} of the source's {len(source.cells)} parts"
        yield Finding("structure", message, item.target, target.line)
    for cell in link.cells:
        if cell.source and cell.target and cell.source.block.unit:
            block = cell.target.block
            if rest := [each for one in link.rest_blocks for each in one.protected]:
                block = replace(block, protected=(*block.protected, *rest))
            yield from _markup_findings(item, cell.source.block, block)


def _markup_findings(item: Item, source: Block, target: Block) -> Iterator[Finding]:
    if source.protected == target.protected:
        return
    source, target = _in_plain_markup(source), _in_plain_markup(target)
    gained = target.lost_in(source)
    lost = _without_adjusted(source.lost_in(target), gained, item.locale)
    if lost := [markup for markup in lost if not _is_still_named(markup, target)]:
        # Code that is put into words breaks nothing, nor does a link that is exchanged for another.
        has_fewer = len(target.protected) < len(source.protected)
        lacks_link = has_fewer and len(_without_code(lost)) > len(_without_code(gained))
        is_shown = all(_UNEVALUATED.search(block.content) for block in (source, target))
        working = (markup for markup in lost if not (is_shown and markup.startswith("{{")))
        is_error = lacks_link or any(markup.startswith(("{", "<")) for markup in working)
        names = (f"link to {markup}" if _ADDRESS.match(markup) else markup for markup in lost)
        message = f"it lacks the source's {_MASKED.sub('…', ', '.join(names))}"
        yield Finding("markup-lost", message, item.target, target.line, is_error)


def _in_plain_markup(block: Block) -> Block:
    """With each `<code>` or `<kbd>` as a code span, and without tooltips or JSX's spaces."""
    kept = (_TOOLTIP.sub(r"\1", one) for one in block.protected if not _JSX_SPACE.fullmatch(one))
    return replace(block, protected=tuple(_CODE_TAG.sub(r"`\2`", markup) for markup in kept))


def _is_still_named(markup: str, target: Block) -> bool:
    """A translator may name a piece of code once instead of twice, or join it to another."""
    if not markup.startswith("`"):
        return False
    code = re.compile(rf"(?<![\w./-]){re.escape(markup.strip('` '))}(?![\w./-])")
    return any(one.startswith("`") and code.search(one) for one in target.protected)


def _without_code(markups: list[str]) -> list[str]:
    return [markup for markup in markups if not markup.startswith("`")]


def _without_adjusted(lost: list[str], gained: list[str], locale: str) -> list[str]:
    """Another path to a file of the same name is no loss. Where it leads is checked apart."""
    names = {_with_names(markup, locale) for markup in gained}
    return [markup for markup in lost if _with_names(markup, locale) not in names]


def _with_names(markup: str, locale: str) -> str:
    if markup.startswith("`"):
        return markup
    if markup.startswith(HEADING_REFERENCE):
        return HEADING_REFERENCE
    plain = _LANGUAGE_OF_REFERENCE.sub(r"\1", markup)
    plain = re.sub(rf"(?i)/{re.escape(locale)}(?![\w.-])", "", plain)
    return _WORD.sub(lambda word: address_name(word[0]), plain)
