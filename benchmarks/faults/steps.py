"""What developers, reviewers and translators can do in a run."""

from dataclasses import dataclass

# By path, a source's texts by key. None deletes the file.
Sources = dict[str, dict[str, str] | None]


@dataclass(frozen=True)
class Push:
    sources: Sources


@dataclass(frozen=True)
class Correction:
    """A person's translation of the unit whose text is `source`."""

    locale: str
    source: str
    value: str


class Fix(Correction):
    """A reviewer's, on the translation branch, or on main once the model's text is there."""


class Approval(Correction):
    """A translator's, through the API."""


class Draft(Correction):
    """A translator's unfinished one, which must stay in the database."""


@dataclass(frozen=True)
class Publication:
    locale: str


@dataclass(frozen=True)
class Merge:
    """Of the pull request that has this locale, however far it is behind main."""

    locale: str
    style: str
    deletes_branch: bool


@dataclass(frozen=True)
class Feature:
    """A branch with a page of its own. A reviewer corrects its translation."""

    branch: str
    sources: Sources
    fix: Fix


@dataclass(frozen=True)
class Landing:
    """The feature is merged and its branch deleted."""

    feature: Feature
    style: str
    merges_translations_first: bool


@dataclass(frozen=True)
class Rest:
    """Everyone waits until the service has nothing left to do."""


def final_sources(script):
    sources = {}
    for step in script:
        if isinstance(step, Push | Landing):
            sources |= step.sources if isinstance(step, Push) else step.feature.sources
    return {path: texts for path, texts in sources.items() if texts}


def human_edits(script):
    """The last one of each unit and locale."""
    steps = (step.feature.fix if isinstance(step, Landing) else step for step in script)
    edits = [step for step in steps if isinstance(step, Correction)]
    return list({(edit.locale, edit.source): edit for edit in edits}.values())
