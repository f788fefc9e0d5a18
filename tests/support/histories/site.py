"""A small site as text by path: its pages and catalogs, and how people's tools reshape them."""

import json
import re
import textwrap

from tests.support.histories.sentences import NAMES, sentence, sources_in, translations_in

_LINK = "[{word}](https://example.org/{name})"
_CODE = "`{name}`"
_EMPHASIS = "*{word}*"
_PLACEHOLDER = "{{user}}"


def section(heading, paragraph):
    """Its link is what tells it from another section in any language."""
    return f"## {sentence(heading, 2)}\n\n{sentence(paragraph, markup=_LINK)}.\n"


def as_json(catalog, indent=2):
    return json.dumps(catalog, indent=indent) + "\n"


FIRST_FILES = {
    "docs/guide.md": f"""\
---
title: {sentence("Acorn", 2)}
layout: wide
description: {sentence("Badger")}
---

# {sentence("Candle", 2)}

{sentence("Dolphin", markup=_EMPHASIS)}.

{section("Ember", "Falcon")}
{sentence("Garnet")}.

{section("Harbor", "Island")}
```sh
tool --run
```

{section("Juniper", "Kettle")}
- {sentence("Lantern", 4)}
- {sentence("Meadow", 4, _EMPHASIS)}
""",
    "docs/notes.md": f"""\
# {sentence("Nutmeg", 2)}

{sentence("Orchid", markup=_CODE)}.

{sentence("Pebble", 9)}.

{section("Quartz", "Raven")}
| {sentence("Saddle", 2)} | `a` |
|---|---|
| {sentence("Timber", 3)} | `b` |
""",
    "loc/en/app.json": as_json(
        {
            "umber": sentence("Umber", 3),
            "velvet": sentence("Velvet", 5, _PLACEHOLDER),
            "walnut": sentence("Walnut"),
            "yarrow": sentence("Yarrow", 2),
            "zephyr": sentence("Zephyr", 4),
        }
    ),
}
SPARE_NAMES = NAMES[NAMES.index("Zephyr") + 1 :]

L10N = """\
---
source_language: en
targets: [de]
model: openai/stand-in
meaning_checks: false
frontmatter: translate
sources:
  "docs/*.md": "de/{relpath}"
  "loc/en/*.json": "loc/{locale}/{relpath}"
---
"""
OTHER_FOLDER = {"docs": "manual", "manual": "docs", "loc": "lang", "lang": "loc"}


def is_page(path):
    return path.endswith(".md")


def first_files(kind):
    """`pages`, `catalogs` or `both`."""
    kinds = {True: ("pages", "both"), False: ("catalogs", "both")}
    return {path: text for path, text in FIRST_FILES.items() if kind in kinds[is_page(path)]}


def source_paths(files):
    return sorted(path for path in files if re.match(r"(docs|manual|(loc|lang)/en)/", path))


def target_paths(files):
    return sorted(path for path in files if re.match(r"((loc|lang)/)?de/", path))


def target_of(path):
    return f"de/{path.partition('/')[2]}" if is_page(path) else path.replace("/en/", "/de/")


def todays_sentences(files):
    """By name, each sentence of the sources with its path."""
    return {
        one.name: (path, one) for path in source_paths(files) for one in sources_in(files[path])
    }


def places(path, text, find):
    """Sentences by their key in a catalog or in front matter, and in order under "" for a body."""
    if not is_page(path):
        return {key: find(value) for key, value in json.loads(text or "{}").items()}
    front, body = front_and_body(text)
    fields = re.findall(r"(?m)^(\w+):(.*(?:\n .*)*)", front)
    return {key: find(value) for key, value in fields} | {"": find(body)}


def front_and_body(text):
    front = re.match(r"(?s)(---\n.*?---\n)?", text)[0]
    return front, text[len(front) :]


def block_of(text, name):
    """The paragraph, list or table with this sentence; for a subheading, its whole section."""
    body = front_and_body(text)[1]
    whole = re.search(rf"(?ms)^## {name}o?\b.*?(?=^## |\Z)", body)
    blocks = (block for block in re.findall(r"(?:.+\n)+\n?", body) if name in block)
    return whole[0] if whole else next(blocks, None)


def tidy(text):
    """One blank line between blocks, and none at the end."""
    return re.sub(r"\n{3,}", "\n\n", text).rstrip("\n") + "\n"


def formatted(path, text, style):
    """As one of two formatters leaves it. Each undoes some of what the other does."""
    if not is_page(path):
        catalog = json.loads(text)
        return as_json(dict(sorted(catalog.items())), 4) if style == "wide" else as_json(catalog)
    front, body = front_and_body(text)
    if style == "wide":
        return front + with_tables_padded(re.sub(r"\*(\w+)\*", r"_\1_", body))
    body = re.sub(r"(?m)^- ", "* ", re.sub(r"\b_([a-z]+)_\b", r"*\1*", body))
    return front + re.sub(r"(?m)^[A-Z].*", lambda line: _wrapped(line[0]), body)


def with_tables_padded(text):
    return re.sub(r"(?m)(^\|.*\n)+", lambda table: _padded(table[0]), text)


def with_front_matter_reversed(text):
    front, body = front_and_body(text)
    fields = re.findall(r"(?m)^\w+:.*\n(?: .*\n)*", front)
    return f"---\n{''.join(reversed(fields))}---\n{body}" if front else text


def translation_of(files, name):
    """The path and text of a sentence's translation, if that is in the file where it belongs."""
    path, _ = todays_sentences(files).get(name, ("", None))
    text = files.get(target_of(path), "")
    found = [one for one in translations_in(text) if one.name == name]
    if len(found) > 1 and not is_page(path):
        # No app shows what is left under a former key.
        keys = json.loads(files[path])
        held = (some for key, some in places(path, text, translations_in).items() if key in keys)
        found = [one for some in held for one in some if one.name == name] or found
    return (target_of(path), found[0]) if found else None


def is_well_formed(files):
    """Whether a merge of lines left what a person would commit: nothing broken, nothing twice."""
    for path in [*source_paths(files), *target_paths(files)]:
        names = [one.name for one in (*sources_in(files[path]), *translations_in(files[path]))]
        if len(names) != len(set(names)) or not (is_page(path) or _is_json(files[path])):
            return False
    return True


def _is_json(text):
    try:
        return isinstance(json.loads(text), dict)
    except ValueError:
        return False


def _wrapped(line):
    return textwrap.fill(line, 40, break_long_words=False, break_on_hyphens=False)


def _padded(table):
    rows = [[cell.strip() for cell in line.strip("|").split("|")] for line in table.splitlines()]
    widths = [max(3, *map(len, column)) for column in zip(*rows, strict=True)]
    fills = ("-" if row[0].startswith("-") else " " for row in rows)
    return "".join(
        f"| {' | '.join(cell.ljust(n, fill) for cell, n in zip(row, widths, strict=True))} |\n"
        for row, fill in zip(rows, fills, strict=True)
    )
