"""Real programs for the tests. `python -m tests.support.programs` fetches them all."""

import os
from functools import cache
from pathlib import Path

from dragoman.settings import load_settings
from tests.support.waiting import run_blocking
from worker.embedded import postgres, temporal
from worker.embedded.programs import fetch_package

# Read before any test changes the environment.
CACHE = load_settings().cache

PACKAGES = {
    "temporal": temporal.PACKAGE,
    "postgres": postgres.PACKAGE,
    "psql": postgres.PACKAGE,
    "pg_dump": postgres.PACKAGE,
    "pg_restore": postgres.PACKAGE,
    "git": "git=2.56",
    "gitea": "gitea=1.25",
    "weed": "seaweedfs=4.18",
    "msgfmt": "gettext-tools=0.25",
    "msgmerge": "gettext-tools=0.25",
    "kube-apiserver": "kubernetes-server=1.34",
    "kube-controller-manager": "kubernetes-server=1.34",
    "node": "nodejs=22",
    "java": "openjdk=17",
    "etcd": "etcd=3.4",
    "hugo": "hugo=0.162",
    "helm": "kubernetes-helm=4.2",
    "docker-compose": "docker-compose=5.5",
    "llama-server": "llama.cpp=9222",
    "llama-quantize": "llama.cpp=9222",
}
# Only for `pytest tests/sites --all-sites`, and fetched when it runs.
OTHER_PACKAGES = {"mdbook": "mdbook=0.5", "quarto": "quarto=1.9"}


@cache
def program(name: str) -> Path:
    return run_blocking(fetch_package(CACHE, (PACKAGES | OTHER_PACKAGES)[name])) / name


if __name__ == "__main__":
    for name in PACKAGES:
        assert program(name).exists(), name
    # Rattler's threads may still be freeing Python objects, and would crash a Python that ends.
    os._exit(0)
