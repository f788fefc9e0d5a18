"""Finds the source that each value of an existing catalog was written for."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import takewhile
from pkgutil import resolve_name

from dragoman.formats.file_digests import source_part
from dragoman.formats.format import Excerpter
from dragoman.formats.registry import format_of
from dragoman.model.cache import LruCache
from dragoman.model.failures import FileError
from dragoman.model.items import Item
from dragoman.model.records import Author, Record, unit_digest
from dragoman.repository.tree import AmendedTree
from dragoman.state.copies import is_source_sentence
from dragoman.state.evidence.catalogs import source_texts
from dragoman.state.evidence.revisions import Revision, with_source
from dragoman.state.evidence.sweeps import Change
from dragoman.state.evidence.texts import letters, letters_of
from dragoman.state.files import Files
from dragoman.state.key_records import array_of
from dragoman.state.lockfile import KeyEntry, Lockfile, key_sketch
from dragoman.state.origins import as_paired

_JSON_MEMBER = re.compile(rb'\s*("[^"]*"\s*:.*|\})?')
# By their number of messages. Most locales ask for the same excerpts.
_cut = LruCache[bytes](10_000)


def adopt_catalog(files: Files, versions: Sequence[Revision]) -> Lockfile | None:
    """A value is outdated if the target had it, but for sweeps, when its key had another source."""
    if not (reworded := list(_reworded(files, versions))):
        return None
    item, state = files.item, files.open_catalog()
    files.hand_on_catalog()
    values = state.catalog.values
    later = today = {unit.key: unit.source for unit in state.catalog.units}
    written_for: dict[str, str] = {}
    open_keys = set(values)
    observed = state.observed().keys
    guesses = {entry.key for entry in observed if entry.record.is_unpaired}
    unpaired = {key for key in values if unit_digest(key) in guesses} if guesses else set()
    paired: set[str] = set()
    for version in reworded:
        sources = source_texts(item, version.source or b"")
        changed = {key for key, _ in sources.items() - later.items()} & open_keys
        successors = {key: later.get(key, "") for key in changed}
        later = {**later, **sources}
        with suppress(FileError):
            is_same = not (changed or unpaired) or version.target == files.target
            held = values if is_same else version.files(None).open_catalog().catalog.values
            paired |= _in_whole_lists(unpaired & sources.keys(), sources, held, values)
            for key in changed:
                if held.get(key) == values[key]:
                    written_for[key] = sources[key]
                    continue
                in_source = Change.between(sources[key], today.get(key, sources[key]))
                in_text = Change.between(held.get(key, ""), values[key])
                if not (held.get(key) and in_text.echoes(in_source)):
                    open_keys.remove(key)
                elif in_text != in_source:
                    written_for[key] = sources[key]
            edited = {key: successors[key] for key in changed - open_keys if held.get(key)}
            if edited and not item.is_in_source:
                stale = _edited_while_away(files, _after(version, versions), edited, values)
                written_for |= {key: sources[key] for key in stale}
                gone = {key: sources[key] for key in edited if key not in today}
                written_for |= _updated_after_renames(files, _after(version, versions), gone)
    older = {
        unit_digest(unit.key): written_for[unit.key]
        for unit in state.catalog.units
        if unit.phrases and written_for.get(unit.key, unit.source) != unit.source
    }
    # Should such a key come back, its record shows whether the text is still right for it.
    departed = [
        KeyEntry(unit_digest(key), key_sketch(old), _human(old, values[key]))
        for key in state.left_over
        if (old := written_for.get(key, later.get(key))) is not None
    ]
    if not older and not departed and not paired:
        return None
    sure = set(map(unit_digest, paired))
    observed = [as_paired(one) if one.key in sure else one for one in observed]
    entries = [
        entry if (old := older.get(entry.key)) is None else _written_for(item, entry, old)
        for entry in observed
    ]
    return Lockfile(keys=[*entries, *departed])


def _in_whole_lists(
    keys: set[str], sources: Mapping[str, str], held: Mapping[str, str], today: Mapping[str, str]
) -> set[str]:
    """Those whose list had today's texts, and then lacked no element of its source."""
    if not keys:
        return set()
    others = (key for key in sources if key not in held or held[key] != today.get(key))
    lacking = set(map(array_of, others))
    return {key for key in keys if array_of(key) not in lacking}


def _written_for(item: Item, entry: KeyEntry, source: str) -> KeyEntry:
    record = entry.record._replace(source=unit_digest(source))
    if record.source == record.target and is_source_sentence(item, source):
        record = record._replace(author=Author.COPY)
    return entry._replace(sketch=key_sketch(source), record=record)


def _after(version: Revision, versions: Sequence[Revision]) -> Iterator[Revision]:
    """The earliest first."""
    return with_source([*takewhile(lambda one: one.commit != version.commit, versions)][::-1])


