"""Merges two orders of the same elements, where each also has some of its own."""

from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from typing import TypeVar

T = TypeVar("T", bound=Hashable)


def weave(main: Sequence[T], other: Sequence[T]) -> list[T]:
    """`main`, with each element that only `other` has put behind its predecessor there."""
    fixed = set(main)
    return hang(main, [followers_in(other, fixed)], lambda _, followers: followers)


def followers_in(sequence: Sequence[T], fixed: Collection[T]) -> dict[T | None, T]:
    """The elements that are not fixed, each under the one it follows."""
    pairs = zip([None, *sequence], sequence, strict=False)
    return {before: element for before, element in pairs if element not in fixed}


def hang(
    fixed: Sequence[T],
    followers: Sequence[Mapping[T | None, T]],
    arrange: Callable[[T | None, list[T]], list[T]],
) -> list[T]:
    ordered: list[T] = []
    waiting: list[T | None] = [*reversed(fixed), None]
    while waiting:
        element = waiting.pop()
        if element is not None:
            ordered.append(element)
        waiting += reversed(arrange(element, [f[element] for f in followers if element in f]))
    return ordered
