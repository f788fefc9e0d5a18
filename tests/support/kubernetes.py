"""A namespace with the Helm chart in it. The test plays the kubelet, running Pods as processes."""

import json
import subprocess
import uuid
from contextlib import ExitStack
from pathlib import Path

import yaml

from tests.support.processes import DRAGOMAN, background, clean_env
from tests.support.programs import program
from tests.support.waiting import wait_until

CHART = Path(__file__).parents[2] / "deploy/helm/dragoman"
WORKERS = "dragoman-worker"
A, B, C = (f"sha256:{letter * 64}" for letter in "abc")

_GROUPS = {
    "deployments": "apis/apps/v1",
    "jobs": "apis/batch/v1",
    "ingresses": "apis/networking.k8s.io/v1",
    "roles": "apis/rbac.authorization.k8s.io/v1",
    "rolebindings": "apis/rbac.authorization.k8s.io/v1",
}


def helm(folder, *args, values=None):
    return subprocess.run(
        [program("helm"), *args, "--values=-"],
        input=json.dumps(values or {}),
        env=clean_env({"HOME": folder}),
        capture_output=True,
        text=True,
    )


class Namespace(ExitStack):
    """It admits only Pods that meet Kubernetes' `restricted` security standard."""

    def __init__(self, plane, folder):
        super().__init__()
        self.plane = plane
        self.folder = folder
        self.name = f"test-{uuid.uuid4().hex[:8]}"
        self.secret = {}
        labels = {
            f"pod-security.kubernetes.io/{mode}": "restricted" for mode in ("enforce", "warn")
        }
        body = {"metadata": {"name": self.name, "labels": labels}}
        plane.http.post("/api/v1/namespaces", json=body).raise_for_status()

    def request(self, method, path, body=None, content_type="application/json", **query):
        group = _GROUPS.get(path.partition("/")[0], "api/v1")
        return self.plane.http.request(
            method,
            f"/{group}/namespaces/{self.name}/{path}",
            content=body and json.dumps(body),
            headers={"Content-Type": content_type},
            params=query,
        )

    def call(self, *args, **options):
        response = self.request(*args, **options)
        assert response.is_success and "warning" not in response.headers, (
            f"{args[:2]}: {response.text} {response.headers.get('warning')}"
        )
        return response.json()

    def apply(self, manifest):
        plural = manifest["kind"].lower() + ("es" if manifest["kind"].endswith("s") else "s")
        path = f"{plural}/{manifest['metadata']['name']}"
        options = {"fieldManager": "test", "fieldValidation": "Strict"}
        return self.call("PATCH", path, manifest, "application/apply-patch+yaml", **options)

    def render(self, values=None):
        done = helm(self.folder, "template", "dragoman", CHART, "-n", self.name, values=values)
        assert done.returncode == 0, done.stderr
        return [manifest for manifest in yaml.safe_load_all(done.stdout) if manifest]

    def install(self, digest, servers_env, **timing):
        """Installs or upgrades, without the hook. Gives the workers' Pod that this leads to."""
        self.secret = {name: servers_env[name] for name in servers_env if "ADMIN" not in name}
        values = {
            "image": {"digest": digest},
            "worker": {"replicas": 1},
            "temporal": {
                "address": self.secret.pop("TEMPORAL_ADDRESS"),
                "namespace": self.secret.pop("TEMPORAL_NAMESPACE"),
            },
            "env": {"DRAGOMAN_TIMING": json.dumps(timing)},
        }
        for manifest in self.render(values):
            if manifest["kind"] != "Job":
                self.apply(manifest)
        return self.new_pod("worker", digest or ":0.1.0")

    def pods(self, component):
        selector = f"app.kubernetes.io/component={component}"
        return self.call("GET", "pods", labelSelector=selector)["items"]

    def new_pod(self, component, image=""):
        def pending():
            pods = [pod for pod in self.pods(component) if pod["status"]["phase"] == "Pending"]
            return [pod for pod in pods if pod["spec"]["containers"][0]["image"].endswith(image)]

        return wait_until(pending)[0]

    def jobs(self):
        return self.call("GET", "jobs")["items"]

    def set_status(self, pod, **status):
        path = f"pods/{pod['metadata']['name']}/status"
        self.call("PATCH", path, {"status": status}, "application/merge-patch+json")

    def set_container(self, pod, phase, **state):
        container = pod["spec"]["containers"][0]
        status = {"name": container["name"], "image": container["image"], "state": state}
        self.set_status(pod, phase=phase, containerStatuses=[status])

    def set_ready(self, pod):
        self.set_status(pod, phase="Running", conditions=[{"type": "Ready", "status": "True"}])

    def finish_rollout(self, pod):
        def is_complete():
            deployment = self.call("GET", f"deployments/{WORKERS}")
            reasons = [condition["reason"] for condition in deployment["status"]["conditions"]]
            return "NewReplicaSetAvailable" in reasons and len(self.pods("worker")) == 1

        self.set_ready(pod)
        wait_until(is_complete)

    def environment(self, pod):
        """The Pod's variables, with a home of its own and its service account's token, if any."""
        name, spec = pod["metadata"]["name"], pod["spec"]
        (container,) = spec["containers"]
        assert container["envFrom"] == [{"secretRef": {"name": "dragoman"}}]
        env = self.secret | {"DRAGOMAN_HOME": str(self.folder / name), "HOSTNAME": name}
        env |= {each["name"]: each["value"] for each in container["env"] if "value" in each}
        if spec.get("automountServiceAccountToken", True):
            path = f"serviceaccounts/{spec['serviceAccountName']}/token"
            token = self.call("POST", path, {"spec": {}})["status"]["token"]
            env["KUBECONFIG"] = str(
                self.plane.write_kubeconfig(self.folder / f"{name}.json", token)
            )
        return env

    def start(self, pod):
        """Runs the Pod's command, and if it has a probe, waits until that passes."""
        (container,) = pod["spec"]["containers"]
        env, log = self.environment(pod), self.folder / f"{pod['metadata']['name']}.log"
        process = self.enter_context(background([DRAGOMAN, *container["args"]], log=log, env=env))
        self.set_status(pod, phase="Running")
        if probe := container.get("readinessProbe"):
            check = {"args": probe["exec"]["command"], "env": clean_env(env)}
            process.wait_until(lambda: subprocess.run(**check, capture_output=True).returncode == 0)
        return process
