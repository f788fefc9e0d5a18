"""Files that a pattern matches, but that look like translations into a language not listed."""

import posixpath
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from dragoman.config.routes import Route
from dragoman.model.locales import is_language


class Lookalikes(NamedTuple):
    code: str
    # All that have the form of a target for the code.
    paths: list[str]
    # Those that would be the target of another file, each with that file.
    originals: dict[str, str]

    @property
    def are_translations(self) -> bool:
        """A lone `docs/cs/index.md` may as well be about C#."""
        folder = posixpath.dirname
        is_beside = any(folder(one) == folder(other) for one, other in self.originals.items())
        is_mirror = len(self.originals) > 1 and 2 * len(self.originals) > len(self.paths)
        return is_beside or is_mirror


def find_lookalikes(route: Route, paths: Collection[str]) -> Iterator[Lookalikes]:
    """Such as `docs/fr/a.md` beside `docs/a.md`, among the paths that the route matches."""
    by_code: defaultdict[str, list[str]] = defaultdict(list)
    for path in paths:
        code = route.locale_in(path)
        # With `{name}`, `a.en.md` is its own target in the source's language.
        if code and route.spelled_target(path, code) != path:
            by_code[code].append(path)
    for code in filter(is_language, sorted(by_code)):
        own = set(by_code[code])
        made = {route.target(path, code): path for path in paths if path not in own}
        if originals := {path: made[path] for path in own if path in made}:
            yield Lookalikes(code, by_code[code], originals)
