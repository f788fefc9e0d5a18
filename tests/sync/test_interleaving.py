"""Developers, translators, a model and repeated messages, in any order, on real git and SQL."""

import asyncio
import itertools
from contextlib import AsyncExitStack
from dataclasses import dataclass, field

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from dragoman.service.store.database import open_database
from tests.support.catalog_projects import CatalogProject, as_files

NAMES = ("a", "b")
names = st.sampled_from(NAMES)
MESSAGES = ("SYNC_START", "REPO_PUSH_SYNC", "PUBLISH_BATCH", "CDN_SETUP", "CDN_UPLOAD", "CDN_MERGE")


@dataclass
class Expected:
    """What a key must hold. Every text says who wrote it, and is written once."""

    # On the default branch at the last sync.
    synced: str | None = None
    # The latest human value that the database must show.
    human: str | None = None
    # Whether that is a translator's, and has not been seen on the default branch since.
    is_pending: bool = False
    # The developer's value that stands against it.
    rival: str | None = None
    seen: set[str] = field(default_factory=set)

    def choose(self, value):
        self.human, self.is_pending = value, True

    def see(self, value):
        if value and value.startswith("Developer") and value not in self.seen:
            self.seen.add(value)
            if self.rival or (self.is_pending and self.human not in (self.synced, value)):
                self.rival = value
            else:
                self.human, self.is_pending = value, False
        if value == self.human and not self.rival:
            self.is_pending = False
        self.synced = value


class Interleaving(RuleBasedStateMachine):
    def __init__(self, run, database, folder, name):
        super().__init__()
        self.run = run
        self.numbers = itertools.count()
        self.english = dict.fromkeys(NAMES, "Source")
        self.main = {"a": self.text("Developer")}
        self.app = run(CatalogProject.create(database, folder, name, self.files()))
        self.expected = {name: Expected() for name in NAMES}
        self.drafts = set()
        self.has_branch = False
        self.deliver("SYNC_START")

    def text(self, author):
        return f"{author} {next(self.numbers)}"

    def files(self):
        return {"en.json": self.english, "de.json": self.main}

    def saw_main(self):
        for name, expected in self.expected.items():
            expected.see(self.main.get(name))

    @rule(name=names, webhook_arrives=st.booleans())
    def developer_pushes(self, name, webhook_arrives):
        self.main[name] = self.text("Developer")
        self.app.checkout.push(as_files(self.files()))
        if webhook_arrives:
            self.deliver("REPO_PUSH_SYNC")

    @rule(name=names)
    def source_changes_and_the_model_follows(self, name):
        self.english[name] = self.text("Source")
        self.run(self.app.push(self.files()))
        self.saw_main()
        self.run(self.app.translate({name: self.text("Model")}))
        self.has_branch = True

    @rule(name=names, state=st.sampled_from(["draft", "approved"]))
    def translator_edits(self, name, state):
        value = self.text("Translator")
        self.run(self.app.edit(name, value, state))
        self.expected[name].choose(value)
        if state == "draft":
            self.drafts.add(value)

    @rule(name=names, goes_on=st.booleans())
    def translator_publishes(self, name, goes_on):
        self.translator_edits(name, "approved")
        self.deliver("PUBLISH_BATCH")
        if goes_on:
            self.translator_edits(name, "draft")

    @rule(kind=st.sampled_from(MESSAGES))
    def deliver(self, kind):
        """Under one id for each kind, so that all but the first are redeliveries."""
        self.run(self.app.deliver(kind, message_id=f"{self.app.project.id}/{kind}"))
        if not kind.startswith("CDN"):
            self.saw_main()
        if kind == "PUBLISH_BATCH":
            self.has_branch = self.app.checkout.tip() is not None

    @precondition(lambda self: self.has_branch)
    @rule(style=st.sampled_from(["merge", "squash"]), webhook_arrives=st.booleans())
    def pull_request_is_merged(self, style, webhook_arrives):
        checkout = self.app.checkout
        if not checkout.is_mergeable():
            # The session that follows a push brings the branch up to date.
            self.deliver("REPO_PUSH_SYNC")
            self.run(self.app.translate({}))
        if checkout.is_mergeable():
            checkout.merge(style)
            self.main = self.app.in_git("main")
        if webhook_arrives:
            self.deliver("REPO_PUSH_SYNC")

    @precondition(lambda self: self.has_branch)
    @rule()
    def pull_request_is_thrown_away(self):
        self.app.checkout.delete_branch()
        self.has_branch = False

    @precondition(lambda self: any(key.rival for key in self.expected.values()))
    @rule(choice=st.sampled_from(["repository", "database", "manual"]))
    def translator_resolves(self, choice):
        name, conflict = min(self.run(self.app.conflicts()).items())
        expected, merge = self.expected[name], self.text("Translator")
        self.run(self.app.resolve([conflict.id], choice, merge))
        chosen = {"repository": expected.rival, "database": expected.human, "manual": merge}[choice]
        expected.rival = None
        expected.choose(chosen)
        self.drafts.discard(chosen)
        assert self.run(self.app.activity("CONFLICT_RESOLVED"))[-1].details["value"] == chosen

    @invariant()
    def no_human_value_vanishes(self):
        rows = self.run(self.app.keys())
        for name, expected in self.expected.items():
            assert expected.human in (None, rows[name].value)

    @invariant()
    def conflicts_are_exactly_the_true_ones(self):
        found = self.run(self.app.conflicts())
        assert {name: (c.repository, c.database) for name, c in found.items()} == {
            name: (key.rival, key.human) for name, key in self.expected.items() if key.rival
        }

    @invariant()
    def the_cdn_serves_no_draft(self):
        assert self.drafts.isdisjoint((self.run(self.app.cdn()) or {}).values())

    def teardown(self):
        """At rest, the three places agree."""
        if self.has_branch:
            self.pull_request_is_merged("squash", webhook_arrives=False)
        self.deliver("REPO_PUSH_SYNC")
        self.no_human_value_vanishes()
        self.conflicts_are_exactly_the_true_ones()
        while any(key.rival for key in self.expected.values()):
            self.translator_resolves("database")
        rows = self.run(self.app.keys())
        values = {name: row.value for name, row in rows.items() if row.value}
        for name, value in values.items():
            self.run(self.app.edit(name, value))
        self.run(self.app.publish())
        if self.app.checkout.tip() and self.app.checkout.is_mergeable():
            self.run(self.app.merge())
        assert self.app.in_git("main") == self.run(self.app.cdn()) == values
        assert self.run(self.app.values()) == {
            name: (values.get(name), "approved" if name in values else "untranslated")
            for name in NAMES
        }
        assert self.run(self.app.conflicts()) == {}


def test_any_interleaving_keeps_human_text_and_comes_to_rest(database_url, tmp_path):
    projects = (f"app{number}" for number in itertools.count())
    stack = AsyncExitStack()
    with asyncio.Runner() as runner:
        database = runner.run(stack.enter_async_context(open_database(database_url)))
        try:
            run_state_machine_as_test(
                lambda: Interleaving(runner.run, database, tmp_path, next(projects)),
                settings=settings(max_examples=10, stateful_step_count=20),
            )
        finally:
            runner.run(stack.aclose())
