"""What would break a page in the text that a person typed for one of its blocks."""

import re
from collections import Counter
from collections.abc import Iterator

from dragoman.formats.checks import control_fault
from dragoman.formats.document import Block
from dragoman.model.failures import FileError
from dragoman.model.items import Item
from dragoman.state.pages.rows import Page
from dragoman.state.pages.writing import rewrite

_HTML_PIN = re.compile(r'<a id="[^"<>]*+"></a>')
# Anchors, attribute lists, and the box of a task.
_MARKER = re.compile(rf"{_HTML_PIN.pattern}|\{{(?:% )?[#:.][^{{}}]*+\}}|\A\[[ xX]\]")
_TAG = re.compile(r"<(/?[A-Za-z][\w.-]*+)((?:\s[^<>]*+)?)/?>")
_ATTRIBUTE = re.compile(r"""([^\s=/"']++)(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|\S++))?""")
# Left over in the prose, these are markup that was not closed or is mistyped.
_HALVES = ("**", "__", "~~", "`", "](", "{{", "}}", "{%", "%}")
# Any other protected part is an address, which a translator may exchange for a localized one.
_NO_ADDRESS = ("`", "<", "{", "[", "]", "$")
_SCRIPT = re.compile(r"\W*(?:javascript|vbscript|data):", re.IGNORECASE)


def block_fault(item: Item, source: Page, index: int, text: str, before: str | None) -> str | None:
    """Why the text cannot stand for this block of the source.

    `before` is its present translation, if that is for today's source. The markup that it has may
    stay, also where it differs from the source's.
    """
    if not text.strip():
        return "it is empty"
    if text == before:
        return None
    original = source.document.blocks[index]
    if fault := control_fault(original.content, text):
        return fault
    try:
        typed = _in_place(item, source, index, text)
    except FileError as error:
        return f"it would change the layout of the page: {error.cause}"
    if before is None:
        return next(_faults(original, typed), None)
    if lost := Counter(_MARKER.findall(before)) - Counter(_MARKER.findall(text)):
        return f"it lost {', '.join(lost)}"
    fault = next(_faults(original, typed), None)
    try:
        is_as_before = fault and not any(_faults(_in_place(item, source, index, before), typed))
    except FileError:
        return fault
    return None if is_as_before else fault


def _in_place(item: Item, source: Page, index: int, text: str) -> Block:
    return rewrite(item, source, {index: text}).document.blocks[index]


def _faults(wanted: Block, typed: Block) -> Iterator[str]:
    if wanted.fixed.split() != typed.fixed.split():
        yield f"only its words may change, and {wanted.fixed.strip() or 'its form'} has to stay"
    lost, gained = wanted.lost_in(typed), typed.lost_in(wanted)
    exchanged = [each for each in gained if not each.startswith(_NO_ADDRESS)]
    if len(exchanged) >= sum(not each.startswith(_NO_ADDRESS) for each in lost):
        lost = [each for each in lost if each.startswith(_NO_ADDRESS)]
    lost += Counter(_MARKER.findall(wanted.content)) - Counter(_MARKER.findall(typed.content))
    old_tags, new_tags = _tags(wanted.content), _tags(typed.content)
    if lost := lost or list(old_tags - new_tags):
        yield f"it lost {', '.join(lost)}"
    invented = [each for each in gained if each.startswith(("<", "{")) or _SCRIPT.match(each)]
    if invented := invented or list(new_tags - old_tags):
        yield f"it has {', '.join(invented)}, which the source does not"
    for half in _HALVES:
        if half in _prose(typed) and half not in _prose(wanted):
            yield f"its {half} is not part of any whole markup, and would show as it is"


def _tags(content: str) -> Counter[str]:
    """With the names of their attributes, whose values may be prose."""
    return Counter(
        f"<{' '.join([name, *sorted(_ATTRIBUTE.findall(attributes))])}>"
        for name, attributes in _TAG.findall(_HTML_PIN.sub("", content))
        if name != "br"
    )


def _prose(block: Block) -> str:
    return "\n".join(phrase.text for phrase in block.unit.phrases) if block.unit else ""
