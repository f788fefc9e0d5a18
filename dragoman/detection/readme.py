"""The rule for a repository's README, whose translations go by many names."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from dragoman.detection.codes import code_named, is_code, is_widespread
from dragoman.detection.files import RepositoryFiles, page_extension
from dragoman.detection.layout import Layout
from dragoman.detection.nicknames import NICKNAMES
from dragoman.model.locales import language_of, locale_key

_SHELVES = r"(?i:\.github|docs?|readmes?|translations?|i18n|l10n|locales?|langs?|languages)"
# Japanese also has Chinese characters, so it comes before that.
_SCRIPTS = {"ja": "[ぁ-ヿ]", "ko": "[가-힣]", "zh": "[一-鿿]", "ru": "[А-я]"}
# Among so many translations that are named alike, `README-EO.md` is Esperanto.
_MANY = 10


class _Translation(NamedTuple):
    path: str
    locale: str
    # Without `{locale}` where the name has no code.
    template: str
    is_sure: bool = True


def readme(files: RepositoryFiles) -> Iterator[Layout]:
    readmes: dict[str, str] = {}
    for folder, path in files.find(f"(?i:readme){page_extension()}"):
        readmes.setdefault(folder, path)
    if "" in readmes:
        yield _layout(files, readmes[""])
    elif "docs" in readmes:
        # GitHub then shows this one. Without translations beside it, it is a page of the docs.
        layout = _layout(files, readmes["docs"])
        if sum(posixpath.dirname(path) == "docs" for path in layout.translations) > 1:
            yield layout


def _layout(files: RepositoryFiles, source: str) -> Layout:
    found = {locale_key(each.locale): each for each in _translations(files, source)}
    paths = tuple(each.path for each in found.values())
    stem, extension = posixpath.splitext(source)
    language = None
    if english := next((code for code in found if language_of(code) == "en"), None):
        # With an English one beside it, the plain README is in another language.
        text = files.text(source)
        scripts = (c for c, s in _SCRIPTS.items() if len(re.findall(s, text)) > len(text) / 20)
        if (language := next(scripts, None)) is None:
            source = found.pop(english).path
    usual = Counter(each.template for each in found.values() if each.template != each.path)
    template = usual.most_common(1)[0][0] if usual else f"{stem}.{{locale}}{extension}"
    others = {each.locale: each.path for each in found.values() if each.template != template}
    regular = [each.locale for each in found.values() if each.template == template]
    return Layout(
        "README",
        "",
        {source: template},
        language,
        sorted(each.locale for each in found.values()),
        str.upper if regular and all(map(str.isupper, regular)) else None,
        exceptions={source: others},
        translations=paths,
    )


def _translations(files: RepositoryFiles, source: str) -> list[_Translation]:
    found = list(_candidates(files, source))
    alike = Counter(each.template for each in found if each.is_sure)
    return [each for each in found if each.is_sure or alike[each.template] >= _MANY]


def _candidates(files: RepositoryFiles, source: str) -> Iterator[_Translation]:
    # A folder that is named after the README holds its translations, wherever it lies.
    shelf, ending = rf"(?:[\w.-]+/(?i:readmes?)/|(?:{_SHELVES}/){{0,3}})", page_extension()
    in_name = re.compile(rf"({shelf})(?i:readme)[._-](?P<code>[\w-]+){ending}")
    in_folder = re.compile(rf"({shelf})(?P<code>[\w-]+)/(?i:readme){ending}")
    alone = re.compile(rf"({shelf}(?i:readmes?)/)(?P<code>[\w-]+){ending}")
    # The outermost comes last, and so wins.
    for path in sorted(files.below(""), key=lambda path: -path.count("/")):
        found = in_name.fullmatch(path) or in_folder.fullmatch(path) or alone.fullmatch(path)
        if not found or (source != (own := f"{found[1]}README.md") and found[1] and files.has(own)):
            continue
        top = path.partition("/")[0]
        if not re.fullmatch(_SHELVES, top) and found[1] and files.has(f"{top}/README.md"):
            continue
        name = found["code"]
        # A folder with other pages is a translated manual, or a chapter.
        if found.re is in_folder and len(files.pages(posixpath.dirname(path))) > 1:
            continue
        if nickname := NICKNAMES.get(name.lower()) or code_named(name):
            yield _Translation(path, nickname, path)
        elif is_code(name.lower()):
            start, end = found.span("code")
            is_sure = _is_sure(name) or _is_meant_as_code(found, in_name)
            yield _Translation(path, name, f"{path[:start]}{{locale}}{path[end:]}", is_sure)


def _is_meant_as_code(found: re.Match[str], in_name: re.Pattern[str]) -> bool:
    """`README.km.md` is Khmer, and so is `README_KM.md` in a folder of READMEs."""
    return found.re is in_name and (found["code"].islower() or "readme" in found[1].lower())


def _is_sure(code: str) -> bool:
    """`README_OS.md` is not Ossetic."""
    return is_widespread(code) or len(code) > 3
