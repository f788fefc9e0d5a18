"""`dragoman runner`"""

from typing import Annotated

import typer


def command(session: Annotated[str, typer.Argument(help="The ID of a queued session.")]) -> None:
    """Run one session to its end. On Kubernetes, workers start this in a Job."""
    from functools import partial

    from cli.serving import run_service, with_secret_key
    from dragoman.settings import load_settings
    from worker.runner import outlasting_outages, run_session

    settings = with_secret_key(load_settings())
    run = partial(run_service, settings, partial(run_session, session))
    outlasting_outages(run, settings.timing.runner_start_timeout)
