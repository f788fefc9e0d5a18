from concurrent.futures import ThreadPoolExecutor
from threading import Event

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


def test_so_many_values_are_kept_however_large_and_small_ones_beside_them():
    recent = LruCache(10, at_least=2)
    for key, size in (("a", 100), ("b", 100), ("c", 100), ("d", 1)):
        recent.get(key, key.upper, size)
    assert [recent.find(key) for key in "abcd"] == [None, "B", "C", "D"]


def test_threads_that_ask_at_once_share_one_value():
    recent, is_making, may_end = LruCache(1), Event(), Event()

    def slowly():
        is_making.set()
        may_end.wait()
        return "first"

    with ThreadPoolExecutor() as pool:
        first = pool.submit(recent.get, "a", slowly)
        is_making.wait()
        second = pool.submit(recent.get, "a", lambda: "second")
        meanwhile = recent.find("a")
        may_end.set()
    assert (meanwhile, first.result(), second.result()) == (None, "first", "first")
