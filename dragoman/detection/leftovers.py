"""What looks as if it wants translating, but is in no layout."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator

from babel import Locale

from dragoman.detection.catalogs import folders_without_source
from dragoman.detection.codes import (
    CATALOG_FOLDERS,
    families_of,
    is_code,
    is_widespread,
    likely_source,
)
from dragoman.detection.files import RepositoryFiles
from dragoman.detection.layout import Layout, fixed_folder, matching, route_for
from dragoman.detection.nicknames import NICKNAMES, left_out
from dragoman.formats.registry import find_format

# Nothing but messages is kept in these.
_CATALOGS = r"strings|stringsdict|xcstrings|resx|resw|ftl|xlf|xliff"
# These hold messages where a locale is in their path.
_CODE_OR_DATA = r"[cm]?[jt]sx?|json5|php|properties|xml|ini|csv|lua|py|rb|toml|txt|neon|edn"
_PAGES = r"rst|adoc|asciidoc|ipynb|org|tex|dita|Rmd"
_ENGLISH = re.compile(r"(^|[/._-])(en|Base)[/._-]")
_ODD_NAME = re.compile(r"[a-z]{2,3}(?:[-_]\w+)?")
_MOST_NOTES = 8


def leftovers(files: RepositoryFiles, layouts: list[Layout]) -> list[str]:
    notes = [*_unknown_catalogs(files, layouts), *_unknown_pages(files, layouts)]
    notes += [*_without_template(files, layouts), *_without_source(files, layouts)]
    if (more := len(notes) - _MOST_NOTES) > 0:
        notes[_MOST_NOTES:] = [f"Cannot translate {more} more of that kind."]
    if rare := ", ".join(sorted(set(_rare_languages(files, layouts)))):
        notes.append(
            f"Files in {rare} are left out, since no plural rules are known for them. "
            "To translate them, give each code its name in `targets`."
        )
    odd = {name for each in layouts for name in (*left_out(files, each), *_odd_names(files, each))}
    if names := ", ".join(sorted(odd)):
        notes.append(
            f"Files in {names} are left out, since that is no known locale code. "
            "To translate them, give each a group in `sources`, with its code and its path."
        )
    if unused := _unused_pages(files, layouts):
        notes.append(f"Pages in no known layout are left out, such as {unused[0]}.")
    return notes


def _unknown_catalogs(files: RepositoryFiles, layouts: list[Layout]) -> Iterator[str]:
    taken = {path for each in layouts for rule in each.sources for path in matching(files, rule)}
    places = set(map(_place, taken))
    sources = [path for _, path in files.find(rf"[^/]+\.(?:{_CATALOGS})") if not find_format(path)]
    others = (path for _, path in files.find(rf"[^/]+\.(?:{_CODE_OR_DATA})"))
    for template, paths in families_of(others).items():
        is_placed = re.search(rf"(^|/){CATALOG_FOLDERS}/", template)
        english = likely_source(paths, None)
        is_catalog = is_placed or sum(map(is_widespread, paths)) > 2
        if english and is_catalog and _place(paths[english]) not in places:
            sources.append(paths[english])
    kinds: dict[tuple[str, str], list[str]] = {}
    for path in sorted(
        sorted(set(sources) - taken), key=lambda path: (not _ENGLISH.search(path), len(path))
    ):
        top = path.partition("/")[0] if "/" in path else ""
        kinds.setdefault((top, posixpath.splitext(path)[1]), []).append(path)
    for first, *rest in kinds.values():
        more = f" and {len(rest)} like it" if rest else ""
        yield f"Cannot translate {first}{more}: Dragoman does not read its format."


def _place(path: str) -> tuple[str, str]:
    return posixpath.dirname(path), posixpath.splitext(path)[1]


def _without_template(files: RepositoryFiles, layouts: list[Layout]) -> Iterator[str]:
    is_used = any(
        ".po" in text for each in layouts for rule in each.sources.items() for text in rule
    )
    if not is_used and (found := next(files.find(r"[^/]+\.po"), None)):
        yield f"Cannot translate {found[1]} and its like: their source must be a .pot."


def _without_source(files: RepositoryFiles, layouts: list[Layout]) -> Iterator[str]:
    templates = (template for each in layouts for template in each.sources.values())
    taken = tuple({f"{fixed_folder(template)}/" for template in templates} - {"/"})
    for folder in folders_without_source(files):
        if not f"{folder}/".startswith(taken):
            yield f"Cannot translate the catalogs in {folder}: their source was not found."


def _unknown_pages(files: RepositoryFiles, layouts: list[Layout]) -> Iterator[str]:
    # Sphinx extracts its pages, of whatever format, into catalogs.
    extracted = tuple(
        each.folder for each in layouts if any(rule.endswith(".pot") for rule in each.sources)
    )
    found = (path for _, path in files.find(rf"[^/]+\.(?:{_PAGES})") if "layouts/" not in path)
    pages = [path for path in found if not path.startswith(extracted)]
    for extension, number in Counter(posixpath.splitext(path)[1] for path in pages).items():
        first = next(path for path in pages if path.endswith(extension))
        more = f" and {number - 1} like it" if number > 1 else ""
        yield f"Cannot translate {first}{more}: pages must be Markdown."


def _rare_languages(files: RepositoryFiles, layouts: list[Layout]) -> Iterator[str]:
    """CLDR has only a name for them. Unasked, `bar.json` is not taken for Bavarian."""
    names = Locale("en").languages
    rare = [code for code in map(str, names) if not is_code(code) and code not in NICKNAMES]
    for rule in (rule for layout in layouts if layout.locales for rule in layout.sources.items()):
        route = route_for(*rule)
        for source in matching(files, rule[0])[:1] if route.names_locale else ():
            codes = (code for code in rare if files.has(route.target(source, code)))
            yield from (f"{names[code]} ({code})" for code in codes)


def _odd_names(files: RepositoryFiles, layout: Layout) -> Iterator[str]:
    """Such as `en_pirate`, in the place of the code among a catalog's many translations."""
    named = Locale("en").languages
    for source, template in layout.sources.items() if len(layout.locales) > 2 else ():
        before, _, after = template.partition("{locale}")
        if after and files.has(source) and "{" not in after:
            route = route_for(source, template, layout.language)
            taken = {source, *(route.target(source, code) for code in layout.locales)}
            for _, path in files.find(rf"[^/]*{re.escape(after)}"):
                name = path.removeprefix(before).removesuffix(after)
                is_known = is_code(name) or name in named or name.lower() in NICKNAMES
                is_known |= path in taken
                if path.startswith(before) and _ODD_NAME.fullmatch(name) and not is_known:
                    yield name


def _unused_pages(files: RepositoryFiles, layouts: list[Layout]) -> list[str]:
    """Markdown in folders that no layout covers."""
    rules = (text for layout in layouts for rule in layout.sources.items() for text in rule)
    covered = tuple({re.split(r"[*{]", text)[0] for text in rules})
    own = {path for _, path in files.find(r"[^/]+") if "layouts/" not in path}
    pages = (page for page in files.pages("") if "/" in page and "readme" not in page.lower())
    return [page for page in pages if page in own and not page.startswith(covered)]
