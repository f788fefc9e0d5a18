"""Makes one attempt at a message, and records what came of it."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass

from dragoman.model.backoff import retry_delay
from dragoman.model.failures import DragomanError, Failure, UnavailableError
from dragoman.model.reports import Status
from dragoman.service.context import ServiceContext
from dragoman.service.jobs.handlers import Handler
from dragoman.service.messages import Message
from dragoman.service.store.activity import ActivityLog, list_activity
from dragoman.service.store.jobs import read_job
from dragoman.service.store.keys import project_locales
from dragoman.service.store.messages import MessageRecord, begin_attempt, end_attempt
from dragoman.service.store.paging import PageRequest
from dragoman.service.types.actions import ServiceAction
from dragoman.service.types.jobs import MessageType, PlannedMessage, next_messages
from dragoman.service.types.projects import Project

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class MessageDelivery:
    context: ServiceContext
    handlers: Mapping[MessageType, Handler]
    # The errors of a server that is away, after which a message waits instead of failing.
    outages: tuple[type[Exception], ...]

    async def attempt(
        self, project: Project, job_id: str, message_id: str, give_up: str = ""
    ) -> float | None:
        """Gives the seconds until another attempt, if any. `give_up` fails it for that cause."""
        database = self.context.database
        job = await read_job(database, project.id, job_id)
        record = await begin_attempt(database, job.id, message_id)
        if record is None:
            return None
        log = ActivityLog(database, project.id, job.id, record.id)
        message = Message(
            record.id, record.type, record.locale, job.type, project, log, job.pull_request
        )
        try:
            if give_up:
                raise DragomanError(give_up)
            following = await self._handle(message)
        except UnavailableError as error:
            await log.record(ServiceAction.MESSAGE_WAITING, message=record.type, cause=str(error))
            await end_attempt(database, record, Status.WAITING, error.failure)
            return retry_delay(error, record.attempts, self.context.settings.timing)
        except DragomanError as error:
            await self._fail(record, log, error.failure)
        else:
            await end_attempt(database, record, Status.SUCCEEDED, following=following)
        return None

    async def _handle(self, message: Message) -> list[PlannedMessage]:
        try:
            produced = await self.handlers[message.type](self.context, message) or ()
        except DragomanError:
            raise
        except self.outages as error:
            raise UnavailableError(f"{type(error).__name__}: {error}") from error
        except Exception as error:
            # Nobody chose this error's words, so they stay out of the project's sight.
            logger.exception("%s of %s failed", message.type, message.project.slug)
            cause = f"an unexpected {type(error).__name__}: see the worker's log"
            raise DragomanError(cause) from error
        locales = await project_locales(self.context.database, message.project.id, with_pages=False)
        done = PlannedMessage(message.type, message.locale)
        return list(dict.fromkeys([*produced, *next_messages(message.job_type, done, locales)]))

    async def _fail(self, record: MessageRecord, log: ActivityLog, failure: Failure) -> None:
        database = self.context.database
        steps = await list_activity(
            database, log.project_id, PageRequest(), job_id=record.job, message_id=record.id
        )
        own = (step for step in steps.items if step.action not in list(ServiceAction))
        last = next(own, None)
        await log.record(
            ServiceAction.MESSAGE_FAILED,
            message=record.type,
            cause=failure.message,
            stopped_after=last.action if last else None,
            processed=last.details if last else None,
        )
        await end_attempt(database, record, Status.FAILED, failure)
