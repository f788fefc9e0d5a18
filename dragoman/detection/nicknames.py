"""What people write in a path for a language, though it is no code of it."""

import re
from collections.abc import Iterator
from dataclasses import replace

from dragoman.detection.codes import is_code
from dragoman.detection.files import RepositoryFiles
from dragoman.detection.layout import Layout, matching, route_for
from dragoman.model.locales import same_locale

NICKNAMES = {
    **dict.fromkeys(("cn", "chs", "zhcn", "chinese"), "zh-CN"),
    **dict.fromkeys(("tw", "cht", "zhtw"), "zh-TW"),
    **dict.fromkeys(("ptbr", "br"), "pt-BR"),
    "jp": "ja",
    "kr": "ko",
    "ua": "uk",
    "vn": "vi",
    "cz": "cs",
    "gr": "el",
    "dk": "da",
    "ph": "fil",
}
# Other formats name their locale inside the file too, where the app expects the nickname.
_WITHOUT_LOCALE = re.compile(r"\.(mdx?|json|\{md.*\})$")


def with_nicknames(files: RepositoryFiles, layout: Layout) -> Layout:
    """With the translations in `jp` or `ptBR`, where the tool would have those of a code."""
    rules = _rules(layout)
    if layout.has_all_locales or not all(map(_WITHOUT_LOCALE.search, rules)):
        return layout
    locales, exceptions = list(layout.locales), dict(layout.exceptions)
    for name in left_out(files, layout):
        code = NICKNAMES[name.lower()]
        if not any(same_locale(code, each) for each in [*locales, layout.language]):
            locales.append(code)
            for pattern, template in rules.items():
                own = {code: template.replace("{locale}", name)}
                exceptions[pattern] = exceptions.get(pattern, {}) | own
    return replace(layout, locales=sorted(locales), exceptions=exceptions)


def left_out(files: RepositoryFiles, layout: Layout) -> Iterator[str]:
    """The nicknames that have files, and are in none of the layout's rules."""
    names = [name for name in NICKNAMES if not is_code(name)]
    names += [name[:2] + name[2:].upper() for name in names if len(name) == 4]
    for pattern, template in _rules(layout).items():
        route, sources = route_for(pattern, template, layout.language), matching(files, pattern)
        taken = layout.exceptions.get(pattern, {}).values()
        for name in (name for name in names if template.replace("{locale}", name) not in taken):
            found = list(filter(files.has, (route.spelled_target(s, name) for s in sources)))
            # Among the sources, `cn` may be a chapter, whose index translates nothing.
            # Nor does one file make a nickname of it, where no other language has any.
            if len(found) > 1 or (found and layout.locales and not route.matches(found[0])):
                yield name


def _rules(layout: Layout) -> dict[str, str]:
    return {rule: template for rule, template in layout.sources.items() if "{locale}" in template}
