"""The fault run of `benchmarks/faults`, just long enough for every kind of fault and of step."""

import pytest

from benchmarks.faults.run import run

pytestmark = pytest.mark.slow


def test_the_promises_hold_among_faults(tmp_path):
    report = run(tmp_path, seed=1, faults=13)
    assert len(report.faults) == 13
    assert {promise: found for promise, found in report.breaches.items() if found} == {}
