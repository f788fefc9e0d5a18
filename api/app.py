"""The web application."""

import pkgutil
from importlib import import_module
from importlib.metadata import version

from fastapi import FastAPI

from activities.context import Context
from api import routes
from api.dashboard.app import mount_dashboard
from api.errors import Problem, answer_errors
from api.limits import LimitRequests
from api.metrics import Metrics, TimeRequests


def create_app(context: Context) -> FastAPI:
    app = FastAPI(
        title="Dragoman",
        version=version("dragoman"),
        # These viewers would run a third party's script beside the dashboard's cookie.
        docs_url=None,
        redoc_url=None,
        responses={
            "4XX": {"model": Problem, "description": "The request was refused."},
            503: {"model": Problem, "description": "A server is unavailable. Try again."},
        },
    )
    app.state.context = context
    app.state.metrics = Metrics()
    for module in pkgutil.iter_modules(routes.__path__):
        app.include_router(import_module(f"{routes.__name__}.{module.name}").router)
    mount_dashboard(app)
    answer_errors(app)
    app.add_middleware(LimitRequests)
    app.add_middleware(TimeRequests, app.state.metrics)
    return app
