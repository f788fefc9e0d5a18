"""A survey of a local checkout, with what git adds to the files in its folder."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from dragoman.model.cache import LruCache
from dragoman.model.digests import digest
from dragoman.model.failures import FileError, Finding
from dragoman.model.items import STATE_FOLDER, Config, Item, lockfile_of
from dragoman.model.plans import Redo, Survey
from dragoman.model.records import file_digest
from dragoman.repository.checkout import CheckoutError
from dragoman.repository.tree import AmendedTree, Changes, Tree
from dragoman.repository.working_tree import WorkingTree
from dragoman.state.survey import survey

_IGNORE_FILE = f"{STATE_FOLDER}/.gitignore"
_TRACK_LOCKFILES = b"""# Lockfiles belong in git, whatever other rules say.
!.gitignore
!*/
!*.lock
/.drafts/
"""
# So many targets are named in a warning each, and the rest counted.
_NAMED_TARGETS = 10
# The command surveys its checkout, and then so does its session.
_returning = LruCache[Survey](1)


class CheckoutSurvey(NamedTuple):
    # Without the items that a sparse checkout leaves out, and with warnings about the checkout.
    config: Config
    survey: Survey
    # Lockfiles as history corrects them, and the rules that make git track lockfiles.
    # The survey assumes that they are written.
    lockfiles: Changes


def survey_checkout(
    tree: WorkingTree,
    config: Config,
    redo: Redo,
    *,
    to_translate: bool = True,
    before_history: Callable[[Survey], None] = lambda _: None,
) -> CheckoutSurvey:
    """Texts that return from history are looked for only when it is `to_translate`."""
    config = _within_sparse_checkout(tree, config)
    found = survey(tree, config, redo)
    before_history(found)
    lockfiles, cut_off = _corrected_lockfiles(tree, config, found)
    if lockfiles:
        found = survey(AmendedTree(tree, lockfiles), config, redo)
    if to_translate:
        found = with_texts_from_history(tree, AmendedTree(tree, lockfiles), config, found, redo)
    rules, ignored = _tracking(tree, config)
    warnings = [*config.warnings, *_shallow_warnings(cut_off), *ignored]
    return CheckoutSurvey(replace(config, warnings=warnings), found, {**lockfiles, **rules})


def with_texts_from_history(
    checkout: WorkingTree, tree: Tree, config: Config, found: Survey, redo: Redo
) -> Survey:
    """Git keeps them all the same, so a history that cannot be read does not stop the run."""
    try:
        if not found.work or (past := checkout.past()) is None:
            return found

        from dragoman.state.evidence.returning import with_returning_texts

        key = checkout.root, past.heads, redo, _all_files(tree, config, found)
        known = _returning.get(key, lambda: with_returning_texts(tree, past, config, found, redo))
        fixes = {one.target: one.fixes for one in known.orphans}
        orphans = [replace(one, fixes=fixes.get(one.target, [])) for one in found.orphans]
        texts = {one.item.id: one for one in known.work}
        pairs = [(one, texts.pop(one.item.id)) for one in found.work]
        work = [
            replace(one, returning=dated.returning, earlier_sources=dated.earlier_sources)
            for one, dated in pairs
        ]
        # What is left goes to pages that were current.
        work += [one for one in known.work if one.item.id in texts]
        current = [item for item in found.current if item.id not in texts]
        return replace(found, work=work, current=current, orphans=orphans)
    except CheckoutError as error:
        message = f"no earlier translation can return: {error}"
        warning = Finding("checkout", message, is_error=False)
        return replace(found, findings=[*found.findings, warning])


def _all_files(tree: Tree, config: Config, found: Survey) -> Hashable:
    """Changes with whatever the search for returning texts reads outside history."""
    paths = [path for one in config.items for path in (one.source, one.target, one.lockfile)]
    left = [one.target for one in found.orphans]
    left += [one.moved_from for one in found.work if one.moved_from]
    digests = []
    for path in dict.fromkeys([*paths, *left, *map(lockfile_of, left)]):
        with suppress(FileError):
            digests += [path, file_digest(tree.read(path))]
    return digest(*digests), tuple(one.item for one in found.work)


def _within_sparse_checkout(tree: WorkingTree, config: Config) -> Config:
    """The items whose source or target is in the folder. Their other files are read from git."""
    if not (hidden := tree.hidden()):
        return config
    items = [
        item
        for item in config.items
        if item.source not in hidden or (item.target in tree.paths() and item.target not in hidden)
    ]
    tree.prefetch(path for item in items for path in (item.source, item.target, item.lockfile))
    if not (left_out := len(config.items) - len(items)):
        return config
    message = (
        f"{left_out} of {len(config.items)} translations lie outside the sparse checkout, and are "
        "neither checked nor updated; `git sparse-checkout add` brings a folder in"
    )
    warning = Finding("checkout", message, is_error=False)
    return replace(config, items=items, warnings=[*config.warnings, warning])


def _corrected_lockfiles(
    tree: WorkingTree, config: Config, found: Survey
) -> tuple[Changes, list[Item]]:
    """Also the items that a shallow clone has too little history for."""
    if not (found.work or found.undated) or (past := tree.past()) is None:
        return {}, []
    undatable = found.undated if past.history.clone.is_shallow else []
    items = [*(work.item for work in found.work), *([] if undatable else found.undated)]
    if not items:
        return {}, undatable

    from dragoman.state.evidence.lockfiles import correct_lockfiles

    lockfiles, cut_off = correct_lockfiles(tree, past, config, items)
    return lockfiles, [*cut_off, *undatable]


def _tracking(tree: WorkingTree, config: Config) -> tuple[Changes, list[Finding]]:
    """A rule such as `*.lock` is overruled. Git allows that for all but the folder itself."""
    if not tree.would_ignore(item.lockfile for item in config.items):
        return {}, []
    if tree.would_ignore([f"{STATE_FOLDER}/"]):
        message = (
            f"git ignores {STATE_FOLDER}/, so other clones cannot tell a model's text from a "
            f"person's; add the line `!{STATE_FOLDER}/` to .gitignore"
        )
        return {}, [Finding("checkout", message, is_error=False)]
    return {} if tree.read(_IGNORE_FILE) else {_IGNORE_FILE: _TRACK_LOCKFILES}, []


def _shallow_warnings(items: list[Item]) -> list[Finding]:
    cause = "this clone's history is too short to show which source {} written for; {}"
    remedy = "`git fetch --unshallow` brings the rest"
    warnings = [
        Finding("checkout", cause.format("its texts were", remedy), item.target, is_error=False)
        for item in items[:_NAMED_TARGETS]
    ]
    if more := len(items) - len(warnings):
        message = cause.format(f"{more:,} more targets were", remedy)
        warnings.append(Finding("checkout", message, is_error=False))
    return warnings
