"""Hands a message to its handler, and records what came of it."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass

from activities.context import Context
from activities.guard import OUTAGES, guarded_activity
from activities.handlers import Handler
from activities.projects.data import Attempt, Delivery
from activities.projects.notifying import queued
from dragoman.model.backoff import retry_delay
from dragoman.model.failures import DragomanError, Failure, UnavailableError
from dragoman.model.reports import Status
from dragoman.service.messages import Message
from dragoman.service.store.activity import ActivityLog, list_activity
from dragoman.service.store.jobs import read_job
from dragoman.service.store.keys import project_locales
from dragoman.service.store.messages import MessageRecord, begin_attempt, end_attempt, list_messages
from dragoman.service.store.paging import PageRequest
from dragoman.service.store.projects import read_project
from dragoman.service.types.actions import ServiceAction
from dragoman.service.types.jobs import MessageType, Order, next_orders

MOST_CRASHES = 10

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class MessageActivities:
    context: Context
    handlers: Mapping[MessageType, Handler]

    @guarded_activity
    async def deliver_message(self, delivery: Delivery) -> Attempt:
        database, sent = self.context.database, delivery.message
        project = await read_project(database, delivery.project_id)
        job = await read_job(database, project.id, sent.job_id)
        if record := await begin_attempt(database, job.id, sent.id):
            log = ActivityLog(database, project.id, job.id, sent.id)
            message = Message(
                sent.id, sent.type, sent.locale, job.type, project, log, job.pull_request
            )
            try:
                _refuse_after_crashes(record)
                following = await self._handle(message)
            except UnavailableError as error:
                return await self._postpone(record, log, error)
            except DragomanError as error:
                await self._fail(record, log, error.failure)
            else:
                await end_attempt(database, record, Status.SUCCEEDED, following=following)
        # Read back, since an earlier attempt may have finished and then failed to say so.
        siblings = await list_messages(database, [job.id])
        return Attempt(following=[queued(each) for each in siblings if each.producer == sent.id])

    async def _handle(self, message: Message) -> list[Order]:
        try:
            produced = await self.handlers[message.type](self.context, message) or ()
        except DragomanError:
            raise
        except OUTAGES as error:
            raise UnavailableError(f"{type(error).__name__}: {error}") from error
        except Exception as error:
            # Nobody chose this error's words, so they stay out of the project's sight.
            logger.exception("%s of %s failed", message.type, message.project.slug)
            cause = f"an unexpected {type(error).__name__}: see the worker's log"
            raise DragomanError(cause) from error
        locales = await project_locales(self.context.database, message.project.id)
        done = Order(message.type, message.locale)
        return list(dict.fromkeys([*produced, *next_orders(message.job_type, done, locales)]))

    async def _postpone(
        self, record: MessageRecord, log: ActivityLog, error: UnavailableError
    ) -> Attempt:
        await log.record(ServiceAction.MESSAGE_WAITING, message=record.type, cause=str(error))
        await end_attempt(self.context.database, record, Status.WAITING, error.failure)
        return Attempt(retry_delay(error, record.attempts, self.context.settings.timing))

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


def _refuse_after_crashes(record: MessageRecord) -> None:
    """A message that is still `running` has never come back, and may be what kills the worker."""
    if record.status is Status.RUNNING and record.attempts > MOST_CRASHES:
        raise DragomanError(f"the worker stopped {MOST_CRASHES} times while handling this")
