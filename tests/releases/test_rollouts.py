from datetime import UTC, datetime

import pytest
from kubernetes import client

from dragoman.service.releases.rollouts import RolledOut, RollingOut, rollout_of

DIGEST = "sha256:" + "a" * 64
TIME = datetime(2030, 1, 1, tzinfo=UTC)


def deployment(image=f"app@{DIGEST}", wanted=2, reason="NewReplicaSetAvailable", **changes):
    progress = client.V1DeploymentCondition(
        type="Progressing", status="True", reason=reason, last_update_time=TIME
    )
    counts = {"observed_generation": 2, "replicas": 2, "updated_replicas": 2}
    pod = client.V1PodSpec(containers=[client.V1Container(name="worker", image=image)])
    return client.V1Deployment(
        metadata=client.V1ObjectMeta(generation=2),
        spec=client.V1DeploymentSpec(
            replicas=wanted,
            selector=client.V1LabelSelector(),
            template=client.V1PodTemplateSpec(spec=pod),
        ),
        status=client.V1DeploymentStatus(
            **counts | {"available_replicas": 2, "conditions": [progress]} | changes
        ),
    )


def test_a_finished_rollout_has_a_time_and_a_digest_unless_its_image_is_a_tag():
    assert rollout_of(deployment()) == RolledOut(DIGEST, TIME)
    assert rollout_of(deployment(image="app:1.0")) == RolledOut(None, TIME)


@pytest.mark.parametrize(
    ("changes", "obstacle"),
    [
        ({"observed_generation": 1}, "Kubernetes has not acted on the latest change yet"),
        ({"reason": "ProgressDeadlineExceeded"}, "the rollout has exceeded its progress deadline"),
        ({"wanted": 0}, "the Deployment has no replicas"),
        ({"updated_replicas": None}, "0 of 2 replicas are updated"),
        ({"replicas": 3}, "old replicas are still running"),
        ({"available_replicas": 1}, "1 of 2 updated replicas are available"),
        ({"conditions": None}, "Kubernetes has not recorded the rollout as complete"),
    ],
)
def test_an_unfinished_one_says_what_it_lacks(changes, obstacle):
    assert rollout_of(deployment(**changes)) == RollingOut(obstacle)
