"""Adjusts the links of saved pages and checks them, while a run waits for its model anyway."""

import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from dragoman.check.early import EarlyChecks
from dragoman.links.lookup import HEADINGS, Lookups
from dragoman.links.record import LinkRecord
from dragoman.model.items import Config, Item
from dragoman.model.plans import Work
from dragoman.model.reports import ItemReport
from dragoman.repository.tree import Changes
from dragoman.repository.working_tree import WorkingTree
from dragoman.sessions.local import LocalWorkspace
from dragoman.sessions.offline import save_links, with_link_news
from dragoman.state.lockfile import read_summary
from dragoman.state.pages.rows import release_pages


class FollowUp:
    def __init__(
        self,
        tree: WorkingTree,
        config: Config,
        work: Iterable[Work],
        checks: EarlyChecks,
        validation_timeout: float,
    ) -> None:
        self._tree, self._config, self._checks = tree, config, checks
        self._timeout = validation_timeout
        self._relinked: list[ItemReport] = []
        self.workspace = LocalWorkspace(tree, config, self._after_save)
        self._lookups = Lookups(tree)
        pages = [one.item for one in work if one.item.site]
        self._unsaved = {page.lockfile: page for page in pages}
        self._unwritten = {page.target for page in pages if page.target not in tree.paths()}
        # By a target that has yet to be written, saved pages that are to link to it.
        self._waiting = defaultdict[str, list[tuple[Item, list[str]]]](list)
        self._lock = threading.Lock()

    def finish(self, reports: list[ItemReport]) -> list[ItemReport]:
        """Adjusts the remaining links, and amends the run's reports."""
        reports = with_link_news(reports, self._relinked)
        return save_links(self.workspace, self._tree, self._config, reports, self._timeout)

    def _after_save(self, changes: Changes) -> None:
        for path, content in changes.items():
            if content and (page := self._unsaved.pop(path, None)):
                for ready in self._ready_after(page, list(self._linked_targets(page, content))):
                    self._settle(ready)

    def _linked_targets(self, page: Item, lockfile: bytes) -> Iterator[str]:
        lookup = self._lookups.of(page)
        summary, _ = read_summary(page.lockfile, lockfile)
        for question in LinkRecord.read(summary.links).questions:
            found = lookup.find(question.removeprefix(HEADINGS))
            if found and found.path in lookup.pages.targets:
                yield lookup.pages.targets[found.path]

    def _ready_after(self, saved: Item, linked: list[str]) -> list[Item]:
        ready = []
        with self._lock:
            self._unwritten.discard(saved.target)
            for page, targets in [(saved, linked), *self._waiting.pop(saved.target, ())]:
                if left := [target for target in targets if target in self._unwritten]:
                    self._waiting[left[0]].append((page, left))
                else:
                    ready.append(page)
        return ready

    def _settle(self, page: Item) -> None:
        # A validation command may take minutes, and is not run more often than it has to be.
        if page.validation is None:
            alone = replace(self._config, items=[page])
            reports = save_links(self.workspace, self._tree, alone, [], self._timeout)
            self._relinked += [report for report in reports if not report.error]
        self._checks.make(self._tree, page)
        release_pages(page)
