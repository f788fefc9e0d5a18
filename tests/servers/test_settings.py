from pathlib import Path

import pytest

from dragoman.model.failures import ConfigError
from dragoman.model.timing import Timing
from dragoman.settings import Settings, load_settings
from worker.versioning import build_id

DIGEST = "sha256:" + "a" * 64


def test_variables_are_read_and_empty_ones_count_as_unset(monkeypatch):
    monkeypatch.setenv("DRAGOMAN_HOME", "~/state")
    monkeypatch.setenv("DRAGOMAN_DATABASE_URL", "")
    monkeypatch.setenv("DRAGOMAN_ADMIN_TOKEN", "hunter2")
    monkeypatch.setenv("DRAGOMAN_TIMING", '{"backoff_start": 0.5}')
    settings = load_settings()
    assert settings.home == Path.home() / "state"
    assert settings.database_url is None
    assert settings.timing == Timing(backoff_start=0.5)
    assert "hunter2" not in repr(settings)


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("DRAGOMAN_TIMING", "fast", "DRAGOMAN_TIMING is not JSON"),
        ("DRAGOMAN_TIMING", '{"backof": 1}', "DRAGOMAN_TIMING, backof: Unexpected"),
        ("DRAGOMAN_TIMING", '{"backoff_start": "soon"}', "backoff_start: .* valid number"),
        ("DRAGOMAN_TIMING", '{"backoff_start": -1}', "TIMING: .*backoff_start must lie between"),
        ("DRAGOMAN_TIMING", '{"step_timeout": NaN}', "TIMING: .*step_timeout must lie between"),
        ("DRAGOMAN_TIMING", '{"request_timeout": 0}', "request_timeout must be more than 0"),
        ("DRAGOMAN_SHARE_CREDENTIALS", "maybe", "DRAGOMAN_SHARE_CREDENTIALS: .* boolean"),
        ("DRAGOMAN_IMAGE", "dragoman@sha256:abc", "DRAGOMAN_IMAGE: .* 64 hexadecimal"),
    ],
)
def test_a_bad_value_is_named(monkeypatch, name, value, message):
    monkeypatch.setenv(name, value)
    with pytest.raises(ConfigError, match=message):
        load_settings()


def test_the_build_is_the_image_digest_or_else_a_hash_of_the_code():
    assert build_id(Settings(image=f"registry.example:5000/dragoman:1@{DIGEST}")) == DIGEST
    assert build_id(Settings(image="dragoman:latest")) == build_id(Settings(image=None))
    assert build_id(Settings(image=None)).startswith("code-")
