"""Reads one L10N document: settings in YAML front matter, guidance in the body."""

import difflib
import re
from collections.abc import Callable
from dataclasses import dataclass, field

import yaml
from yaml import MappingNode, MarkedYAMLError, Node, ScalarNode, SequenceNode, YAMLError

from dragoman.formats.libraries import LIBRARIES
from dragoman.model.failures import ConfigError, Finding
from dragoman.model.locales import is_locale, locale_key

MAX_BYTES = 256 * 1024

_OPENING = re.compile(r"\s*^---[ \t]*\n", re.MULTILINE)
_CLOSING = re.compile(r"^(---|\.\.\.)[ \t]*$", re.MULTILINE)
_NO_CHARACTER = re.compile("[\0\ud800-\udfff]")
_LOCALE_KEYS = ("model", "validation")
_GROUP_KEYS = ("targets", "source_language")
_SECRET_KEY = re.compile(r"(api[-_]?key|token|base[-_]?url|endpoint)$", re.IGNORECASE)


@dataclass(frozen=True)
class SourceRule:
    pattern: str
    template: str
    line: int
    # Those of its group, in place of the document's.
    targets: dict[str, str] | None = None
    source_language: str | None = None


@dataclass
class L10nDocument:
    """A setting that is None was not given, and is inherited."""

    path: str
    guidance: str = ""
    source_language: str | None = None
    model: str | None = None
    model_line: int = 0
    sources: list[SourceRule] | None = None
    # Language names by code; "" where the user gave none.
    targets: dict[str, str] | None = None
    validation: list[str] | None = None
    exclude: list[str] | None = None
    exclude_keys: list[str] | None = None
    # Libraries by the pattern of their catalogs, or under "" for all that do not have their own.
    syntax: dict[str, str] | None = None
    frontmatter: str | None = None
    glossary: str | None = None
    anchors: str | None = None
    links: str | None = None
    human_edits: str | None = None
    meaning_checks: str | None = None
    warnings: list[Finding] = field(default_factory=list)

    @property
    def all_targets(self) -> dict[str, str]:
        """Its own, and those of its groups of sources."""
        groups = (rule.targets or {} for rule in self.sources or ())
        return {code: name for each in (*groups, self.targets or {}) for code, name in each.items()}


class _BadValueError(Exception):
    def __init__(self, node: Node, cause: str) -> None:
        super().__init__(cause)
        self.line = _line(node)


def read_document(path: str, data: bytes, *, for_locale: bool = False) -> L10nDocument:
    front_matter, body = _split(path, _decode(path, data))
    document = L10nDocument(path, guidance=body.strip())
    try:
        for key, value in _settings(path, front_matter):
            name = str(key.value)
            if name in _READERS and (name in _LOCALE_KEYS or not for_locale):
                setattr(document, name, _read_setting(name, value))
                if name == "model":
                    document.model_line = _line(key)
            elif remark := _remark_on_unused(name):
                document.warnings.append(Finding("config-key", remark, path, _line(key), False))
    except _BadValueError as error:
        raise ConfigError(f"{path}:{error.line}: {error}") from error
    if not front_matter and (stray := _SETTING.search(body)):
        remark = f"`{stray[1]}` is read as guidance, since the file does not begin with `---`"
        line = body.count("\n", 0, stray.start()) + 1
        document.warnings.append(Finding("config-key", remark, path, line, False))
    return document