def _edited_while_away(
    files: Files,
    versions: Iterable[Revision],
    sources: Mapping[str, str],
    values: Mapping[str, str],
) -> Iterator[str]:
    """The keys that got today's value after they had left the source, and before they came back.

    `sources` has the texts that they came back with. Finding those saves parsing a version.
    """
    away = set(sources)
    for version in versions:
        found = letters(version.source or b"")
        away -= {key for key in away if letters_of(sources[key]) in found}
        if not (away := away and away - source_texts(files.item, version.source or b"").keys()):
            return
        held = version.files(None).open_catalog().catalog.values
        yield from (key for key in away if held.get(key) == values[key])


def _updated_after_renames(
    files: Files, versions: Iterable[Revision], sources: Mapping[str, str]
) -> Iterator[tuple[str, str]]:
    """The keys whose value changed along with their source, which had another key by then.

    Each comes with the new source. Only the version that lost the old one is parsed.
    """
    waiting, values = dict(sources), files.open_catalog().catalog.values
    for version in versions if waiting else ():
        found = letters(version.source or b"")
        lost = {key: text for key, text in waiting.items() if letters_of(text) not in found}
        waiting = {key: text for key, text in waiting.items() if key not in lost}
        if lost and version.parents:
            old = source_texts(files.item, next(iter(version.earlier_sources), b""))
            new = source_texts(files.item, version.source or b"")
            successors = {old[key]: new[key] for key in new if key in old and key not in values}
            pair = version.parents[0], version
            before, after = (one.files(None).open_catalog().catalog.values for one in pair)
            for key, source in lost.items():
                if source in successors and before.get(key) != after.get(key) == values[key]:
                    yield key, successors[source]
        if not waiting:
            return


def _reworded(files: Files, versions: Iterable[Revision]) -> Iterator[Revision]:
    """Those whose source may have a text that the next one lacks, with few others if possible."""
    found = format_of(files.item.source, files.source)
    if found.excerpter:
        return _excerpts(files, versions)
    if found.version_excerpter and not files.item.is_in_source:
        return _changed_members(files, resolve_name(found.version_excerpter), versions)
    return _with_other_texts(files, versions)


def _changed_members(
    files: Files, excerpter: type[Excerpter], versions: Iterable[Revision]
) -> Iterator[Revision]:
    cut = excerpter(files.source)
    for version in with_source(versions):
        if excerpts := cut.excerpts(version.source or b"", version.target or b""):
            source, target = excerpts
            paths = dict.fromkeys(version.source_paths, source) | {version.track.path: target}
            excerpt = replace(version, tree=AmendedTree(version.tree, paths))
            yield excerpt if source == version.source or _is_readable(excerpt) else version


def _is_readable(version: Revision) -> bool:
    try:
        version.files(None).open_catalog()
    except FileError:
        return False
    return True


def _with_other_texts(files: Files, versions: Iterable[Revision]) -> Iterator[Revision]:
    lines = _bare_lines(files.source)
    for version in with_source(versions):
        later_lines, lines = lines, _bare_lines(version.source or b"")
        if files.item.is_in_source or not _only_adds_keys(lines, later_lines):
            yield version


def _excerpts(files: Files, versions: Iterable[Revision]) -> Iterator[Revision]:
    """The same for a large file with every locale, each cut down to the messages that changed."""
    cut = resolve_name(format_of(files.item.source).excerpter)
    later = set(source_part(files.item, files.source).decode(errors="replace").split("\n"))
    today = {line.partition("\t")[0] for line in later if "\t" in line}
    for version in versions:
        if version.split is None:
            continue
        lines = set(version.split.source_lines)
        if names := today & {line.partition("\t")[0] for line in lines - later}:
            key = tuple(version.split.digests.items()), frozenset(names)
            data = _cut.get(key, partial(cut, version.target, names), len(names))
            paths = dict.fromkeys([version.track.path, *version.source_paths], data)
            yield replace(version, tree=AmendedTree(version.tree, paths))
        later = lines


def _bare_lines(data: bytes) -> list[bytes]:
    """Without the commas that come and go as keys are added."""
    return data.replace(b"\r", b"").replace(b",\n", b"\n").split(b"\n")


def _only_adds_keys(earlier: list[bytes], later: list[bytes]) -> bool:
    """Most commits do no more to a JSON catalog, and need no parsing.

    In another format an added line may continue a text, and in an array it shifts the others.
    """
    remaining = iter(later)
    if not all(line in remaining for line in earlier):
        return False
    return all(_JSON_MEMBER.fullmatch(line) for line in Counter(later) - Counter(earlier))


def _human(source: str, text: str) -> Record:
    return Record(Author.HUMAN, unit_digest(source), unit_digest(text))
