"""Texts that a shallow clone adopted: their marks, and their dating once history is at hand."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from dragoman.model.failures import FileError
from dragoman.model.records import UNDATED, UNKNOWN_SOURCE, Author, Record
from dragoman.state.evidence.adopting import adopted_lock
from dragoman.state.evidence.revisions import Revision
from dragoman.state.lockfile import has_undated_text, read_lockfile, write_lockfile


def undated_lock(revision: Revision, lock: bytes) -> bytes:
    """The lockfile of an adoption, with a mark on each text that it takes for current."""

    def marked(record: Record) -> Record:
        is_taken = record.author is Author.HUMAN and record.source and not record.is_outdated
        return record._replace(recipe=UNDATED) if is_taken and record.target else record

    return write_lockfile(read_lockfile(revision.track.companion, lock).with_records(marked))


def dated_lock(revision: Revision, lock: bytes) -> bytes:
    """Without the marks, and with what the first run would have found in a whole clone."""
    lockfile = read_lockfile(revision.track.companion, lock)
    if lockfile.is_damaged:
        return lock
    adopted = _adopted(revision)
    by_text, by_source = defaultdict(list), defaultdict(list)
    for one in adopted or ():
        by_text[one.target].append(one)
        by_source[one.source].append(one)

    def dated(record: Record) -> Record:
        if not record.is_undated:
            return record
        record = record._replace(recipe="")
        # The run may have adjusted a text's links.
        found = by_text.get(record.target) or by_source.get(record.written_for, [])
        if adopted is None or any(one.written_for == record.written_for for one in found):
            return record
        made_for = (found[0].written_for if found else "") or UNKNOWN_SOURCE
        lines = found[0].lines if found else ""
        return record._replace(made_for="" if made_for == record.source else made_for, lines=lines)

    result = lockfile.with_records(dated)
    if sum(r.is_outdated for r in result.records) > sum(r.is_outdated for r in lockfile.records):
        result = replace(result, summary=replace(result.summary, source_digest=""))
    return write_lockfile(result)


def _adopted(revision: Revision) -> Sequence[Record] | None:
    """The records of the target before the run. None where history adds nothing to them."""
    line = [revision, *revision.ancestors()]
    run = next((one for one in line[::-1] if has_undated_text(one.lock or b"")), revision)
    if not (run.before and run.parents):
        return None
    paths, track = run.earlier_paths or run.source_paths, run.parents[0].track
    before = Revision(run.item, run.before[0], paths, track, "", [], run.parents)
    with suppress(FileError):
        if before.target and (lock := adopted_lock(before)):
            return before.files(lock).open().observed().records
    return None
