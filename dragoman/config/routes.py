"""From a source pattern and its template to the paths of targets."""

import posixpath
import re
from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import PurePosixPath

from wcmatch import glob

from dragoman.config.documents import SourceRule
from dragoman.formats.format import LocaleSpelling
from dragoman.formats.registry import as_target, locale_spelling
from dragoman.model.failures import ConfigError, Finding
from dragoman.model.items import Config
from dragoman.model.locales import same_locale

# Each one multiplies the ways in which a path could have come from a template.
MAX_VARIABLES = 5

_FLAGS = glob.GLOBSTAR | glob.BRACE | glob.DOTGLOB | glob.FORCEUNIX
_VARIABLE = re.compile(r"\{[^{}/]*\}|\*\*/|\*")
_LOCALE_VARIABLES = ("{locale}", "{lang}")
# Stands for the locale while a path is put together. No file's name has half a surrogate pair.
_GAP = "\ud800"
# What each of the other variables can stand for.
_SHAPES = {
    "{relpath}": ".+",
    "{basename}": "[^/]+",
    "{name}": "[^/]+",
    "{ext}": "[^/.]+",
    "*": "[^/]+",
    "**/": "(?:.+/)?",
}


@lru_cache(maxsize=1024)
def matcher(folder: str, pattern: str, where: str) -> Callable[[str], bool]:
    """Matches paths against a pattern given in `folder`, whose own name is never a pattern."""
    pattern = posixpath.normpath(pattern.lstrip("/"))
    prefix = f"{folder}/" if folder else ""
    try:
        # A folder such as `[slug]` is as likely to be meant literally as a set of letters is.
        compiled = glob.compile([pattern, re.sub(r"[][]", r"\\\g<0>", pattern)], flags=_FLAGS)
    except Exception as error:
        raise ConfigError(f"{where}: `{pattern}` is not a usable pattern: {error}") from error
    return lambda path: path.startswith(prefix) and compiled.match(path.removeprefix(prefix))


def excluder(document: str, pattern: str) -> Callable[[str], bool]:
    """Matches what an entry of `exclude` names, and everything below that."""
    folder = posixpath.dirname(document)
    itself, below = (matcher(folder, form, document) for form in (pattern, f"{pattern}/**"))
    return lambda path: itself(path) or below(path)


def unmatched_pattern(config: Config, source: str) -> str | None:
    """For a source that is gone, a message if a pattern without sources puts that in doubt.

    A folder that was renamed, or a typing error, makes all files of a pattern vanish at once.
    """
    unmatched = [each for each in config.patterns if not each.has_sources]
    own = [
        each
        for each in (config.patterns if unmatched else ())
        if matcher(posixpath.dirname(each.document), each.pattern, each.document)(source)
    ]
    if not unmatched or any(each.has_sources for each in own):
        return None
    found = (own or unmatched)[0]
    return (
        f"`{found.pattern}` in {found.document} matches nothing; "
        "correct the pattern, or remove it if its files are gone for good"
    )


