"""Saves what an analysis found, without the terms that the glossary has already."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from dragoman.config.glossary.joining import one_per_glossary
from dragoman.config.glossary.terms import standard_code
from dragoman.model.items import Item
from dragoman.service.messages import Message
from dragoman.service.store.analyses import save_report
from dragoman.service.store.database import Connection
from dragoman.service.store.proposals import Proposal, ProposalKind, replace_proposals
from dragoman.service.types.actions import AnalysisAction
from dragoman.service.types.analyses import RepositoryReport, WebsiteReport


def glossary_codes(items: Sequence[Item]) -> dict[str, str]:
    """For each target locale that a glossary can have a column for, that column's code."""
    codes = {}
    for locale in sorted({item.locale for item in items}):
        with suppress(ValueError):
            codes[locale] = standard_code(locale)
    return codes


def without_known(proposals: Sequence[Proposal], items: Sequence[Item]) -> list[Proposal]:
    """A term is proposed only for the locales that have no rule for it."""
    codes = glossary_codes(items)
    known = {
        (term.source.casefold(), codes.get(item.locale))
        for item in one_per_glossary(items)
        for term in item.glossary
    }
    new = []
    for term in proposals:
        source = term.text.casefold()
        lacking = {
            code: to for code, to in term.translations.items() if (source, code) not in known
        }
        if lacking:
            new.append(replace(term, translations=lacking))
    return new


async def conclude(
    connection: Connection,
    message: Message,
    report: RepositoryReport | WebsiteReport,
    proposals: Sequence[Proposal],
) -> None:
    """Call it in a transaction, so that no report is saved without its proposals."""
    project_id, log = message.project.id, replace(message.log, database=connection)
    await save_report(connection, project_id, message.id, report)
    made = await replace_proposals(connection, project_id, message.job_type, proposals)
    terms = [each for each in made if each.kind is ProposalKind.TERM]
    await log.record(AnalysisAction.TERMS_PROPOSED, count=len(terms))
    if len(made) > len(terms):
        await log.record(AnalysisAction.CONTEXT_PROPOSED)
