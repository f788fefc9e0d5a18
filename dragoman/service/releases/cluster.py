"""The little that a worker asks of Kubernetes: its own Deployment, and its runners' Jobs."""

import asyncio
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from http import HTTPStatus
from typing import TypeVar

import urllib3
from kubernetes import client, config

from dragoman.model.failures import ConfigError
from dragoman.model.images import digest_of
from dragoman.service.releases.errors import ClusterError
from dragoman.service.releases.rollouts import RolledOut, RollingOut, rollout_of
from dragoman.service.releases.runners import (
    Ended,
    RunnerState,
    runner_job,
    runner_name,
    runner_state,
)
from dragoman.settings import Settings

REQUEST_TIMEOUT = 10
# Every call here may be repeated, so a passing fault is not yet an error.
RETRIES = urllib3.Retry(
    total=3,
    backoff_factor=0.5,
    status_forcelist=(429, 500, 502, 503, 504),
    allowed_methods=None,
    raise_on_status=False,
)

T = TypeVar("T")


class Cluster:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        api = client.ApiClient(_configuration(settings))
        self._apps = client.AppsV1Api(api)
        self._batch = client.BatchV1Api(api)
        self._core = client.CoreV1Api(api)

    async def rollout(self) -> RolledOut | RollingOut:
        return rollout_of(await self._deployment())

    async def check_own_image(self) -> None:
        """`kubectl set image` and its like change the image, but not the variable that names it."""
        selector = f"metadata.name={self._settings.pod_name}"
        for pod in await self._pods(field_selector=selector):
            image = pod.spec.containers[0].image
            if digest_of(image) != self._settings.image_digest:
                raise ConfigError(
                    f"this Pod runs {image}, but DRAGOMAN_IMAGE is {self._settings.image}. "
                    "Change the two together, as `helm upgrade --set image.digest=…` does."
                )

    async def create_runner(self, session_id: str) -> str | None:
        """Returns the Job's digest, which is another replica's if that one created it first."""
        assert self._settings.image
        worker = (await self._deployment()).spec.template.spec
        job = runner_job(session_id, self._settings.image, worker, self._settings.runner_resources)
        with _tolerating(HTTPStatus.CONFLICT):
            await self._call("create a Job", self._batch.create_namespaced_job, body=job)
        return digest_of((await self._job(session_id)).spec.template.spec.containers[0].image)

    async def runner(self, session_id: str) -> RunnerState:
        with _tolerating(HTTPStatus.NOT_FOUND):
            job = await self._job(session_id)
            selector = f"batch.kubernetes.io/controller-uid={job.metadata.uid}"
            pods = await self._pods(label_selector=selector)
            return runner_state(job, pods, datetime.now(UTC), self._settings.timing)
        return Ended("was deleted")

    async def delete_runner(self, session_id: str) -> None:
        with _tolerating(HTTPStatus.NOT_FOUND):
            await self._call(
                "delete a Job",
                self._batch.delete_namespaced_job,
                name=runner_name(session_id),
                propagation_policy="Background",
            )

    async def _deployment(self) -> client.V1Deployment:
        read, name = self._apps.read_namespaced_deployment, self._settings.kubernetes_deployment
        return await self._call("read the workers' Deployment", read, name=name)

    async def _job(self, session_id: str) -> client.V1Job:
        read, name = self._batch.read_namespaced_job, runner_name(session_id)
        return await self._call("read a Job", read, name=name)

    async def _pods(self, **selector: str) -> list[client.V1Pod]:
        found = await self._call("list Pods", self._core.list_namespaced_pod, **selector)
        return list(found.items)

    async def _call(self, purpose: str, method: Callable[..., T], **arguments: object) -> T:
        namespace = self._settings.kubernetes_namespace
        try:
            return await asyncio.to_thread(
                method, namespace=namespace, _request_timeout=REQUEST_TIMEOUT, **arguments
            )
        except client.ApiException as error:
            cause = f"Kubernetes answered {error.status}: {_message(error)}"
            raise ClusterError(f"cannot {purpose}: {cause}", error.status) from error
        except urllib3.exceptions.HTTPError as error:
            raise ClusterError(f"cannot {purpose}: Kubernetes did not answer: {error}") from error


def _configuration(settings: Settings) -> client.Configuration:
    configuration = client.Configuration()
    try:
        if settings.kubeconfig:
            config.load_kube_config(settings.kubeconfig, client_configuration=configuration)
        else:
            config.load_incluster_config(configuration)
    except config.ConfigException as error:
        raise ConfigError(
            "DRAGOMAN_KUBERNETES_DEPLOYMENT is set, but there is neither a service account token "
            f"nor a usable KUBECONFIG: {error}"
        ) from error
    configuration.retries = RETRIES
    return configuration


def _message(error: client.ApiException) -> str:
    try:
        return str(json.loads(error.body)["message"])
    except (ValueError, TypeError, KeyError):
        return str(error.reason)


@contextmanager
def _tolerating(status: HTTPStatus) -> Iterator[None]:
    try:
        yield
    except ClusterError as error:
        if error.status != status:
            raise
