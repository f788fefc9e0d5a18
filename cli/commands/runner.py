"""`dragoman runner`"""

from typing import Annotated

import typer


def command(session: Annotated[str, typer.Argument(help="The ID of a queued session.")]) -> None:
    """Run one session to its end. On Kubernetes, workers start this in a Job."""
    from functools import partial

    from cli.serving import run_service, with_secret_key
    from dragoman.settings import load_settings
    from worker.runner import run_session

    settings = with_secret_key(load_settings())
    # A Job has few Pods, and a short outage as it starts would use them all up.
    wait = settings.timing.runner_start_timeout
    run_service(settings, partial(run_session, session), wait_for_servers=wait)
