"""The JSON files that apps load, made from keys and their values."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import PurePosixPath
from typing import TypeAlias, cast

from dragoman.formats.catalog import FORM_SLOT
from dragoman.model.locales import locale_key
from dragoman.service.store.cdn import Namespace
from dragoman.service.types.translations import ServedValue

BUNDLE = "translations"
# In any alphabet, a name this long fits a file system.
NAME_LENGTH = 60

Step: TypeAlias = str | int
# Whole numbers are places in an array.
Branch: TypeAlias = dict[Step, "Branch | str"]
Json: TypeAlias = str | list["Json"] | dict[str, "Json"] | None


def place_catalogs(
    paths: Mapping[int, str], served: Mapping[int, Namespace]
) -> dict[int, Namespace]:
    """By id. Those that are served stay as they are, and only one that starts alone is the root."""
    placed = {catalog: place for catalog, place in served.items() if place.name}
    for group in (served.keys(), paths.keys()):
        new = {paths[catalog]: catalog for catalog in group - placed.keys()}
        names = name_namespaces(new, [place.name for place in placed.values()])
        is_root = len(new) == 1 and not placed
        placed |= {new[path]: Namespace(name, is_root) for path, name in names.items()}
    return placed


def name_namespaces(paths: Collection[str], taken: Collection[str] = ()) -> dict[str, str]:
    """By catalog: its file's name, or its whole path where that name is taken."""
    stems = {path: _url_safe(PurePosixPath(path).stem) for path in paths}
    uses = Counter(stem.lower() for stem in (*stems.values(), *taken))
    uses[BUNDLE] += len(paths) + len(taken) > 1
    names: dict[str, str] = {}
    for path, stem in sorted(stems.items()):
        names[path] = (
            stem if uses[stem.lower()] == 1 else _unused(_url_safe(path).replace(".", "-"), uses)
        )
    return names


def spellings(code: str) -> set[str]:
    """As configured, in lower case for Better i18n, and with hyphens for i18next."""
    return {code, locale_key(code), code.replace("_", "-")}


def render_locale(namespaces: Mapping[Namespace, Iterable[ServedValue]]) -> dict[str, bytes]:
    """By file name: a file for each namespace, and the bundle that holds them all."""
    trees = {place.name: _tree(entries) for place, entries in namespaces.items()}
    bundle: Json = trees
    if root := next((place.name for place in namespaces if place.is_root), None):
        bundle = trees[root]
        if isinstance(bundle, dict):
            taken = {root, *bundle}
            bundle = bundle | {name: tree for name, tree in trees.items() if name not in taken}
    files = {f"{name}.json": encode(tree) for name, tree in trees.items()}
    is_root_alone = root is not None and len(trees) == 1
    return files | {f"{BUNDLE}.json": files[f"{root}.json"] if is_root_alone else encode(bundle)}


def encode(content: object) -> bytes:
    return json.dumps(content, ensure_ascii=False, separators=(",", ":")).encode()


def _url_safe(name: str) -> str:
    return re.sub(r"[^\w.-]+", "-", name)[-NAME_LENGTH:]


def _unused(name: str, uses: Counter[str]) -> str:
    while uses[name.lower()]:
        name += "_"
    uses[name.lower()] += 1
    return name


def _tree(entries: Iterable[ServedValue]) -> Json:
    root: Branch = {}
    has_arrays = False
    for place, nests_forms, value in entries:
        has_arrays = has_arrays or int in map(type, place)
        if isinstance(value, str):
            _put(root, place, value)
            continue
        for form, text in value.items():
            at = (*place, form) if nests_forms else (*place[:-1], _suffixed(place[-1], form))
            _put(root, at, text)
    return _as_json(root) if has_arrays else cast(Json, root)


def _put(branch: Branch, place: Sequence[Step], text: str) -> None:
    for step in place[:-1]:
        child = branch.get(step)
        if not isinstance(child, dict):
            child = branch[step] = {}
        branch = child
    branch[place[-1]] = text


def _as_json(node: Branch | str | None) -> Json:
    if not isinstance(node, dict):
        return node
    indexes = [step for step in node if isinstance(step, int)]
    if indexes and len(indexes) == len(node):
        # An element without a value is null, so that the later ones keep their places.
        return [_as_json(node.get(index)) for index in range(max(indexes) + 1)]
    return {str(step): _as_json(child) for step, child in node.items()}


def _suffixed(name: str | int, form: str) -> str:
    stem = str(name)
    return stem[:-1] + form if stem.endswith(FORM_SLOT) else f"{stem}_{form}"
