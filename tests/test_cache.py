import pytest

from dragoman.model.cache import LruCache


def test_the_value_asked_for_longest_ago_makes_room():
    recent = LruCache(10)
    for key in "aba":
        recent.get(key, key.upper, size=4)
    recent.get("c", lambda: "C", size=4)
    assert [recent.find(key) for key in "abc"] == ["A", None, "C"]


def test_a_value_too_large_to_keep_is_still_made():
    recent = LruCache(10)
    assert recent.get("a", lambda: "A", size=11) == "A"
    assert recent.find("a") is None


def test_a_failure_is_not_kept_and_takes_no_room():
    recent = LruCache(2)
    recent.get("a", lambda: "A")
    with pytest.raises(ZeroDivisionError):
        recent.get("b", lambda: 1 / 0)
    assert recent.get("b", lambda: "B") == "B"
    assert recent.find("a") == "A"
