"""Developers, translators, a model and repeated messages, in any order, on real git and SQL.

Of the two keys, "a" is renamed and moved between groups, and "b" is an element of an array.
"""

import asyncio
import itertools
from contextlib import AsyncExitStack
from dataclasses import dataclass, field

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from dragoman.service.store.database import open_database
from tests.support.catalog_projects import CatalogProject, as_files, l10n

NAMES = ("a", "b")
names = st.sampled_from(NAMES)
MESSAGES = ("SYNC_START", "REPO_PUSH_SYNC", "PUBLISH_BATCH", "CDN_SETUP", "CDN_UPLOAD", "CDN_MERGE")


def flat(content, name=""):
    """The texts of a JSON catalog, by key."""
    if isinstance(content, list):
        found = (flat(element, f"{name}[{index}]") for index, element in enumerate(content))
    elif isinstance(content, dict):
        found = (flat(member, f"{name}.{key}".lstrip(".")) for key, member in content.items())
    else:
        return {name: content} if content else {}
    return {key: text for texts in found for key, text in texts.items()}


@dataclass
class Expected:
    """What a key must hold. Every text says who wrote it and for which key, and is written once."""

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
        self.folder, self.place_of_a, self.before_b = "app", ("a",), []
        self.english = {name: self.text("Source", name) for name in NAMES}
        self.main = {"a": self.text("Developer", "a")}
        self.app = run(CatalogProject.create(database, folder, name, self.files()))
        self.expected = {name: Expected() for name in NAMES}
        self.drafts = set()
        self.has_branch = False
        self.deliver("SYNC_START")
        self.ids = {name: row.id for name, row in self.by_name(run(self.app.keys())).items()}

    def text(self, author, name):
        return f"{author} {next(self.numbers)} {name}"

    def key(self, name):
        return ".".join(self.place_of_a) if name == "a" else f"list[{len(self.before_b)}]"

    def catalog(self, texts, before_b):
        content = {"list": [*before_b, texts["b"]]} if "b" in texts else {}
        if text := texts.get("a"):
            *groups, key = self.place_of_a
            content |= {groups[0]: {key: text}} if groups else {key: text}
        return content

    def source(self):
        return {f"{self.folder}/en.json": self.catalog(self.english, self.before_b)}

    def files(self):
        sources = {f"{self.folder}/en.json": f"{self.folder}/{{locale}}.json"}
        target = self.catalog(self.main, [""] * len(self.before_b))
        return {"L10N.md": l10n(sources=sources), **self.source(), f"{self.folder}/de.json": target}

    def in_main(self):
        """A text is at its key, or at an earlier one where the target has yet to follow."""
        texts = flat(self.app.in_git("main", f"{self.folder}/de.json"))
        placed = [texts.get(self.key(name)) for name in NAMES]
        return {text[-1]: text for text in [*texts.values(), *placed] if text}

    def by_name(self, by_key):
        return {name: by_key[self.key(name)] for name in NAMES if self.key(name) in by_key}

    def rearranged(self, files):
        """Translators know a key by its name, so this push's webhook always arrives."""
        self.run(self.app.push(files))
        self.saw_main()

    @rule(into_a_group=st.booleans(), target_follows=st.booleans())
    def key_is_renamed(self, into_a_group, target_follows):
        self.deliver("REPO_PUSH_SYNC")
        key = f"a{next(self.numbers)}"
        self.place_of_a = ("group", key) if into_a_group else (key,)
        self.rearranged(self.files() if target_follows else self.source())

    @rule(target_follows=st.booleans())
    def element_is_inserted(self, target_follows):
        self.deliver("REPO_PUSH_SYNC")
        # Without a lockfile, a merge of the branches cannot tell that the target is behind.
        lockfile = self.app.checkout.read(f".dragoman/{self.folder}/de.json.lock", "main")
        target_follows = target_follows or (self.has_branch and not lockfile)
        self.before_b.insert(0, f"Element{next(self.numbers)}")
        self.rearranged(self.files() if target_follows else self.source())

    @rule(lockfile_follows=st.booleans())
    def files_are_moved(self, lockfile_follows):
        old, self.folder = self.folder, f"app{next(self.numbers)}"
        moves = {f"{old}/{name}": f"{self.folder}/{name}" for name in ("en.json", "de.json")}
        if lockfile_follows:
            moves[f".dragoman/{old}/de.json.lock"] = f".dragoman/{self.folder}/de.json.lock"
        files = {"L10N.md": self.files()["L10N.md"]}
        for path, new_path in moves.items():
            if content := self.app.checkout.read(path, "main"):
                files |= {path: None, new_path: content}
        self.rearranged(files)

    def saw_main(self):
        for name, expected in self.expected.items():
            expected.see(self.main.get(name))

    @rule(name=names, webhook_arrives=st.booleans())
    def developer_pushes(self, name, webhook_arrives):
        self.main[name] = self.text("Developer", name)
        self.app.checkout.push(as_files(self.files()))
        if webhook_arrives:
            self.deliver("REPO_PUSH_SYNC")

    @rule(name=names)
    def source_changes_and_the_model_follows(self, name):
        self.english[name] = self.text("Source", name)
        self.run(self.app.push(self.files()))
        self.saw_main()
        self.run(self.app.translate({self.key(name): self.text("Model", name)}))
        self.has_branch = True

    @rule(name=names, state=st.sampled_from(["draft", "approved"]))
    def translator_edits(self, name, state):
        value = self.text("Translator", name)
        self.run(self.app.edit(self.key(name), value, state))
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
            self.main = self.in_main()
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
        name, conflict = min(self.by_name(self.run(self.app.conflicts())).items())
        expected, merge = self.expected[name], self.text("Translator", name)
        self.run(self.app.resolve([conflict.id], choice, merge))
        chosen = {"repository": expected.rival, "database": expected.human, "manual": merge}[choice]
        expected.rival = None
        expected.choose(chosen)
        self.drafts.discard(chosen)
        assert self.run(self.app.activity("CONFLICT_RESOLVED"))[-1].details["value"] == chosen

    @invariant()
    def no_human_value_vanishes(self):
        rows = self.by_name(self.run(self.app.keys()))
        for name, expected in self.expected.items():
            assert expected.human in (None, rows[name].value)

    @invariant()
    def keys_keep_their_ids(self):
        rows = self.by_name(self.run(self.app.keys()))
        assert {name: row.id for name, row in rows.items()} == self.ids

    @invariant()
    def no_text_is_under_another_key(self):
        values = {key: row.value for key, row in self.run(self.app.keys()).items() if row.value}
        for key, text in [*values.items(), *flat(self.run(self.app.cdn())).items()]:
            assert key == self.key(text[-1])

    @invariant()
    def conflicts_are_exactly_the_true_ones(self):
        found = self.run(self.app.conflicts())
        assert {key: (c.repository, c.database) for key, c in found.items()} == {
            self.key(name): (key.rival, key.human)
            for name, key in self.expected.items()
            if key.rival
        }

    @invariant()
    def the_cdn_serves_no_draft(self):
        assert self.drafts.isdisjoint(flat(self.run(self.app.cdn())).values())

    def teardown(self):
        """At rest, the three places agree."""
        if self.has_branch:
            self.pull_request_is_merged("squash", webhook_arrives=False)
        self.deliver("REPO_PUSH_SYNC")
        self.no_human_value_vanishes()
        self.conflicts_are_exactly_the_true_ones()
        while any(key.rival for key in self.expected.values()):
            self.translator_resolves("database")
        rows = self.by_name(self.run(self.app.keys()))
        values = {name: row.value for name, row in rows.items() if row.value}
        for name, value in values.items():
            self.run(self.app.edit(self.key(name), value))
        self.run(self.app.publish())
        if self.app.checkout.tip() and self.app.checkout.is_mergeable():
            self.run(self.app.merge())
        assert self.in_main() == self.by_name(flat(self.run(self.app.cdn()))) == values
        assert self.by_name(self.run(self.app.values())) == {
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
                # Shrinking a failure would take many minutes.
                settings=settings(max_examples=10, stateful_step_count=20, phases=[Phase.generate]),
            )
        finally:
            runner.run(stack.aclose())
