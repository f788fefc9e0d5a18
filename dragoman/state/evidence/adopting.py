"""Finds the source that each text of an existing translation was written for.

Such a file may have hundreds of versions, so one is parsed only if a text is suspect.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby, islice

from dragoman.formats.file_digests import source_file_digest
from dragoman.formats.registry import format_of
from dragoman.links.record import LinkRecord, destination_hash
from dragoman.model.failures import FileError
from dragoman.state.evidence.adopting_catalogs import adopt_catalog
from dragoman.state.evidence.dating import BLANK_LINE, Dating, PageVersions
from dragoman.state.evidence.originals import from_first_source
from dragoman.state.evidence.revisions import Revision, with_source
from dragoman.state.files import Files
from dragoman.state.lockfile import Lockfile, LockSummary
from dragoman.state.pages.cell_links import CellLink
from dragoman.state.pages.clues import Clues
from dragoman.state.pages.linked_rows import LinkedRows
from dragoman.state.pages.links import pair_leftovers
from dragoman.state.pages.omissions import keep_omissions
from dragoman.state.pages.rows import Cell, Row, open_page
from dragoman.state.past_sources import note_past_sources
from dragoman.state.sketches import similarity

# A page is tried against the sources of so many of the commits that changed its outline.
_MOST_OUTLINES = 3
# A text that shares this much with the one that it replaced translates the same block.
_TOUCHED_UP = 0.5
_BLOCK_START = re.compile(BLANK_LINE.pattern + rb"(<div|\{[{%]|:::|!!!|///|>|)")
_DIGIT = re.compile(r"\d")


def adopted_lock(revision: Revision) -> bytes | None:
    """None where adopting the files as they stand gives the same."""
    versions: Sequence[Revision] = [*filter(_wrote, [revision, *revision.ancestors()])]
    item, has_keys = revision.item, format_of(revision.item.source).has_keys
    if not has_keys:
        versions = from_first_source(revision, versions)
    today = source_file_digest(item, revision.source)
    sources = (source_file_digest(item, one.source) for one in with_source(versions))
    if revision.source is None:
        return None
    is_for_today = all(source == today for source in sources)
    if is_for_today and (has_keys or not _may_omit_blocks(revision, versions)):
        return None
    files = revision.files(None)
    with suppress(FileError):
        adopt = adopt_catalog if has_keys else _adopt_omissions if is_for_today else _adopt_page
        if entries := adopt(files, versions):
            return files.lock(revision.target or b"", entries, links=entries.summary.links)
    return None


def _wrote(revision: Revision) -> bool:
    is_new = all(one.target_digest != revision.target_digest for one in revision.parents)
    return is_new and bool(revision.target_digest)


def _may_omit_blocks(revision: Revision, versions: Sequence[Revision]) -> bool:
    is_shorter = len(_outline(revision)) < len(BLANK_LINE.findall((revision.source or b"").strip()))
    return is_shorter and bool(_seen_source(versions))


def _seen_source(versions: Sequence[Revision]) -> bytes | None:
    """The first translator's. One that came in with its translation may have been ahead of it."""
    first = next(with_source(reversed(versions)), None)
    return first.source if first and first.commit and first.earlier_sources else None


def _keep_seen_omissions(
    pages: PageVersions, state: LinkedRows, versions: Sequence[Revision]
) -> bool:
    links = state.links.by_source
    with suppress(FileError):
        if not all(link.target for link in links) and (source := _seen_source(versions)):
            seen = {row.digest for row in pages.sources.of(source)}
            return keep_omissions(links, state.source_rows, seen)
    return False


def _adopt_omissions(files: Files, versions: Sequence[Revision]) -> Lockfile | None:
    """For a page whose source has never changed."""
    pages = PageVersions(files)
    state = pages.linked(files.source, pages.target_rows, None)
    return state.observed() if _keep_seen_omissions(pages, state, versions) else None


def _adopt_page(files: Files, versions: Sequence[Revision]) -> Lockfile | None:
    pages = PageVersions(files)
    last = next(with_source(versions)).source or b""
    tried = dict(_alignments(pages, versions, last))
    if not tried:
        return None
    aligned = min(tried.items(), key=lambda one: _misfits(one[1]))
    source, state = aligned
    if source not in (last, files.source):
        source, state = last, _carried_over(pages, state, last, tried.get(last))
    Dating(pages, source, state, versions).apply()
    _doubt_other_numbers(state)
    # Pairs that were carried over from an earlier version were taken for a person's choice.
    state.disown_copies(is_adoption=True)
    has_omissions = _keep_seen_omissions(pages, state, versions)
    entries = state.observed()
    is_current = aligned[0] == files.source and not any(r.is_outdated for r in entries.records)
    if is_current and not has_omissions:
        return None
    with suppress(FileError):
        old = _old_sources(pages, entries)
        # The model is to be shown what each outdated text was written for.
        note_past_sources(files.source, {cell.digest: cell.block.content for cell in old})
        return replace(entries, summary=LockSummary(links=_links_of(files, old)))
    return entries


