"""Pages that were written before their source, which people then translated from them."""

from collections.abc import Sequence
from dataclasses import replace

from dragoman.state.evidence.dating import BLANK_LINE
from dragoman.state.evidence.revisions import Revision

# A stub has at most so many passages, and its page several times as many.
_MOST_PASSAGES, _LEAST_RATIO = 3, 4


def from_first_source(now: Revision, versions: Sequence[Revision]) -> Sequence[Revision]:
    """Newest first. Those beside a stub give way to the commit that made a source of it."""
    count = len(versions)
    while count and _has_stub(versions[count - 1]):
        count -= 1
    if count == len(versions) or _has_stub(now):
        return versions
    last = versions[count]
    filled = (replace(last, tree=one.tree) for one in reversed(last.source_versions))
    first = next((one for one in filled if one.target and not _has_stub(one)), None)
    return [*versions[:count], first] if first else versions


def _has_stub(revision: Revision) -> bool:
    source = _passages(revision.source)
    return source <= _MOST_PASSAGES and _passages(revision.target) >= _LEAST_RATIO * max(source, 1)


def _passages(data: bytes | None) -> int:
    return len(BLANK_LINE.split(data.strip())) if data and data.strip() else 0
