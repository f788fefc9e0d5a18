"""The three-way comparison: what a translation becomes, given what the repository holds now."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from dragoman.model.records import Author
from dragoman.model.units import Unit
from dragoman.service.types.translations import (
    MODEL,
    REPOSITORY,
    Conflict,
    State,
    Text,
    Translation,
    forms_of,
)
from dragoman.state.catalogs import CatalogState
from dragoman.state.item_state import UnitState


def _only_stands_in(unit: UnitState) -> bool:
    """A draft in the file, or the source's own words, is no translation."""
    return unit.is_fuzzy or (unit.author is Author.COPY and unit.prose is not None)


class GitValue(NamedTuple):
    """A key's units on one branch, cut down to what is compared, since a sync holds very many."""

    value: Text
    # The forms that no person wrote.
    by_model: tuple[str, ...]
    outdated: bool
    # A copy of a source without prose, such as a date format, is never recorded as a person's.
    has_prose: bool
    # The kind of doubt about one of its forms.
    doubt: str = ""
    # Not known to be written for today's source. One that only lacks a form is outdated, not stale.
    is_stale: bool = False
    # Why it would break the app.
    fault: str = ""

    @classmethod
    def of(cls, forms: Mapping[str, Unit], state: CatalogState) -> "GitValue | None":
        """A key that lacks some of its plural forms counts as outdated."""
        if (only := forms.get("")) is not None:
            unit = state.state_of(only)
            if unit.text is None or (record := unit.record) is None or _only_stands_in(unit):
                return None
            by_model: tuple[str, ...] = () if record.author is Author.HUMAN else ("",)
            is_stale = unit.is_outdated
            return cls(unit.text, by_model, is_stale, unit.prose is not None, unit.doubt, is_stale)
        texts, by_model, doubt = {}, (), ""
        is_short = is_stale = has_prose = False
        for form, source in forms.items():
            unit = state.state_of(source)
            has_prose = has_prose or unit.prose is not None
            if unit.text is None or unit.record is None or _only_stands_in(unit):
                is_short = True
                continue
            texts[form] = unit.text
            doubt = doubt or unit.doubt
            is_stale = is_stale or unit.is_outdated
            if unit.record.author is not Author.HUMAN:
                by_model += (form,)
        outdated = is_short or is_stale
        return cls(texts, by_model, outdated, has_prose, doubt, is_stale) if texts else None

    @property
    def is_human(self) -> bool:
        return not self.by_model or len(self.by_model) < len(forms_of(self.value))

    def changed_by_person(self, before: Text | None) -> bool:
        """A model that fills in plural forms beside a person's makes no human change."""
        known = forms_of(before)
        return any(
            form not in self.by_model and text != known.get(form)
            for form, text in forms_of(self.value).items()
        )


def first_seen(
    source_digest: str, merged: GitValue | None, proposed: GitValue | None
) -> Translation:
    value, stage, author = _described(merged)
    made_for = source_digest if merged and not merged.outdated else ""
    if is_plain(merged, proposed):
        return Translation(
            value, stage, source_digest, made_for, author, base=value, released=value
        )
    taken = Translation(value, stage, source_digest, made_for, author, base=value)
    return compare(taken, merged, proposed)


def is_plain(merged: GitValue | None, proposed: GitValue | None) -> bool:
    """Whether the default branch's value, or its absence, is all that there is to know."""
    return not (proposed or (merged and (merged.fault or merged.doubt or merged.is_stale)))


def compare(
    held: Translation,
    merged: GitValue | None,
    proposed: GitValue | None,
    removed: Collection[Text] = (),
) -> Translation:
    """With the default branch, and the translation branch where that differs.

    `removed` are values that people took out of the key since the last comparison. Comparing the
    result again changes nothing.
    """
    before = held
    held = _follow_default_branch(held, merged)
    held = _follow_translation_branch(held, proposed)
    held = _follow_reverts(held, merged, proposed, removed)
    if not held.is_human:
        held = _take(held, proposed or merged)
    elif not proposed:
        held = _clear_if_merged(held, merged)
    for found in (proposed, merged):
        if found and found.value == held.value:
            held = _judged(held, found)
            break
    released = _to_serve(before, held, merged, proposed)
    return held if released == held.released else held._replace(released=released)


def lost_in_flight(
    held: Translation, merged: GitValue | None, proposed: GitValue | None
) -> list[Text]:
    """The values that went to the translation branch, and that neither branch has now."""
    present = [found.value for found in (merged, proposed) if found]
    return [sent for sent in held.in_flight if sent not in present]


def revived(held: Translation, merged: GitValue | None) -> Translation:
    """A key that returns to the source without a value had its value retired, not deleted."""
    return held if merged else held._replace(base=None, released=None)


def _follow_default_branch(held: Translation, found: GitValue | None) -> Translation:
    value = found.value if found else None
    ancestor = held.base
    if value == ancestor:
        return held
    held = held._replace(base=value)
    if held.edited and value in held.in_flight:
        return _publication_merged(held)
    if found and found.changed_by_person(ancestor):
        return _changed_by_person(held._replace(released=value), found, ancestor)
    # A publication that awaits its merge outranks machine text and a deletion.
    if held.released not in held.in_flight or held.is_outdated:
        held = held._replace(released=value)
    if found is None:
        return held if held.edited else _take(held, None)
    if value == held.proposed:
        return held
    # Machine text that no session proposed and no new source called for: someone went back to it.
    if not held.edited and held.value == ancestor and (found.outdated or not held.is_outdated):
        return _take(held, found)
    return _suggest(held, found)