def _decode(path: str, data: bytes) -> str:
    if len(data) > MAX_BYTES:
        raise ConfigError(f"{path}: it is larger than the limit of {MAX_BYTES // 1024} KiB")
    try:
        return re.sub(r"\r\n?", "\n", data.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ConfigError(f"{path}:{line}: it is not UTF-8; save it as UTF-8") from error


def _split(path: str, text: str) -> tuple[str, str]:
    opening = _OPENING.match(text)
    if opening is None:
        return "", text
    closing = _CLOSING.search(text, opening.end())
    if closing is None:
        raise ConfigError(f"{path}:1: the front matter has no closing `---` line")
    # The blank lines make YAML's line numbers those of the file.
    padding = "\n" * opening[0].count("\n")
    return padding + text[opening.end() : closing.start()], text[closing.end() :]


def _settings(path: str, front_matter: str) -> list[tuple[Node, Node]]:
    # Nodes are untyped text, so `no` stays Norwegian and `1.10` stays an argument.
    try:
        root = yaml.compose(front_matter, yaml.BaseLoader)
    except MarkedYAMLError as error:
        line, cause = _syntax_fault(front_matter, error)
        raise ConfigError(f"{path}:{line}: the front matter is not YAML: {cause}") from error
    except (YAMLError, RecursionError) as error:
        cause = str(error).partition("\n")[0]
        raise ConfigError(f"{path}:1: the front matter is not YAML: {cause}") from error
    return [] if root is None else _pairs(root, "the front matter must be `key: value` lines")


def _syntax_fault(front_matter: str, error: MarkedYAMLError) -> tuple[int, str]:
    """YAML notices a missing space only on a later line."""
    lines = front_matter.split("\n")[: error.problem_mark.line + 1 if error.problem_mark else 1]
    for number, text in enumerate(lines, start=1):
        if (setting := _SETTING.match(text)) and text[setting.end() :][:1] not in " \t":
            return number, f"put a plain space after `{setting[0]}`"
    hint = "; put quotes around a value that starts with `*` or `{`"
    is_unquoted = re.search(r"(^|:|-)\s*[*{]", lines[-1])
    return len(lines), f"{error.problem}{hint if is_unquoted else ''}"


def _read_setting(name: str, value: Node) -> object:
    if isinstance(value, ScalarNode) and not value.style and value.value in ("", "~", "null"):
        return None
    try:
        return _READERS[name](value)
    except _BadValueError as error:
        error.args = (f"`{name}`: {error}",)
        raise


def _remark_on_unused(name: str) -> str | None:
    if name in _READERS:
        return f"`{name}` is ignored here: a locale's document gives only `model` and `validation`"
    if "*" in name or "/" in name:
        return f"`{name.strip()}` is ignored; to list it under `sources`, indent it with spaces"
    if _SECRET_KEY.search(name):
        return f"`{name}` is ignored: credentials and endpoints never come from a repository"
    close = difflib.get_close_matches(name.lower(), _READERS, n=1, cutoff=0.75)
    return f"`{name}` is ignored; did you mean `{close[0]}`?" if close else None


def _line(node: Node) -> int:
    return int(node.start_mark.line) + 1


def _pairs(node: Node, expectation: str) -> list[tuple[Node, Node]]:
    if not isinstance(node, MappingNode):
        raise _BadValueError(node, expectation)
    seen: set[str] = set()
    for key, _ in node.value:
        if _text(key) in seen:
            raise _BadValueError(key, f"`{key.value}` is given twice")
        seen.add(_text(key))
    return list(node.value)


def _text(node: Node) -> str:
    if not isinstance(node, ScalarNode):
        raise _BadValueError(node, "expected one value; put quotes around one that starts with `{`")
    if found := _NO_CHARACTER.search(node.value):
        raise _BadValueError(node, f"a value cannot hold U+{ord(found[0]):04X}")
    return str(node.value)


def _word(node: Node) -> str:
    return _text(node).strip()


def _path(node: Node) -> str:
    if _word(node).startswith(tuple("“„‘«")):
        raise _BadValueError(node, f'write {node.value} with plain quotes: "')
    return _word(node).replace("\\", "/")


def _locale(node: Node, code: str | None = None) -> str:
    code = _word(node) if code is None else code
    if not is_locale(code):
        raise _BadValueError(node, f"`{code}` is not a locale code such as de, pt-BR or zh_Hans")
    return code


def _targets(node: Node) -> dict[str, str]:
    if isinstance(node, MappingNode):
        named = [(_locale(code), _word(name)) for code, name in _pairs(node, "")]
    elif isinstance(node, SequenceNode):
        named = [(_locale(code), "") for code in node.value]
    else:
        named = [(_locale(node, code), "") for code in re.findall(r"[^\s,;]+", _text(node))]
    spellings: dict[str, str] = {}
    for code, _ in named:
        if (twin := spellings.setdefault(locale_key(code), code)) != code:
            raise _BadValueError(node, f"`{twin}` and `{code}` are the same locale")
    return dict(named)


def _sources(node: Node) -> list[SourceRule]:
    return [rule for entry in _entries(node) for rule in _group(entry)]


def _group(node: Node) -> list[SourceRule]:
    expectation = 'expected patterns with their targets, as in `"docs/*.md": "docs/{locale}/*.md"`'
    pairs = _pairs(node, expectation)
    own = {key.value: value for key, value in pairs if key.value in _GROUP_KEYS}
    targets = _targets(own["targets"]) if "targets" in own else None
    language = _locale(own["source_language"]) if "source_language" in own else None
    return [
        SourceRule(_path(pattern), _path(template), _line(pattern), targets, language)
        for pattern, template in pairs
        if pattern.value not in own
    ]


def _patterns(node: Node) -> list[str]:
    return [_path(entry) for entry in _entries(node) if _word(entry)]


def _key_patterns(node: Node) -> list[str]:
    return [_text(entry) for entry in _entries(node) if _word(entry)]


def _syntaxes(node: Node) -> dict[str, str]:
    library = _one_of("auto", *LIBRARIES)
    if isinstance(node, MappingNode):
        return {_path(pattern): library(name) for pattern, name in _pairs(node, "")}
    return {"": library(node)}


def _entries(node: Node) -> list[Node]:
    """A list, or one entry without a list. Each counts once, however many aliases repeat it."""
    return list(dict.fromkeys(node.value)) if isinstance(node, SequenceNode) else [node]


def _command(node: Node) -> list[str]:
    if not isinstance(node, SequenceNode):
        raise _BadValueError(node, 'no shell runs it, so give a list, as in `["npm", "test"]`')
    return [_text(argument) for argument in node.value]


def _one_of(*choices: str) -> Callable[[Node], str]:
    def read(node: Node) -> str:
        if _word(node).lower() not in choices:
            raise _BadValueError(node, f"expected {' or '.join(choices)}, not `{node.value}`")
        return _word(node).lower()

    return read


_READERS: dict[str, Callable[[Node], object]] = {
    "source_language": _locale,
    "model": _word,
    "sources": _sources,
    "targets": _targets,
    "validation": _command,
    "exclude": _patterns,
    "exclude_keys": _key_patterns,
    "syntax": _syntaxes,
    "frontmatter": _one_of("preserve", "translate"),
    "glossary": _path,
    "anchors": _one_of("pin", "preserve"),
    "links": _one_of("localize", "preserve"),
    "human_edits": _one_of("update", "keep"),
    "meaning_checks": _one_of("true", "false"),
}
_SETTING = re.compile(rf"^({'|'.join(_READERS)}):", re.MULTILINE)
