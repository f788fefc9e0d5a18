"""Makes a TOML file hold other data, with its comments and spacing kept."""

import re

import tomlkit

from dragoman.formats.navigation.data_files import Data, origins, with_line_ends
from dragoman.formats.toml import TomlFile

# A line right above the header of an entry.
_CROWDED = re.compile(r"^[ \t]*[^#\s].*\n(?=[ \t]*\[\[)", re.MULTILINE)


def rewrite_toml(file: TomlFile, new: Data) -> bytes:
    if file.data == new:
        return file.encode(file.text)
    document = tomlkit.parse(file.text)
    _update(document, file.data, new)
    text = tomlkit.dumps(document)
    if not _CROWDED.search(file.text):
        text = _CROWDED.sub("\\g<0>\n", text)
    return file.encode(with_line_ends(file, text))


def _update(container: Data, old: Data, new: Data) -> None:
    if isinstance(new, dict):
        for key in old.keys() - new.keys():
            del container[key]
        for key, value in new.items():
            _set(container, key, old.get(key), value)
        return
    found, items = origins(old, new), list(container)
    for origin, value in zip(found, new, strict=True):
        if origin is not None:
            _set(container, origin, old[origin], value)
            items[origin] = container[origin]
    if found != list(range(len(old))):
        for index in reversed(range(len(old))):
            del container[index]
        for origin, value in zip(found, new, strict=True):
            container.append(value if origin is None else items[origin])


def _set(container: Data, key: str | int, old: Data, new: Data) -> None:
    if old == new:
        return
    if old and new and isinstance(new, dict | list) and type(old) is type(new):
        _update(container[key], old, new)
    else:
        container[key] = new
