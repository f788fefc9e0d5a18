"""The activity log's vocabulary. tests/fixtures/actions.py sees each kind recorded."""

import os
import subprocess
import sys
from collections import Counter

import pytest

from tests.support.actions import all_actions

SUITE = """
from tests.support.actions import all_actions, recorded

def test_all_but_one():
    recorded.update(set(all_actions()) - {"PR_CREATED"})
"""


def test_there_are_at_least_45_kinds_and_no_two_share_a_name():
    names = Counter(all_actions())
    assert len(names) >= 45
    assert [name for name, count in names.items() if count > 1] == []


@pytest.mark.slow
@pytest.mark.parametrize(("options", "code"), [([], 1), (["-n1"], 1), (["-k", "one"], 0)])
def test_only_a_whole_run_fails_for_a_kind_never_recorded(tmp_path, pytestconfig, options, code):
    (tmp_path / "pytest.ini").write_text("[pytest]\ntestpaths = test_suite.py\n")
    (tmp_path / "test_suite.py").write_text(SUITE)
    plugins = ["-p", "xdist.plugin", "-p", "tests.fixtures.actions"]
    env = {"PYTHONPATH": str(pytestconfig.rootpath), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    done = subprocess.run(
        # With the default folder, it would spend its time clearing up after earlier runs.
        [sys.executable, "-m", "pytest", f"--basetemp={tmp_path}/inner", *plugins, *options],
        cwd=tmp_path,
        env={"PATH": os.environ["PATH"], **env},
        capture_output=True,
        text=True,
    )
    assert done.returncode == code, done.stdout + done.stderr
    assert ("no test saw PR_CREATED recorded" in done.stdout) == bool(code)
