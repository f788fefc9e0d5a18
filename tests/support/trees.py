"""A repository in memory, and a session over it that needs neither a model nor a server."""

from dataclasses import dataclass, field
from functools import partial

from dragoman.config.loading import load_config
from dragoman.model.plans import Assembly, Redo
from dragoman.sessions.finishing import changes_for_all, link_edits
from dragoman.state.assembly import assemble_item
from dragoman.state.orphans import remove_orphan
from dragoman.state.planning import plan_item
from dragoman.state.survey import survey
from dragoman.translation.doubting import judge_for
from tests.support import folders
from tests.support.model import scramble

l10n = partial(folders.l10n, sources={"en/**/*": "{locale}/{relpath}"})


class MemoryTree:
    """Takes text or bytes by path. Indexing gives and sets text."""

    def __init__(self, files=()):
        self.files = {}
        self.apply(dict(files))

    def paths(self):
        return self.files.keys()

    def links(self):
        return ()

    def read(self, path):
        return self.files.get(path)

    def crosses_link(self, path):
        return False

    def versions(self):
        return dict(self.files)

    def copy_to(self, folder, paths=None):
        for path in self.files if paths is None else paths:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(self.files[path])

    def apply(self, changes):
        for path, content in changes.items():
            if content is None:
                self.files.pop(path, None)
            else:
                self.files[path] = content.encode() if isinstance(content, str) else content

    def copy(self):
        return MemoryTree(self.files)

    def edit(self, path, old, new):
        assert old in self[path], f"{old!r} is not in {path}:\n{self[path]}"
        self[path] = self[path].replace(old, new, 1)

    def move(self, old, new):
        self.files[new] = self.files.pop(old)

    def __getitem__(self, path):
        return self.files[path].decode()

    def __setitem__(self, path, content):
        self.apply({path: content})


@dataclass
class Run:
    needs: list = field(default_factory=list)
    changes: dict = field(default_factory=dict)
    findings: list = field(default_factory=list)
    replacements: list = field(default_factory=list)
    orphans: list = field(default_factory=list)

    @property
    def sent(self):
        return [need.phrase.text for need in self.needs]

    @property
    def codes(self):
        return [finding.code for finding in self.findings]


def translate_tree(tree, redo=Redo.NOTHING, translate=scramble, locales=()):
    """Brings the tree up to date, and tells what that took."""
    return carry_out(tree, survey(tree, load_config(tree, locales=locales), redo), redo, translate)


def carry_out(tree, found, redo=Redo.NOTHING, translate=scramble):
    run = Run(findings=list(found.findings), orphans=found.orphans)
    for work in found.work:
        needs = plan_item(tree, work, redo).needs
        replies = {need.id: translate(need.phrase.text) for need in needs}
        assembly = assemble_item(tree, work, replies, redo, judge_for(work.item))
        assert isinstance(assembly, Assembly), assembly
        tree.apply(assembly.changes)
        run.needs += needs
        run.changes |= assembly.changes
        run.findings += assembly.findings
        run.replacements += assembly.replacements
    for orphan in found.orphans:
        removals = remove_orphan(tree, orphan)
        tree.apply(removals)
        run.changes |= removals
    config = load_config(tree, locales=sorted({work.item.locale for work in found.work}))
    relinked = changes_for_all(tree, link_edits(tree, config, 60))
    tree.apply(relinked)
    run.changes |= relinked
    return run


def translated_tree(files, settings="", targets="de"):
    tree = MemoryTree({"L10N.md": l10n(settings, targets=f"[{targets}]"), **files})
    translate_tree(tree)
    return tree
