"""The shortest walk-through. The others take longer, and the team's needs port 8000."""

import pytest

from tests.manual.walking import follow


@pytest.mark.slow
def test_the_walk_through_for_an_app_goes_as_written(tmp_path):
    assert list(follow("app", tmp_path)) == []