def _follow_reverts(
    held: Translation, merged: GitValue | None, proposed: GitValue | None, removed: Collection[Text]
) -> Translation:
    """What a person took back before it was seen merged is not sent again."""
    undone = [v for v in lost_in_flight(held, merged, proposed) if v in removed] if removed else []
    found = proposed or merged
    is_updated = held.is_outdated and found is not None and not found.outdated
    if not undone or held.conflict or is_updated:
        return held
    if proposed and proposed.value == held.value:
        # They were corrected again on the branch, and a feature that borrowed one may bring it.
        return held
    held = held._replace(in_flight=tuple(sent for sent in held.in_flight if sent not in undone))
    if held.value not in undone:
        return held
    taken = _take(held, found)
    if proposed and proposed.value in held.in_flight:
        released = proposed.value if held.released in undone else held.released
        return taken.sending(proposed.value)._replace(released=released)
    return taken._replace(in_flight=())


def _judged(held: Translation, found: GitValue) -> Translation:
    """By what git knows of this very value: its source, and whether it passes its checks."""
    if found.is_stale and not (held.edited or held.is_outdated):
        held = held._replace(made_for="")
    elif not (found.outdated or held.made_for):
        held = held._replace(made_for=held.source_digest)
    if found.fault and held.stage == State.APPROVED and not held.is_outdated:
        return held._replace(stage=State.DRAFT)
    if not found.fault and held.stage == State.DRAFT and held.author == REPOSITORY:
        return held._replace(stage=State.APPROVED)
    return held


def _to_serve(
    before: Translation, held: Translation, merged: GitValue | None, proposed: GitValue | None
) -> Text | None:
    """A publication while git has it or is yet to get it, or else the default branch's value."""
    published = held.released
    if published in held.in_flight and published != held.base:
        if proposed and proposed.value == published:
            if not proposed.fault:
                return published
        elif (held.value, held.stage) == (published, State.APPROVED) and not held.is_outdated:
            return published
    if merged is None or merged.fault:
        return None
    # Stale or doubted text is not put up. Nor does the text stay that it replaced: git no longer
    # has that, so nothing would notice that it no longer fits the source.
    is_fit = merged.value == before.released or not (merged.doubt or merged.is_stale)
    return merged.value if is_fit else None


def _publication_merged(held: Translation) -> Translation:
    """A value from the translation branch was merged. The translator may be further by now."""
    later = held.in_flight[held.in_flight.index(held.base) + 1 :]
    released = held.released if held.released in later else held.base
    return held._replace(in_flight=later, released=released)


def _follow_translation_branch(held: Translation, found: GitValue | None) -> Translation:
    if found is None:
        return held._replace(proposed=None, proposed_by_model=False) if held.proposed else held
    ancestor = held.proposed or held.base
    is_news = found.value not in (ancestor, held.base, *held.in_flight)
    came_stale = found.is_stale and not (held.proposed_by_model and held.proposed == found.value)
    by_model = not (found.changed_by_person(held.base) or found.doubt or found.fault or came_stale)
    held = held._replace(proposed=found.value, proposed_by_model=by_model)
    if not is_news:
        return held
    if not found.changed_by_person(ancestor):
        return _suggest(held, found)
    # A reviewer's fix. From here on it travels like a publication.
    return _changed_by_person(held, found, ancestor).sending(found.value)


def _changed_by_person(held: Translation, found: GitValue, ancestor: Text | None) -> Translation:
    """A person changed the value in the repository."""
    if found.value == held.value:
        return _take(held, found)
    if held.conflict:
        undone = found.value == held.conflict.ancestor
        conflict = None if undone else Conflict(held.conflict.ancestor, found.value)
        return held._replace(conflict=conflict)
    if held.edited and held.value != ancestor:
        return held._replace(conflict=Conflict(ancestor, found.value))
    return _take(held, found)


def _described(found: GitValue | None) -> tuple[Text | None, State, str]:
    """Its value, stage and author."""
    if found is None:
        return None, State.UNTRANSLATED, ""
    if found.is_human:
        return found.value, State.APPROVED, REPOSITORY
    return found.value, State.MACHINE, MODEL


def _take(held: Translation, found: GitValue | None) -> Translation:
    value, stage, author = _described(found)
    is_same = (value, stage) == (held.value, held.stage)
    made_for = held.made_for if is_same and held.is_outdated else ""
    return held._replace(
        value=value,
        stage=stage,
        author=held.author if is_same else author,
        made_for=held.source_digest if found and not found.outdated else made_for,
        doubt=found.doubt if found else "",
        edited=False,
        suggestion=held.suggestion if is_same else None,
        conflict=None,
    )


def _suggest(held: Translation, found: GitValue) -> Translation:
    if held.is_human and found.value != held.value and not found.outdated:
        return held._replace(suggestion=found.value, suggestion_doubt=found.doubt)
    return held


def _clear_if_merged(held: Translation, merged: GitValue | None) -> Translation:
    """Once the default branch holds the approved value, nothing is on its way any more."""
    if not (held.edited or held.in_flight) or held.stage != State.APPROVED:
        return held
    if merged is None or merged.value != held.value or held.conflict:
        return held
    is_human = not (merged.by_model and merged.has_prose)
    is_recorded = is_human and (held.is_outdated or not merged.outdated)
    # The last value sent may be one whose push is still under way.
    is_last = held.in_flight[-1:] in ((), (held.value,))
    if held.edited and not (is_recorded and is_last):
        return held
    return held._replace(edited=False, in_flight=())
