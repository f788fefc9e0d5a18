"""Targets that no item claims: each has either moved with its source, or is left over."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from dragoman.config.layers import is_l10n_document
from dragoman.formats.format import Format
from dragoman.formats.registry import find_format
from dragoman.model.failures import FileError
from dragoman.model.items import STATE_FOLDER, Config, Item, lockfile_of
from dragoman.model.locales import locale_key
from dragoman.model.plans import Orphan
from dragoman.model.records import file_digest
from dragoman.repository.tree import Tree
from dragoman.state.lockfile import Summary, read_sketch, read_summary
from dragoman.state.sketches import SIMILAR, grown_from, most_alike, similarity, sketch_file

_LOCKFILE = re.compile(rf"{re.escape(STATE_FOLDER)}/(.+)\.lock", re.DOTALL)
# A file that kept its name needs less in common with its former self than another does.
_SIMILAR_NAMESAKE = 0.2


def unclaimed_targets(tree: Tree, config: Config) -> dict[str, Summary]:
    """By their lockfiles. Anyone can write one of those, so it is no licence to delete."""
    sources = {item.source for item in config.items}
    is_narrowed = len(config.items) < len(config.targets)
    locales = {locale_key(item.locale) for item in config.items}
    found = {}
    for path in sorted(tree.paths()):
        name = _LOCKFILE.fullmatch(path)
        if name is None or (target := name[1]) in config.targets or target in sources:
            continue
        if _could_be_target(target) and _is_readable(tree, target):
            summary, is_damaged = read_summary(path, tree.read(path) or b"")
            if not is_narrowed or locale_key(summary.locale) in locales:
                found[target] = replace(summary, has_human_text=True) if is_damaged else summary
    return found


def describe(tree: Tree, target: str, summary: Summary) -> Orphan:
    orphan = Orphan(summary.source, target, summary.locale, [])
    data = tree.read(target)
    if data is None:
        return replace(orphan, removable=[lockfile_of(target)])
    if summary.source in tree.paths():
        cause = "L10N.md no longer asks for it, though its source is still there"
    elif summary.has_human_text or file_digest(data) != summary.target_digest:
        cause = "its source is gone, but it holds human text"
    else:
        return replace(orphan, removable=[target, lockfile_of(target)])
    return replace(orphan, reason=f"{cause}; delete it if it is not needed")


def find_moves(tree: Tree, new: Sequence[Item], unclaimed: Mapping[str, Summary]) -> dict[str, str]:
    """For the targets of new items, the unclaimed target that each one continues."""
    groups: defaultdict[tuple[str, Format | None], tuple[list[Item], dict[str, Summary]]]
    groups = defaultdict(lambda: ([], {}))
    for item in new:
        groups[locale_key(item.locale), find_format(item.target)][0].append(item)
    for target, summary in unclaimed.items():
        if _is_translation(tree, target, summary):
            groups[locale_key(summary.locale), find_format(target)][1][target] = summary
    moves: dict[str, str] = {}
    taken = set()
    for items, summaries in groups.values():
        for item, old in _candidates(tree, items, summaries) if summaries else ():
            if item.target not in moves and old not in taken and _fits(tree, item.target, old):
                moves[item.target] = old
                taken.add(old)
    return moves


def _candidates(
    tree: Tree, items: list[Item], summaries: Mapping[str, Summary]
) -> Iterator[tuple[Item, str]]:
    """The surest first: the same source, an equal one, a namesake, a similar one, a grown one."""
    by_source = {summary.source: target for target, summary in summaries.items()}
    yield from ((item, by_source[item.source]) for item in items if item.source in by_source)

    gone = [target for target, summary in summaries.items() if summary.source not in tree.paths()]
    by_digest = defaultdict(list)
    for target in gone:
        by_digest[summaries[target].source_digest].append(target)
    sources = [tree.read(item.source) or b"" for item in items]
    equal = [
        (item, old)
        for item, source in zip(items, sources, strict=True)
        for old in by_digest.get(file_digest(source), ())
    ]
    yield from sorted(
        equal, key=lambda pair: -_shared_tail(pair[0].source, summaries[pair[1]].source)
    )

    old = {index: read_sketch(summaries[target].sketch) for index, target in enumerate(gone)}
    new = {index: sketch_file(source) for index, source in enumerate(sources)}
    for i, j in most_alike(old, new, _SIMILAR_NAMESAKE):
        is_namesake = _shared_tail(items[j].source, summaries[gone[i]].source)
        if is_namesake or similarity(old[i], new[j]) >= SIMILAR:
            yield items[j], gone[i]
    if old:
        yield from ((items[j], gone[i]) for i, j in grown_from(old, dict(enumerate(sources))))


def _is_translation(tree: Tree, target: str, summary: Summary) -> bool:
    """A file that is not as its lockfile says must at least be named like a translation."""
    is_named_so = f"-{locale_key(summary.locale)}-" in f"-{re.sub(r'[/._]', '-', target.lower())}-"
    return is_named_so or file_digest(tree.read(target)) in ("", summary.target_digest)


def _fits(tree: Tree, target: str, old: str) -> bool:
    """The translation is at one of the two places, or the same at both."""
    return len({file_digest(tree.read(path)) for path in (target, old)} - {""}) == 1


def _could_be_target(path: str) -> bool:
    names = path.lower().split("/")
    is_reserved = ".git" in names or names[0] == STATE_FOLDER or is_l10n_document(path)
    return find_format(path) is not None and not is_reserved and ".." not in names


def _is_readable(tree: Tree, path: str) -> bool:
    try:
        if tree.crosses_link(path):
            return False
        tree.read(path)
    except FileError:
        return False
    return True


def _shared_tail(one: str, other: str) -> int:
    """How many names, from the file's own upwards, two paths have in common."""
    names = (posixpath.splitext(path)[0].split("/")[::-1] for path in (one, other))
    return [*(a == b for a, b in zip(*names, strict=False)), False].index(False)
