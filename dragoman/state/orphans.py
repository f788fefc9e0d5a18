"""Targets that no item claims: each has either moved with its source, or is left over."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from dragoman.config.layers import is_l10n_document
from dragoman.config.routes import unmatched_pattern
from dragoman.formats.file_digests import source_part
from dragoman.formats.format import Format
from dragoman.formats.registry import find_format
from dragoman.model.failures import FileError
from dragoman.model.items import STATE_FOLDER, Config, Item, is_lockfile, lockfile_of
from dragoman.model.locales import locale_key
from dragoman.model.plans import Orphan
from dragoman.model.records import file_digest
from dragoman.repository.tree import Changes, Tree, shared_tail
from dragoman.state.lockfile import LockSummary, read_summary
from dragoman.state.sketches import SIMILAR, grown_from, most_alike, similarity, sketch_file

_LOCKFILE = re.compile(rf"{re.escape(STATE_FOLDER)}/(.+)\.lock", re.DOTALL)
# A file that kept its name needs less in common with its former self than another does.
_SIMILAR_WITH_SAME_NAME = 0.2


def unclaimed_targets(tree: Tree, config: Config) -> dict[str, LockSummary]:
    """The targets of lockfiles that belong to no item.

    Anyone can write a lockfile, so one counts only if Dragoman could have written its target.
    """
    sources = {item.source for item in config.items}
    locales = set(map(locale_key, config.selected_locales))
    found = {}
    unlisted = {_folded(path): path for path in config.lockfiles if path not in tree.paths()}
    for path in sorted(filter(is_lockfile, tree.paths())):
        name = _LOCKFILE.fullmatch(path)
        if name is None or path in config.lockfiles or (target := name[1]) in sources:
            continue
        # macOS opens a file by any spelling of its name, so this may be an item's after all.
        if (twin := unlisted.get(_folded(path))) and _is_readable(tree, twin) and tree.read(twin):
            continue
        # The lockfile of a locale that is still in its source file says who wrote those texts.
        if (file := _file_of(target)) != target and (file in sources or file in tree.paths()):
            continue
        if _is_translatable(file) and _is_readable(tree, target) and _is_readable(tree, path):
            summary, is_damaged = read_summary(path, tree.read(path) or b"")
            if not locales or locale_key(summary.locale) in locales:
                found[target] = replace(summary, has_human_text=True) if is_damaged else summary
    return found


def _folded(path: str) -> str:
    return unicodedata.normalize("NFC", path).casefold()


def orphan_of(tree: Tree, config: Config, target: str, summary: LockSummary) -> Orphan:
    """With the files to remove, or else the reason to keep them."""
    orphan = Orphan(summary.source, target, summary.locale, [])
    # Under a pattern that matches nothing, the target may have moved with its source's folder.
    if tree.read(target) is None and not unmatched_pattern(config, summary.source):
        return replace(orphan, removable=[lockfile_of(target)])
    if summary.source in tree.paths():
        cause = "L10N.md no longer asks for it, though its source is still there"
    elif _is_unlisted(tree, summary.source):
        cause = "its source is ignored by git, or behind a symbolic link or in a submodule"
    elif unmatched := unmatched_pattern(config, summary.source):
        return replace(orphan, reason=f"its source is gone, but {unmatched}")
    elif not _is_machine_made(tree, target, summary):
        cause = "its source is gone, but it holds human text"
    else:
        return replace(orphan, removable=[target, lockfile_of(target)])
    return replace(orphan, reason=f"{cause}; delete it if it is not needed")


def remove_orphan(tree: Tree, orphan: Orphan) -> Changes:
    """Looks again, since someone may have edited the target after the survey."""
    if not orphan.removable or not _is_readable(tree, orphan.target):
        return {}
    path = lockfile_of(orphan.target)
    summary, is_damaged = read_summary(path, tree.read(path) or b"")
    if is_damaged:
        return {}
    if tree.read(orphan.target) is None:
        return {path: None}
    is_unwanted = orphan.target in orphan.removable and summary.source not in tree.paths()
    if is_unwanted and _is_machine_made(tree, orphan.target, summary):
        return {orphan.target: None, path: None}
    return {}


def holds_only_model_text(tree: Tree, target: str) -> bool:
    """As its lockfile says, for a target whose source may be gone."""
    path = lockfile_of(target)
    if not (_is_readable(tree, target) and _is_readable(tree, path) and (lock := tree.read(path))):
        return False
    summary, is_damaged = read_summary(path, lock)
    return not is_damaged and _is_machine_made(tree, target, summary)


def find_moves(
    tree: Tree, new: Sequence[Item], unclaimed: Mapping[str, LockSummary]
) -> dict[str, str]:
    """By the id of a new item, the unclaimed target that holds its translation."""
    groups: defaultdict[tuple[str, Format | None], tuple[list[Item], dict[str, LockSummary]]]
    groups = defaultdict(lambda: ([], {}))
    for item in new:
        groups[locale_key(item.locale), find_format(item.target)][0].append(item)
    for target, summary in unclaimed.items():
        if _is_translation(tree, target, summary):
            groups[locale_key(summary.locale), find_format(_file_of(target))][1][target] = summary
    moves: dict[str, str] = {}
    taken = set()
    for items, summaries in groups.values():
        for item, old in _candidates(tree, items, summaries) if summaries else ():
            if item.id not in moves and old not in taken and _fits(tree, item.target, old):
                moves[item.id] = old
                taken.add(old)
    return moves


def names_locale(path: str, locale: str) -> bool:
    return f"-{locale_key(locale)}-" in f"-{re.sub(r'[/._]', '-', path.lower())}-"


def _candidates(
    tree: Tree, items: list[Item], summaries: Mapping[str, LockSummary]
) -> Iterator[tuple[Item, str]]:
    """The surest first: the same source path, equal content, the same name, similar content."""
    by_source = {summary.source: target for target, summary in summaries.items()}
    yield from ((item, by_source[item.source]) for item in items if item.source in by_source)

    gone = [target for target, summary in summaries.items() if summary.source not in tree.paths()]
    by_digest = defaultdict(list)
    for target in gone:
        by_digest[summaries[target].source_digest].append(target)
    sources = [source_part(item, tree.read(item.source) or b"") for item in items]
    equal = [
        (item, old)
        for item, source in zip(items, sources, strict=True)
        for old in by_digest.get(file_digest(source), ())
    ]
    yield from sorted(
        equal, key=lambda pair: -shared_tail(pair[0].source, summaries[pair[1]].source)
    )

    old = {index: summaries[target].sketch for index, target in enumerate(gone)}
    new = {index: sketch_file(source) for index, source in enumerate(sources)}
    for i, j in most_alike(old, new, _SIMILAR_WITH_SAME_NAME):
        has_same_name = shared_tail(items[j].source, summaries[gone[i]].source)
        if has_same_name or similarity(old[i], new[j]) >= SIMILAR:
            yield items[j], gone[i]
    if old:
        yield from ((items[j], gone[i]) for i, j in grown_from(old, dict(enumerate(sources))))


def _file_of(target: str) -> str:
    """The file behind an `Item.recorded_as`."""
    file = target.rpartition(".")[0]
    found = find_format(file)
    return file if found and found.holds_every_locale and not find_format(target) else target


def _is_machine_made(tree: Tree, target: str, summary: LockSummary) -> bool:
    return not summary.has_human_text and file_digest(tree.read(target)) == summary.target_digest


def _is_unlisted(tree: Tree, source: str) -> bool:
    """Whether a file that the tree does not list may be there all the same."""
    if not _is_translatable(source):
        return False
    return not _is_readable(tree, source) or tree.read(source) is not None


def _is_translation(tree: Tree, target: str, summary: LockSummary) -> bool:
    """A file that is not as its lockfile says must at least be named like a translation."""
    is_named_so = names_locale(target, summary.locale)
    return is_named_so or file_digest(tree.read(target)) in ("", summary.target_digest)


def _fits(tree: Tree, target: str, old: str) -> bool:
    """The translation is at one of the two places, or the same at both."""
    return len({file_digest(tree.read(path)) for path in (target, old)} - {""}) == 1


def _is_translatable(path: str) -> bool:
    names = path.lower().split("/")
    is_reserved = ".git" in names or names[0] == STATE_FOLDER or is_l10n_document(path)
    return find_format(path) is not None and not is_reserved and not {"", ".."} & {*names}


def _is_readable(tree: Tree, path: str) -> bool:
    try:
        if tree.crosses_link(path):
            return False
        tree.read(path)
    except FileError:
        return False
    return True
