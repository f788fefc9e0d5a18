"""How a developer merges two branches, and settles what git cannot."""

import json
from contextlib import suppress

from tests.support.histories import site
from tests.support.histories.branches.locales import is_well_formed, locale_of
from tests.support.histories.sentences import sources_in
from tests.support.histories.team import InapplicableError, given


def settled(git, ours, theirs, base=None):
    """Catalogs are merged by key and pages by line. In a conflict, `theirs` is taken."""
    commits = base or git.repository.merge_base(ours, theirs), ours, theirs
    files = git.merged(ours, theirs, base=base)
    if files is None:
        files, other = (given(git.merged(ours, theirs, side, base)) for side in ("theirs", "ours"))
        start, our, their = (_named_as(files, git.files(commit)) for commit in commits)
        for path in [path for path in files if files[path] != other.get(path)]:
            given(path in our and path in their)
            if path.endswith(".lock"):
                files[path] = their[path]
            elif not site.is_page(path):
                sides = (json.loads(side.get(path, "{}")) for side in (start, our, their))
                files[path] = site.as_json(_by_key(*sides))
    found = [one[:2] for path in site.source_paths(files) for one in sources_in(files[path])]
    wanted = _by_key(*(_versions(git.files(commit)) for commit in commits))
    given(is_well_formed(files) and sorted(found) == sorted(wanted.items()))
    return files


def with_sides_taken(git, ours, theirs, files, target, lockfile):
    """For each target and lockfile that both have changed, one of the `sides` below."""
    commits = git.repository.merge_base(ours, theirs), ours, theirs
    start, our, their = (_named_as(files, git.files(commit)) for commit in commits)
    sides = {"main": our, "feature": their, "main-hunks": git.merged(ours, theirs, "ours")}
    sides |= {"feature-hunks": files, "both": git.merged(ours, theirs, "union")}
    contested = (
        p for p in files if locale_of(p) and start.get(p) not in (our.get(p), their.get(p))
    )
    taken = {
        path: sides[lockfile if path.endswith(".lock") else target][path] for path in contested
    }
    return files | taken


def replay(git, tip, branch, files, may_squash=True):
    """Adds the commits of `tip` to `branch`, as a rebase does, so that it ends with `files`.

    After a conflict they become one, or else each has its own conflicts settled.
    """
    start = git.tip(branch)
    own = [one for one in git.first_parents(tip) if not contains(git, start, one)]
    for commit in reversed(own):
        # A merge of the branch itself is left out.
        if not any(contains(git, start, one) for one in git.repository[commit].parent_ids[1:]):
            picked = git.merged(git.tip(branch), commit, base=git.parent(commit))
            if picked is None and not may_squash:
                with suppress(InapplicableError):
                    picked = settled(git, git.tip(branch), commit, git.parent(commit))
            if picked and is_well_formed(picked):
                message, at_once = git.repository[commit].message, git.tip(branch) != start
                git.commit(picked, message, branch, picking=commit, at_once=at_once)
    if git.files(git.tip(branch)) != files:
        git.point(branch, start)
        git.commit(files, "rebase with conflicts", branch, picking=tip)


def contains(git, commit, ancestor):
    return commit == ancestor or git.repository.descendant_of(commit, ancestor)


def _named_as(merged, files):
    """Each under the name that it has after the merge, which follows a move on either side."""
    names = {path.replace("-moved", ""): path for path in merged}
    return files | {
        names[first]: text
        for path, text in files.items()
        if (first := path.replace("-moved", "")) in names and names[first] not in files
    }


def _by_key(start, ours, theirs):
    is_reordered = [k for k in theirs if k in start] != [k for k in start if k in theirs]
    keys = theirs | ours if is_reordered else ours | theirs
    chosen = {k: (ours if theirs.get(k) == start.get(k) else theirs).get(k) for k in keys}
    return {key: value for key, value in chosen.items() if value is not None}


def _versions(files):
    return {name: one.version for name, (_, one) in site.todays_sentences(files).items()}
