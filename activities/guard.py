"""Makes a function an activity that proves it is alive and says whether a retry can help."""

import asyncio
from collections.abc import Awaitable, Callable
from datetime import timedelta
from functools import wraps
from typing import ParamSpec, TypeVar

import asyncpg
from temporalio import activity
from temporalio.exceptions import ApplicationError
from temporalio.service import RPCError

from dragoman.model.failures import DragomanError, FailureKind, UnavailableError

_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")

# A server that is restarting shows as one of these.
OUTAGES = (
    OSError,
    RPCError,
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,
    asyncpg.InsufficientResourcesError,
    asyncpg.TransactionRollbackError,
)
HEARTBEAT_INTERVAL = 1.0


def guarded_activity(
    function: Callable[_Parameters, Awaitable[_Result]],
) -> Callable[_Parameters, Awaitable[_Result]]:
    """Errors leave as `ApplicationError`, whose type is a `FailureKind`."""

    @wraps(function)
    async def guarded(*args: _Parameters.args, **kwargs: _Parameters.kwargs) -> _Result:
        heart = asyncio.create_task(_beat())
        try:
            return await function(*args, **kwargs)
        except UnavailableError as error:
            delay = timedelta(seconds=error.retry_after) if error.retry_after else None
            raise ApplicationError(str(error), type=error.kind, next_retry_delay=delay) from None
        except DragomanError as error:
            raise ApplicationError(str(error), type=error.kind, non_retryable=True) from None
        except Exception as error:
            is_outage = isinstance(error, OUTAGES)
            raise ApplicationError(
                f"{type(error).__name__}: {error}",
                type=FailureKind.INTERRUPTED if is_outage else FailureKind.UNKNOWN,
                non_retryable=not is_outage,
            ) from error
        finally:
            heart.cancel()

    return activity.defn(guarded)


async def _beat() -> None:
    while True:
        await asyncio.sleep(HEARTBEAT_INTERVAL)
        activity.heartbeat()
