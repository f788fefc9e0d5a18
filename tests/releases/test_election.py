import pytest
from temporalio import workflow
from temporalio.common import VersioningBehavior

from dragoman.service.releases.election import elect
from worker.service import CONTROL_WORKFLOWS


@pytest.mark.parametrize(
    ("current", "serving", "rolled_out", "newcomer", "elected"),
    [
        pytest.param(None, "A", None, None, "A", id="first install"),
        pytest.param("A", "AB", None, "B", "B", id="a newer build starts"),
        pytest.param("B", "AB", None, "A", "B", id="an old worker restarts"),
        pytest.param("A", "AB", None, None, "A", id="in a rollout, or chosen by an operator"),
        pytest.param("A", "AB", "B", None, "B", id="rolled out"),
        pytest.param("B", "AB", "A", None, "A", id="rolled back"),
        pytest.param("A", "A", "B", None, "A", id="rolled out, but no worker has registered"),
        pytest.param("C", "AB", None, None, "B", id="the current build's workers have gone"),
        pytest.param("A", "", None, None, "A", id="no workers at all"),
    ],
)
def test_which_build_gets_new_work(current, serving, rolled_out, newcomer, elected):
    assert elect(current, list(serving), rolled_out=rolled_out, newcomer=newcomer) == elected


@pytest.mark.parametrize("definition", CONTROL_WORKFLOWS)
def test_only_sessions_are_pinned(definition):
    behavior = workflow._Definition.must_from_class(definition).versioning_behavior
    assert behavior is VersioningBehavior.AUTO_UPGRADE
