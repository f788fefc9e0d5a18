"""Makes a function an activity that proves it is alive and says whether a retry can help."""

import asyncio
from collections.abc import Awaitable, Callable
from datetime import timedelta
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

import asyncpg
from temporalio import activity
from temporalio.exceptions import ApplicationError
from temporalio.service import RPCError

from activities.interfaces import HUNG
from dragoman.model.failures import DragomanError, FailureKind, UnavailableError
from dragoman.service.context import ServiceContext

_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")
Activity = Callable[..., Awaitable[object]]

# A server that is restarting or failing over shows as one of these.
OUTAGES = (
    OSError,
    RPCError,
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,
    asyncpg.InsufficientResourcesError,
    asyncpg.TransactionRollbackError,
    asyncpg.ReadOnlySQLTransactionError,
)
HEARTBEAT_INTERVAL = 1.0


def implement(
    context: ServiceContext,
    declared: Callable[Concatenate[Any, _Parameters], Awaitable[_Result]],
    function: Callable[_Parameters, Awaitable[_Result]],
) -> Activity:
    """The activity that a method of `activities.interfaces` declares.

    Errors leave as `ApplicationError`, whose type is a `FailureKind` or `HUNG`.
    """

    @wraps(function)
    async def guarded(*args: _Parameters.args, **kwargs: _Parameters.kwargs) -> _Result:
        heart = asyncio.create_task(_beat())
        # Heartbeats show only that the worker lives, not that a thread is getting anywhere.
        longest = context.settings.timing.longest_step
        limit = asyncio.timeout(longest)
        try:
            async with limit:
                return await function(*args, **kwargs)
        except UnavailableError as error:
            delay = timedelta(seconds=error.retry_after) if error.retry_after else None
            raise ApplicationError(str(error), type=error.kind, next_retry_delay=delay) from None
        except DragomanError as error:
            raise ApplicationError(str(error), type=error.kind, non_retryable=True) from None
        except Exception as error:
            if limit.expired():
                cause = f"it did not end within {longest:g} seconds"
                raise ApplicationError(cause, type=HUNG, non_retryable=True) from None
            if isinstance(error, asyncpg.ReadOnlySQLTransactionError):
                # After a failover, open connections still lead to the former primary.
                await context.database.expire_connections()
            is_outage = isinstance(error, OUTAGES)
            raise ApplicationError(
                f"{type(error).__name__}: {error}",
                type=FailureKind.INTERRUPTED if is_outage else FailureKind.UNKNOWN,
                non_retryable=not is_outage,
            ) from error
        finally:
            heart.cancel()

    return activity.defn(name=declared.__name__)(guarded)


async def _beat() -> None:
    while True:
        await asyncio.sleep(HEARTBEAT_INTERVAL)
        activity.heartbeat()