class Route:
    """One entry of `sources`, as declared in the L10N.md at `document`."""

    def __init__(self, document: str, rule: SourceRule, language: str = "") -> None:
        """`language` is that of the sources, unless the rule has its own."""
        self.document, self._line = document, rule.line
        self.where = f"{document}:{rule.line}"
        self.pattern = rule.pattern
        self.template = rule.template
        self.targets, self.source_language = rule.targets, rule.source_language
        self.language = rule.source_language or language
        self.folder = posixpath.dirname(document)
        self.matches = matcher(self.folder, rule.pattern, self.where)
        self.names_locale = any(variable in rule.template for variable in _LOCALE_VARIABLES)
        self._shape = cache(self._compile_shape)
        self._around_locale = cache(self._fill)
        self._named_folders = PurePosixPath(self.folder, self.pattern.lstrip("/")).parts[:-1]
        if fault := _template_fault(rule):
            raise ConfigError(f"{self.where}: {fault}")

    def target(self, source: str, locale: str) -> str:
        return self.spelled_target(source, locale_spelling(source).spell(locale))

    def spelled_target(self, source: str, spelled: str) -> str:
        return spelled.join(self._around_locale(source))

    def _fill(self, source: str) -> list[str]:
        """The target of one source, cut wherever it names the locale."""
        names = source.split("/")
        below, (stem, suffix) = names[self._fixed_depth(names) :], posixpath.splitext(names[-1])
        values = {
            "{relpath}": "/".join(below),
            "{basename}": stem,
            "{name}": self._name(stem),
            "{ext}": suffix.removeprefix("."),
            "*": stem,
            "**/": "".join(f"{name}/" for name in below[:-1]),
        }
        filled = _VARIABLE.sub(lambda variable: values.get(variable[0], _GAP), self.template)
        if _is_folder(filled):
            filled = posixpath.join(filled, posixpath.basename(source))
        path = posixpath.normpath(posixpath.join(self.folder, as_target(filled, source)))
        return path.split(_GAP)

    def could_produce(self, path: str, locales: tuple[str, ...]) -> bool:
        """Whether the path has the form of a target, even if no source leads to it today."""
        if not (self.names_locale and locales):
            return False
        names = _any_name(locale_spelling(path), locales)
        return self._shape(names).fullmatch(path) is not None

    def locale_in(self, path: str) -> str | None:
        """The code that the path would be a target for."""
        spelling = locale_spelling(path)
        found = self._shape(spelling.pattern).fullmatch(path) if self.names_locale else None
        return spelling.read(found["locale"]) if found else None

    def warning(self, message: str) -> Finding:
        return Finding("config-pattern", message, self.document, self._line, is_error=False)

    def _name(self, stem: str) -> str:
        """`start` for `start.en`, and for an ending that the pattern spells. `v1.2` stays.

        With `{name}-{locale}`, the ending follows a hyphen instead.
        """
        joint = re.search(r"\{name\}([-_])\{l", self.template)
        name, dot, ending = stem.rpartition(joint[1] if joint else ".")
        is_mark = same_locale(ending, self.language) or f"{dot}{ending}." in self.pattern
        return name if name and dot and is_mark else stem

    def _compile_shape(self, locale: str) -> re.Pattern[str]:
        """`locale` is a regular expression."""
        shapes = {**_SHAPES, **dict.fromkeys(_LOCALE_VARIABLES, _GAP)}
        template = posixpath.normpath(posixpath.join(self.folder, self.template))
        pieces = re.split(f"({_VARIABLE.pattern})", template)
        shape = "".join(shapes.get(piece) or re.escape(piece) for piece in pieces)
        shape = shape.replace(_GAP, f"(?P<locale>{locale})", 1).replace(_GAP, "(?P=locale)")
        is_folder = _is_folder(self.template) and not self.template.endswith("{relpath}")
        return re.compile(f"{shape}/[^/]+" if is_folder else shape)

    def _fixed_depth(self, names: list[str]) -> int:
        """How many folders the pattern names outright, before its first wildcard."""
        named, depth = self._named_folders, 0
        while depth < len(named) and names[depth] == named[depth]:
            depth += 1
        return depth


@lru_cache(maxsize=256)
def _any_name(spelling: LocaleSpelling, locales: tuple[str, ...]) -> str:
    """A regular expression."""
    return "|".join(re.escape(name) for code in locales for name in spelling.every(code))


def _template_fault(rule: SourceRule) -> str | None:
    variables = [each for each in _VARIABLE.findall(rule.template) if each not in _LOCALE_VARIABLES]
    if not rule.template:
        return f"`{rule.pattern}` has no target template"
    if unknown := [variable for variable in variables if variable not in _SHAPES]:
        known = "{locale}, {lang}, {relpath}, {basename}, {name}, {ext} and *"
        return f"a template knows {known}, but not {unknown[0]}"
    if foreign := re.search(r"[{$%]\{(\w+)\}+", rule.template):
        return f"write {{{foreign[1]}}} for {foreign[0]}"
    if len(variables) > MAX_VARIABLES:
        return f"a template may have {MAX_VARIABLES} variables besides the locale"
    return None


def _is_folder(path: str) -> bool:
    return posixpath.splitext(path)[1] in ("", ".")
