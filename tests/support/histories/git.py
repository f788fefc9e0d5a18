"""A real git repository, whose commits are read and written as text by path."""

import itertools

import pygit2
from pygit2.enums import FileMode, MergeFavor

MAIN = "main"


class Git:
    def __init__(self, folder, bare):
        self.folder = folder
        self.repository = pygit2.init_repository(folder, bare=bare, initial_head=MAIN)
        self._clock = itertools.count(1_700_000_000, 60)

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

    def commit(self, files, message, branch=MAIN, merging=None, picking=None):
        """A commit that is picked keeps the time at which it was written."""
        index = pygit2.Index()
        for path, text in files.items():
            index.add(pygit2.IndexEntry(path, self.repository.create_blob(text), FileMode.BLOB))
        person = pygit2.Signature("Person", "person@example.invalid", next(self._clock), 0)
        author = self.repository[picking].author if picking else person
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

    def _texts(self, index):
        return {entry.path: self.repository[entry.id].data.decode() for entry in index}
