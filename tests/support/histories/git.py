"""A real git repository, whose commits are read and written as text by path."""

import pygit2
from pygit2.enums import FileMode, MergeFavor

MAIN = "main"


class Git:
    def __init__(self, folder, bare):
        self.folder = folder
        self.repository = pygit2.init_repository(folder, bare=bare, initial_head=MAIN)
        self._now = 1_700_000_000

    def tip(self, branch=MAIN):
        found = self.repository.references.get(f"refs/heads/{branch}")
        return found and found.target

    def tips(self):
        return {name: self.tip(name) for name in self.repository.branches.local}

    def point(self, branch, commit):
        """None deletes the branch."""
        if commit:
            self.repository.references.create(f"refs/heads/{branch}", commit, force=True)
        elif self.tip(branch):
            self.repository.references.delete(f"refs/heads/{branch}")

    def parent(self, commit):
        return next(iter(self.repository[commit].parent_ids), None)

    def first_parents(self, commit):
        while commit:
            yield commit
            commit = self.parent(commit)

    def files(self, commit):
        index = pygit2.Index()
        if commit:
            index.read_tree(self.repository[commit].tree)
        return self._texts(index)

    def commit(self, files, message, branch=MAIN, merging=None, picking=None, at_once=False):
        """A commit that is picked keeps the time at which it was written.

        One follows the other by a minute, or `at_once`, as in a rebase that meets no conflict.
        """
        index = pygit2.Index()
        for path, text in files.items():
            index.add(pygit2.IndexEntry(path, self.repository.create_blob(text), FileMode.BLOB))
        self._now += 0 if at_once else 60
        person = pygit2.Signature("Person", "person@example.invalid", self._now, 0)
        author = self._author(picking) if picking else person
        parents = [parent for parent in (self.tip(branch), merging) if parent]
        tree = index.write_tree(self.repository)
        name = f"refs/heads/{branch}"
        return self.repository.create_commit(name, author, person, message, tree, parents)

    def merged(self, ours, theirs, favor="normal", base=None):
        """The files of a merge, or None for a conflict that `favor` does not settle."""
        base = base or self.repository.merge_base(ours, theirs)
        trees = (self.repository[commit].tree for commit in (base, ours, theirs))
        index = self.repository.merge_trees(*trees, favor=MergeFavor[favor.upper()])
        return None if index.conflicts else self._texts(index)

    def _author(self, commit):
        """Dragoman's commits have the real time, which is far ahead of these people's."""
        own, *earlier = (self.repository[one].author for one in self.first_parents(commit))
        time = next(one.time for one in (own, *earlier) if one.time <= self._now)
        return pygit2.Signature(own.name, own.email, time, 0)

    def _texts(self, index):
        return {entry.path: self.repository[entry.id].data.decode() for entry in index}
