"""What Prometheus can learn of the service."""

import time
from http import HTTPMethod

from prometheus_client import CollectorRegistry, Gauge, Histogram, ProcessCollector, generate_latest
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from dragoman.model.reports import Status
from dragoman.service.store.database import Database
from dragoman.service.store.statistics import read_statistics


class Metrics:
    def __init__(self) -> None:
        self._registry = CollectorRegistry()
        ProcessCollector(registry=self._registry)
        self.requests = Histogram(
            "dragoman_http_request_seconds",
            "Time taken to answer a request",
            ["method", "route", "status"],
            registry=self._registry,
        )
        self._projects = self._gauge("projects", "Projects")
        self._jobs = self._gauge("jobs", "Jobs by status", "status")
        self._sessions = self._gauge("sessions", "Sessions by status", "status")
        self._oldest_job = self._gauge("oldest_job_seconds", "Age of the oldest unfinished job")
        self._tokens = self._gauge("model_tokens", "Tokens that sessions used", "direction")
        self._cost = self._gauge("model_cost_dollars", "Estimated cost of sessions")

    async def count_work(self, database: Database) -> None:
        found = await read_statistics(database)
        self._projects.set(found.projects)
        for status in Status:
            self._jobs.labels(status).set(found.jobs.get(status, 0))
            self._sessions.labels(status).set(found.sessions.get(status, 0))
        self._oldest_job.set(found.oldest_job_seconds)
        self._tokens.labels("input").set(found.input_tokens)
        self._tokens.labels("output").set(found.output_tokens)
        self._cost.set(found.cost)

    def render(self) -> bytes:
        return generate_latest(self._registry)

    def _gauge(self, name: str, description: str, *labels: str) -> Gauge:
        return Gauge(f"dragoman_{name}", description, labels, registry=self._registry)


class TimeRequests:
    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self._app = app
        self._metrics = metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        began = time.perf_counter()

        async def send_timed(message: Message) -> None:
            if message["type"] == "http.response.start":
                # Labels come from closed sets, since each new value is kept for ever.
                method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "other"
                route = getattr(scope.get("route"), "path", "other")
                timer = self._metrics.requests.labels(method, route, message["status"])
                timer.observe(time.perf_counter() - began)
            await send(message)

        await self._app(scope, receive, send_timed)