def _old_sources(pages: PageVersions, entries: Lockfile) -> list[Cell]:
    """Those that texts were written for, and that today's source lacks."""
    today = pages.sources.of(pages.files.source)
    wanted = {record.written_for for record in entries.records}
    wanted -= {cell.digest for row in today for cell in row.cells}
    rows = pages.sources.read_so_far() if wanted else ()
    return [*{c.digest: c for row in rows for c in row.cells if c.digest in wanted}.values()]


def _links_of(files: Files, sources: Sequence[Cell]) -> str:
    """A record of their destinations. A text's other ones are its translator's, and stay."""
    page = open_page(files.item, files.item.source, files.source).document
    found = (page.destinations_in(cell.block.kind, cell.block.content) for cell in sources)
    hashes = {destination_hash(each.text) for some in found for each in some}
    return str(LinkRecord(state="-", known="".join(sorted(hashes)))) if hashes else ""


def _alignments(
    pages: PageVersions, versions: Sequence[Revision], last: bytes
) -> Iterator[tuple[bytes, LinkedRows]]:
    """With each source that its translator may have seen, until one gives every row a partner.

    The last commit to touch a page is often a sweep over all languages, which says nothing of
    what its translator saw. One that changed its outline does.
    """
    latest = list(islice(_new_outlines(versions), _MOST_OUTLINES))
    likely = [*(one.source or b"" for one in latest), last]
    for source in dict.fromkeys([*likely, pages.files.source]):
        with suppress(FileError):
            state = _as_first_paired(pages, latest[0]) if source == likely[0] else None
            state = state or pages.linked(source, pages.target_rows, None)
            yield source, state
            if not _misfits(state):
                return


def _new_outlines(versions: Sequence[Revision]) -> Iterator[Revision]:
    """The earliest of each run of versions with one outline."""
    runs = (reversed(list(run)) for _, run in groupby(versions, _outline))
    earliest = (one for run in runs for one in islice(with_source(run), 1))
    return (list(run)[-1] for _, run in groupby(earliest, _outline))


def _as_first_paired(pages: PageVersions, version: Revision) -> LinkedRows | None:
    """The pairs that this version had, if its texts have only been touched up since.

    Today's texts may follow later sources, and their numbers would mislead against this one.
    """
    source, data, today = version.source or b"", version.target or b"", pages.target_rows
    if data == pages.files.target:
        return None
    with suppress(FileError):
        then = pages.targets.of(data)
        if len(then) == len(today) and all(map(_is_akin, then, today)):
            first = pages.linked(source, then, None)
            guessed = {link.source for link in first.links.by_target if link.is_guessed}
            state = pages.linked(source, today, first.observed())
            for link in state.links.by_target:
                link.is_guessed = link.source in guessed
                for cell in link.cells if link.is_guessed else ():
                    cell.doubt()
            return state
    return None


def _is_akin(old: Row, new: Row) -> bool:
    if old is new:
        return True
    if (old.kind, len(old.cells)) != (new.kind, len(new.cells)):
        return False
    is_prose = not all(cell.block.is_code for cell in new.cells)
    return old.text == new.text or (is_prose and similarity(old.sketch, new.sketch) >= _TOUCHED_UP)


def _doubt_other_numbers(state: LinkedRows) -> None:
    """Whoever mends a word of an outdated text has not brought it up to date."""
    for link in state.links.by_source:
        if link.source and link.target and link.entry and _contradict(link.source, link.target):
            for cell in link.cells:
                if cell.record and not cell.record.is_outdated:
                    cell.doubt()


def _contradict(source: Row, target: Row) -> bool:
    has_digits = _DIGIT.search(source.text) and _DIGIT.search(target.text)
    return bool(has_digits) and Clues.of(source).contradicts(Clues.of(target))


def _carried_over(
    pages: PageVersions, state: LinkedRows, source: bytes, anew: LinkedRows | None
) -> LinkedRows:
    """The same pairs against a later source, with each text yet to be dated.

    `anew` is the target as it pairs with that source alone.
    """
    links = anew.links.by_target if anew else []
    sure = {
        (one.source.index, one.target)
        for one in links
        if one.source and one.target and not one.is_guessed
    }
    # All boxes have the same markers, so an earlier source with fewer boxes takes any for its own.
    markers = {row for _, row in sure if row.family == "container"}
    # What the earlier source has no place for may translate a block of the later one.
    entries = [one for one, row in state.observed_rows() if one.source and row not in markers]
    later = pages.linked(source, state.target_rows, Lockfile(rows=entries))
    pair_leftovers(later.links, sure)
    for link in later.links.by_source:
        # A translator who followed a change, say of a number, contradicts only the earlier source.
        is_cleared = link.source and (link.source.index, link.target) in sure
        for cell in link.cells:
            if cell.target and (known := cell.known) and known.is_human:
                has_changed = cell.source and cell.source.digest != known.source
                if not known.is_outdated or (is_cleared and has_changed):
                    cell.record = CellLink(None, cell.source, cell.target).record
    return later


def _outline(revision: Revision) -> list[bytes]:
    """For each block, the markup that it begins with, if that is a box's."""
    return _BLOCK_START.findall((revision.target or b"").strip())


def _misfits(state: LinkedRows) -> int:
    links = {*state.links.by_source, *state.links.by_target}
    return sum(
        not (link.source and link.target)
        or any(c.record and c.record.is_outdated for c in link.cells)
        for link in links
    )
