"""The rule for gettext catalogs: those of Django, of Phoenix, and any others."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator
from pathlib import PurePosixPath

from dragoman.config.site_files import join
from dragoman.detection.codes import (
    Families,
    families_of,
    is_code,
    is_widespread,
    likely_source,
    underscored,
)
from dragoman.detection.files import RepositoryFiles
from dragoman.detection.layout import Layout, fixed_folder

_TEMPLATE_FOLDERS = ("templates", "pot", "LC_MESSAGES")
_TWICE = "{locale}/{locale}.po"
_DJANGO = ("/django.po", "/djangojs.po")


def gettext(files: RepositoryFiles) -> Iterator[Layout]:
    unused = [path for _, path in files.find(r"[^/]+\.pot")]
    folders: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for template, paths in _families([path for _, path in files.find(r"[^/]+\.po")]).items():
        if source := _template_for(template, unused):
            unused.remove(source)
        elif not any(map(is_widespread, paths)):
            # `library/os.po` is named after a chapter.
            continue
        # Django's ids are English themselves, and its `en_GB` is a translation like any other.
        codes = paths.keys() & {"en", "en_US"} if template.endswith(_DJANGO) else paths
        english = template.replace("{locale}", likely_source(codes, None) or "en")
        folders[fixed_folder(template)][source or english] = template
    for source in unused:
        template = _new_target(source, unused)
        folders[fixed_folder(template)][source] = template
    for folder, sources in folders.items():
        yield _layout(files, folder, sources)


def _families(catalogs: list[str]) -> Families:
    """GNOME's manuals name the locale twice, as in `help/de/de.po`."""
    twice: Families = {}
    others = []
    for path in catalogs:
        file = PurePosixPath(path)
        if file.stem == file.parent.name and is_code(file.stem):
            twice.setdefault(join(str(file.parent.parent), _TWICE), {})[file.stem] = path
        else:
            others.append(path)
    return twice | families_of(others)


def _layout(files: RepositoryFiles, folder: str, sources: dict[str, str]) -> Layout:
    is_django = any(target.endswith(_DJANGO) for target in sources.values())
    name = "Django" if is_django else "Phoenix" if folder.endswith("priv/gettext") else "gettext"
    missing = [source for source in sources if not files.has(source)]
    tool = "`django-admin makemessages -l en`" if is_django else "xgettext"
    advice = f"There is no template. Make {missing[0]} with {tool}." if missing else ""
    codes = (code for family in families_of(sources).values() for code in family)
    language = likely_source(codes, None)
    return Layout(
        name,
        folder,
        sources,
        language,
        spell=underscored,
        advice=advice,
        lacks_sources=bool(missing),
    )


def _template_for(target: str, templates: list[str]) -> str | None:
    """The nearest of the same name, or else the only one by `po/de.po` or in `help/C`."""
    folder, name = fixed_folder(target), PurePosixPath(target).stem
    domain = name.replace("{locale}", "").strip("._-")
    near = [each for each in templates if _is_near(each, folder)]
    named = [each for each in near if PurePosixPath(each).stem == domain]
    if named:
        return max(named, key=lambda each: len(posixpath.commonpath([each, folder])))
    beside = [each for each in near if posixpath.dirname(each) in (folder, join(folder, "C"))]
    if not beside and posixpath.basename(folder) == "po":
        beside = [each for each in near if posixpath.dirname(each) == posixpath.dirname(folder)]
    return beside[0] if not domain and len(beside) == 1 else None


def _is_near(template: str, folder: str) -> bool:
    """In the catalogs' folder, or on the way down to it."""
    above = posixpath.dirname(template)
    return posixpath.commonpath([above, folder]) in (above, folder)


def _new_target(source: str, templates: list[str]) -> str:
    folder, domain = posixpath.dirname(source), PurePosixPath(source).stem
    is_alone = sum(posixpath.dirname(each) == folder for each in templates) == 1
    if posixpath.basename(folder) == "po" and is_alone:
        return join(folder, "{locale}.po")
    if posixpath.basename(folder) == "C" and is_alone:
        return join(posixpath.dirname(folder), _TWICE)
    while posixpath.basename(folder) in _TEMPLATE_FOLDERS:
        folder = posixpath.dirname(folder)
    return join(folder or "locale", "{locale}/LC_MESSAGES", f"{domain}.po")
