"""Takes an agent's translations: checks them, keeps them, and writes the file once it can."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace

from cli.agents.answers import Answer, capped, described, first_page, shortened, without_empty
from dragoman.check.repository import check_repository
from dragoman.model.failures import FileError
from dragoman.model.items import Config, Item
from dragoman.model.plans import Assembly, Need, Redo, Rejection, Work
from dragoman.model.reports import ItemStatus
from dragoman.repository.tree import AmendedTree, Changes, Tree
from dragoman.repository.working_tree import WorkingTree
from dragoman.sessions.agents.assignments import Assignment, version_of
from dragoman.sessions.agents.memories import TreeMemory
from dragoman.sessions.inbox import HandedIn, Inbox
from dragoman.sessions.local import LocalWorkspace
from dragoman.sessions.offline import save_links
from dragoman.state.checkouts import survey_checkout

_KEPT = "The accepted translations are kept."
_RETRY = "call submit_translations again, with no translations"
_CHANGED = (
    f"The source or the target changed since this version was fetched, so nothing was written. "
    f"{_KEPT} Call get_units for this file again, and go on with its new version."
)
_NO_SUCH_UNIT = (
    "this file needs no such unit now: it has been translated, its source changed, or the id is "
    "another file's. get_units gives the present ones"
)
_HUMAN = "a person wrote this unit's text. It is updated only with update_human"
# So many of the agent's own writes may come between fetching units and handing them in.
_VERSIONS_KEPT = 200


@dataclass(frozen=True)
class Submission:
    tree: WorkingTree
    # Of the item's locale, at every path.
    config: Config
    item: Item
    inbox: Inbox
    memory: TreeMemory
    updates_human: bool
    validation_timeout: float

    def hand_in(self, texts: Mapping[str, str], version: str, *, has_lock: bool) -> Answer:
        """What passes is stored before anything else can go wrong."""
        item = self.item
        surveyed = survey_checkout(self.tree, self._own_config, Redo.NOTHING)
        work = next((w for w in surveyed.survey.work if w.item.id == item.id), Work(item, 0))
        tree = AmendedTree(self.tree, surveyed.lockfiles)
        assignment, now = Assignment(tree, work, self.updates_human), version_of(tree, item)
        with self.inbox.changing(item) as held:
            reasons = assignment.take(texts, held, self._examples)
        needs = {need.id: need for need in assignment.whole_plan.needs}
        reasons |= self._unknown(assignment, [name for name in texts if name not in needs])
        rejected = [
            without_empty({"id": name, "text": _text(needs.get(name)), "reason": shortened(reason)})
            for name, reason in reasons.items()
        ]
        answer: Answer = {"accepted": len(texts) - len(reasons), "written": False}
        if rejected:
            answer |= {"rejected_count": len(rejected), "rejected": first_page(rejected)}
        if version != now and not (version in held.versions and held.versions[-1] == now):
            return answer | {"advice": _CHANGED}
        if not has_lock:
            advice = (
                f"`dragoman translate` or another agent is at work here. {_KEPT} Later, {_RETRY}."
            )
            return answer | {"advice": advice}
        try:
            return answer | self._save(assignment, held, surveyed.lockfiles, now)
        except FileError as error:
            return answer | {"error": str(error), "advice": f"{_KEPT} Mend that, then {_RETRY}."}

    def _save(self, assignment: Assignment, held: HandedIn, lockfiles: Changes, now: str) -> Answer:
        edit = assignment.edit(self.tree, held.translations, self.validation_timeout)
        left = [need for need in assignment.plan.needs if need.id not in held.translations]
        more = f"Hand in the {len(left):,} that the file still needs, and mend any rejected."

        def changes_for(tree: Tree) -> Changes:
            changes = edit.changes_for(AmendedTree(tree, lockfiles))
            return {**lockfiles, **changes} if changes else {}

        with closing(edit.edit):
            LocalWorkspace(self.tree, self.config).save_now(changes_for)
        if edit.is_overtaken or edit.version != now:
            return {"advice": _CHANGED}
        match edit.edit.result:
            case Assembly() as assembly:
                return self._saved(assignment, assembly, now, is_whole=not left) | (
                    {"units_left": len(left), "advice": more} if left else {}
                )
            case Rejection(failure) if left:
                advice = f"The file does not pass yet. {_KEPT} {more}"
                return {"units_left": len(left), "error": failure.message, "advice": advice}
            case Rejection() as rejection:
                return self._rejected(assignment, rejection)
            case _:
                advice = f"{_KEPT} A page, a plural or a list is written once it is whole. {more}"
                return {"units_left": len(left), "advice": advice}

    def _saved(self, before: Assignment, assembly: Assembly, was: str, *, is_whole: bool) -> Answer:
        item, tree = self.item, WorkingTree(self.tree.root)
        relinked = []
        if item.site and assembly.changes:
            workspace = LocalWorkspace(tree, self.config)
            relinked = save_links(workspace, tree, self.config, [], self.validation_timeout)
        now = version_of(tree, item)
        after = Assignment(tree, Work(item, 0), self.updates_human).whole_plan
        used = {need.id for need in before.whole_plan.needs} - {need.id for need in after.needs}
        with self.inbox.changing(item) as held:
            used |= {name for name in before.doubts if name in held.translations and is_whole}
            held.translations = {n: t for n, t in held.translations.items() if n not in used}
            held.turned_down = {n: t for n, t in held.turned_down.items() if n not in used}
            held.rejection, held.blamed = "", []
            earlier = held.versions if held.versions[-1:] == [was] else [was]
            held.versions = [*earlier, now][-_VERSIONS_KEPT:] if after.needs else []
        self.memory.learn(tree, self.config.items, item)
        findings = list(assembly.findings)
        if is_whole:
            checked = check_repository(tree, self._own_config).items
            told = {(one.code, one.path, one.line) for one in findings}
            found = (one for report in checked for one in report.findings)
            findings += [one for one in found if (one.code, one.path, one.line) not in told]
        updated = [shortened(f"line {one.line}, was: {one.human}") for one in assembly.replacements]
        return {"written": item.target in assembly.changes, "version": now} | without_empty(
            {
                "findings": described(findings),
                "human_text_updated": capped(updated),
                "links_adjusted_in": capped(
                    [one.target for one in relinked if one.status is ItemStatus.TRANSLATED]
                ),
                "links_not_adjusted": capped([one.error.message for one in relinked if one.error]),
            }
        )

    def _rejected(self, assignment: Assignment, rejection: Rejection) -> Answer:
        needs = assignment.whole_plan.needs
        with self.inbox.changing(self.item) as held:
            held.rejection = rejection.failure.message
            held.blamed = rejection.need_ids or [n.id for n in needs if n.id in held.translations]
        advice = (
            "The file that these translations make was turned down. All are kept: hand in new text "
            "for those at fault, under the same ids. get_units shows them with what you handed in. "
            f"If the fault lies elsewhere, mend it, then {_RETRY}."
        )
        at_fault = capped(rejection.need_ids)
        return without_empty({"error": held.rejection, "at_fault": at_fault, "advice": advice})

    def _unknown(self, assignment: Assignment, ids: Sequence[str]) -> dict[str, str]:
        plan = replace(assignment, updates_human=True).whole_plan if ids else None
        human = {need.id for need in plan.needs} if plan else set()
        return {name: _HUMAN if name in human else _NO_SUCH_UNIT for name in ids}

    def _examples(self, needs: Sequence[Need]) -> list[tuple[str, str]]:
        return [match.pair[:2] for match in self.memory.matches(self.item.locale, needs)]

    @property
    def _own_config(self) -> Config:
        return replace(self.config, selected_paths=(self.item.target,))


def _text(need: Need | None) -> str:
    return shortened(need.phrase.text) if need else ""
