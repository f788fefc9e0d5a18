"""Looks up what a person's outdated texts were written for, which shows the markup they added."""

from contextlib import suppress
from dataclasses import replace

from dragoman.formats.registry import format_of
from dragoman.model.failures import FileError
from dragoman.model.plans import Work
from dragoman.repository.history import Past
from dragoman.repository.tree import Tree
from dragoman.state.files import starting_files
from dragoman.state.lockfile import has_human_records
from dragoman.state.pages.state import PageState
from dragoman.state.past_sources import find_past_sources


def with_earlier_sources(tree: Tree, past: Past, work: Work) -> Work:
    item = work.item
    if format_of(item.source).has_keys or item.keep_human_edits:
        return work
    with suppress(FileError):
        if not has_human_records(tree.read(item.lockfile) or b""):
            return work
        state = starting_files(tree, work).open()
        assert isinstance(state, PageState)
        digests = {
            record.made_for
            for unit in state.units
            if (record := unit.record) and record.is_human and record.has_known_past
            if unit.prose
            and any(one.sort for one in state.target.document.inlines(unit.whole_text))
        }
        if digests:
            return replace(work, earlier_sources=find_past_sources(item, digests, past))
    return work
