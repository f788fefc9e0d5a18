"""The handlers of the two analyses. One that has stored its report is not made again."""

from activities.context import Context
from dragoman.providers.replies import passing_as_unavailable
from dragoman.service.analysis import repository, website
from dragoman.service.messages import Message
from dragoman.service.store.activity import Stopwatch
from dragoman.service.store.analyses import has_report_from
from dragoman.service.types.actions import AnalysisAction


async def analyse_website(context: Context, message: Message) -> None:
    stopwatch, log = Stopwatch(), message.log
    await log.record(AnalysisAction.CONTEXT_ANALYSIS_STARTED, website=message.project.website)
    if not await has_report_from(context.database, message.project.id, message.id):
        with passing_as_unavailable():
            await website.analyse_website(context.database, context.settings, message)
    await log.record(AnalysisAction.CONTEXT_ANALYSIS_COMPLETED, duration_ms=stopwatch.ms)


async def analyse_repository(context: Context, message: Message) -> None:
    stopwatch, log = Stopwatch(), message.log
    await log.record(AnalysisAction.REPO_ANALYSIS_STARTED)
    if not await has_report_from(context.database, message.project.id, message.id):
        await repository.analyse_repository(context.database, context.settings, message)
    await log.record(AnalysisAction.REPO_ANALYSIS_COMPLETED, duration_ms=stopwatch.ms)
