"""Finds the next units that an agent is to translate, and shows them as a model would see them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from cli.agents.answers import Answer, capped, shortened, without_empty
from dragoman.model.doubts import describe_doubt
from dragoman.model.failures import FileError
from dragoman.model.items import Config
from dragoman.model.plans import Need, Redo, Work
from dragoman.model.progress import ItemProgress
from dragoman.repository.tree import AmendedTree
from dragoman.repository.working_tree import WorkingTree
from dragoman.sessions.agents.assignments import Assignment, version_of
from dragoman.sessions.agents.memories import TreeMemory
from dragoman.sessions.inbox import HandedIn, Inbox
from dragoman.sessions.preparing import brief_for, remaining_batches, with_past_sources
from dragoman.state.checkouts import survey_checkout
from dragoman.state.lockfile import count_doubts
from dragoman.state.past_sources import find_past_sources
from dragoman.state.survey import survey

# For each page. A model's requests are smaller, since they go side by side and an agent's do not.
CATALOG_UNITS = 50


@dataclass(frozen=True)
class UnitFinder:
    tree: WorkingTree
    config: Config
    inbox: Inbox
    memory: TreeMemory
    search: str
    is_for_doubted: bool
    updates_human: bool

    def page(self, cursor: str) -> Answer:
        """A cursor is the id of the next need, or nothing, then a space and the id of its item."""
        first_need, _, first_item = cursor.partition(" ")
        items = self._candidates(first_item)
        problems, kept = [], 0
        for assignment in self._assignments(items):
            item = assignment.item
            try:
                held = self.inbox.read(item)
                needs = self._open_needs(assignment, held)
            except FileError as error:
                problems.append(shortened(str(error)))
                continue
            ids = [need.id for need in needs]
            if item.id == first_item and first_need in ids:
                needs = needs[ids.index(first_need) :]
            if not (needs or self._awaits_saving(assignment, held)):
                kept += len(assignment.kept_human)
                continue
            answer = self._shown(assignment, needs, held)
            if rest := needs[len(answer["units"]) :]:
                answer |= {"more_units_in_file": len(rest), "next": f"{rest[0].id} {item.id}"}
            else:
                answer["next"] = next((f"- {name}" for name in items if name > item.id), None)
            return answer | without_empty({"unreadable": capped(problems)})
        advice = "No unit is left here. Call update_files, then check."
        rest_of_answer = {"unreadable": capped(problems), "outdated_human_units": kept or None}
        return {"units": [], "next": None, "advice": advice, **without_empty(rest_of_answer)}

    def _candidates(self, first: str) -> list[str]:
        """The ids of the items that may have units, as far as digests tell."""
        if self.is_for_doubted:
            items = self.config.selected
            found = [item for item in items if count_doubts(self.tree.read(item.lockfile) or b"")]
        else:
            found = [work.item for work in survey(self.tree, self.config, Redo.NOTHING).work]
        return sorted(item.id for item in found if item.id >= first)

    def _assignments(self, ids: list[str]) -> Iterator[Assignment]:
        """In growing groups: a survey reads git's history, and mostly the first item is enough."""
        start = 0
        while group := [self.config.by_id[name] for name in ids[start : 2 * start + 1]]:
            start += len(group)
            config = replace(self.config, selected_paths=tuple(item.target for item in group))
            surveyed = survey_checkout(self.tree, config, Redo.NOTHING)
            tree = AmendedTree(self.tree, surveyed.lockfiles)
            found = {work.item.id: work for work in surveyed.survey.work}
            for item in group:
                if item.id in surveyed.config.by_id:
                    yield Assignment(tree, found.get(item.id, Work(item, 0)), self.updates_human)

    def _open_needs(self, assignment: Assignment, held: HandedIn) -> list[Need]:
        if self.is_for_doubted:
            needs = [need for need in assignment.whole_plan.needs if need.id in assignment.doubts]
        else:
            needs = assignment.plan.needs
        wanted, blamed = self.search.casefold(), set(held.blamed)
        return [
            need
            for need in needs
            if need.id not in held.translations or need.id in blamed
            if any(wanted in text.casefold() for text in (need.label, need.phrase.text))
        ]

    def _awaits_saving(self, assignment: Assignment, held: HandedIn) -> bool:
        is_answered = any(need.id in held.translations for need in assignment.whole_plan.needs)
        return is_answered and all(need.id in held.translations for need in assignment.plan.needs)

    def _shown(self, assignment: Assignment, needs: list[Need], held: HandedIn) -> Answer:
        item, tree = assignment.item, assignment.tree
        plan = assignment.whole_plan if self.is_for_doubted else assignment.plan
        answered = [
            (need.line, need.phrase.text, held.translations[need.id])
            for need in plan.needs
            if need.id in held.translations
        ]
        plan = replace(plan, needs=needs, settled=[*plan.settled, *answered])
        digests = {plan.written_for[need.id] for need in needs if need.id in plan.written_for}
        if digests and (past := self.tree.past()):
            plan = with_past_sources(plan, find_past_sources(item, digests, past))
        brief = brief_for(item)
        place = {"source": item.source, "target": item.target, "locale": item.locale}
        answer = {**place, "version": version_of(tree, item)}
        if not needs:
            advice = "All its units are handed in. Call submit_translations with none to save it."
            return answer | {"units": [], "advice": advice}
        batch = remaining_batches(tree, item, plan, ItemProgress("", 0.0), CATALOG_UNITS)[0]
        memory = [
            {
                "source": match.pair.source,
                "translation": match.pair.target,
                "by": "person" if match.pair.is_human else "machine",
                "in": match.pair.origin,
            }
            for match in self.memory.matches(item.locale, batch.needs)
            if match.pair[:2] not in batch.recent
        ]
        doubts = assignment.doubts if self.is_for_doubted else {}
        return answer | without_empty(
            {
                "language": brief.language,
                "guidance": brief.guidance,
                "glossary": {term.source: term.target for term in batch.terms},
                "memory": memory,
                "context": batch.context,
                "nearby_translations": batch.recent,
                "file_rejected": held.rejection,
                "outdated_human_units": len(assignment.kept_human) or None,
                "units": [_unit(need, doubts.get(need.id), held) for need in batch.needs],
            }
        )


def _unit(need: Need, doubt: str | None, held: HandedIn) -> Answer:
    phrase = need.phrase
    return without_empty(
        {
            "id": need.id,
            "line": need.line,
            "text": phrase.text,
            "note": phrase.note,
            "placeholders": list(dict.fromkeys(phrase.placeholders)),
            "max_length": phrase.max_length,
            "used_in": need.references,
            "other_forms": need.forms,
            "previous_human" if need.previous_is_human else "previous": need.previous,
            "previous_source": need.previous_source,
            "doubt": doubt and describe_doubt(doubt),
            "handed_in": held.translations.get(need.id),
        }
    )
