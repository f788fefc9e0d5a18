"""The lines that a generator's configuration needs before it shows new locales.

Each function ends with the targets, and gives "" where all of them are configured.
"""

import json
import posixpath
import re
import textwrap
from collections.abc import Sequence

from dragoman.config.site_files import join
from dragoman.detection.files import RepositoryFiles, untranslated_part
from dragoman.model.locales import hyphenated, own_name, same_locale

Codes = Sequence[str]

_STRING = r"""'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*\""""


def i18n_option(path: str, source: str, listed: Codes, targets: Codes) -> str:
    """Docusaurus and Next.js spell it alike."""
    new = _missing(listed, targets)
    locales = list(dict.fromkeys([source, *listed, *new]))
    line = f"i18n: {{ defaultLocale: {source!r}, locales: {locales!r} }},"
    return _paste(f"Set in {path}:", [line]) if new else ""


def vitepress(
    path: str, source: str, listed: Codes, files: RepositoryFiles, folder: str, targets: Codes
) -> str:
    if not (new := _missing(listed, targets)):
        return ""
    menus = {name: _list_of(files.text(path), name) for name in ("nav", "sidebar")}
    lines = [] if listed else [f"root: {{ {_language(source)} }},"]
    for code in new:
        own = [
            f"{n}: {_localized(text, code, files, folder)}," for n, text in menus.items() if text
        ]
        theme = f", themeConfig: {{\n{_indented(own)}\n}}" if own else ""
        lines.append(f"{code!r}: {{ {_language(code)}{theme} }},")
    heading = f"Add under `locales` in {path}"
    if any(menus.values()):
        heading += ". Its menus are code, so translate each `text` yourself"
    elif "sidebar" in files.text(path):
        heading += ", each with a `themeConfig` that has its own `nav` and `sidebar`"
    return _paste(f"{heading}:", lines)


def vuepress(path: str, source: str, listed: Codes, targets: Codes) -> str:
    if not (new := _missing(listed, targets)):
        return ""
    lines = [] if listed else [f"'/': {{ lang: {hyphenated(source)!r} }},"]
    lines += [f"'/{code}/': {{ lang: {hyphenated(code)!r} }}," for code in new]
    return _paste(f"Add under `locales` in {path}. The theme's menus are yours to add:", lines)


def starlight(path: str, source: str, listed: Codes, config: str, targets: Codes) -> str:
    if not (new := _missing(listed, targets)):
        return ""
    lines = [] if listed else [f"root: {{ {_language(source)} }},"]
    lines += [f"{code!r}: {{ {_language(code)} }}," for code in new]
    text = _paste(f"Add under `locales` of starlight() in {path}:", lines)
    labels = re.findall(rf"\blabel\s*:\s*({_STRING})", _list_of(config, "sidebar"))
    entries = [
        f"label: {label}, translations: {{ "
        + ", ".join(f"{hyphenated(code)!r}: {label}" for code in new)
        + " },"
        for label in dict.fromkeys(labels)
    ]
    heading = "Its sidebar is code, so give each label its translations yourself:"
    return f"{text}\n{_paste(heading, entries)}" if entries else text


def mkdocs(path: str, source: str, listed: Codes, by_folder: bool, targets: Codes) -> str:
    if not (new := _missing(listed, targets)):
        return ""
    lines = [line for c in new for line in (f"- locale: {_yaml(c)}", f"  name: {own_name(c)}")]
    if listed:
        return _paste(f"Add under `languages` of the plugin i18n in {path}:", lines)
    default = [f"- locale: {_yaml(source)}", f"  name: {own_name(source)}", "  default: true"]
    plugin = [
        "- i18n:",
        f"    docs_structure: {'folder' if by_folder else 'suffix'}",
        "    languages:",
        *(f"      {line}" for line in default + lines),
    ]
    heading = f"Install mkdocs-static-i18n, and add under `plugins` in {path}, after `- search`:"
    return _paste(heading, plugin)


def hugo(path: str, source: str, listed: Codes, folder: str, targets: Codes) -> str:
    """`folder` is the template of a language's content, if each has its own."""
    if not _missing(listed, targets):
        return ""
    is_toml, is_apart = path.endswith(".toml"), "/languages." in path
    lines = []
    for weight, code in enumerate(_missing(listed, [source, *targets]), start=len(listed) + 1):
        options: dict[str, object] = {"weight": weight}
        if folder and (code != source or not listed):
            options["contentDir"] = folder.replace("{locale}", code)
        values = [f"{k}{' =' if is_toml else ':'} {json.dumps(v)}" for k, v in options.items()]
        if is_toml:
            lines += [f"[{'' if is_apart else 'languages.'}{code}]", *values]
        else:
            lines += [f"{_yaml(code)}:", *(f"  {value}" for value in values)]
    return _paste(f"Add {'to' if is_toml or is_apart else 'under `languages` in'} {path}:", lines)


def zola(path: str, listed: Codes, targets: Codes) -> str:
    lines = [f"[languages.{code}]" for code in _missing(listed, targets)]
    heading = f"Add to the end of {path}, each with the `taxonomies` that the site has:"
    return _paste(heading, lines) if lines else ""


def mintlify(path: str, source: str, listed: Codes, targets: Codes) -> str:
    """`translate` adds the other languages to the list."""
    lines = [f'"navigation": {{ "languages": [{{ "language": "{source}", … }}] }}']
    heading = f"In {path}, move what `navigation` holds, but for `global`, to the dots of:"
    return _paste(heading, lines) if targets and not listed else ""


def rspress(path: str, source: str, listed: Codes, targets: Codes) -> str:
    new = _missing(listed, [source, *targets])
    lines = [f"{{ lang: {code!r}, label: {own_name(code)!r} }}," for code in new]
    heading = f"Add under `locales` in {path}, beside `lang: {source!r}`:"
    return _paste(heading, lines) if _missing(listed, targets) else ""


def jekyll(path: str, source: str, listed: Codes, targets: Codes) -> str:
    new = _missing(listed, targets)
    languages = json.dumps(list(dict.fromkeys([source, *listed, *new])))
    lines = [f"languages: {languages}", f'default_lang: "{source}"', "lang_from_path: true"]
    return _paste(f"Add jekyll-polyglot to `plugins`, and set in {path}:", lines) if new else ""


def mdbook(book: str, template: str, targets: Codes) -> str:
    folder = posixpath.relpath(template.removesuffix("/{relpath}"), book or ".")
    lines = [
        f"MDBOOK_BOOK__SRC={folder.replace('{locale}', code)} MDBOOK_BOOK__LANGUAGE={code} "
        f"mdbook build -d book/{code}"
        for code in targets
    ]
    heading = f"After `mdbook build` in {book or 'this folder'}, build each language into it:"
    return _paste(heading, lines) if lines else ""


def _missing(listed: Codes, targets: Codes) -> list[str]:
    return [code for code in targets if not any(same_locale(code, each) for each in listed)]


def _paste(heading: str, lines: Sequence[str]) -> str:
    return f"{heading}\n{_indented(lines)}"


def _indented(lines: Sequence[str]) -> str:
    return textwrap.indent("\n".join(lines), "  ")


def _language(code: str) -> str:
    return f"label: {own_name(code)!r}, lang: {hyphenated(code)!r}"


def _yaml(code: str) -> str:
    return '"no"' if code == "no" else code


def _list_of(config: str, name: str) -> str:
    """The list or object that a script gives this name, if it is written out there."""
    if not (start := re.search(rf"(?m)^([ \t]*).*?\b{name}\s*:\s*(?=[\[{{])", config)):
        return ""
    depth = 0
    for token in re.compile(rf"{_STRING}|([\[{{])|([\]}}])").finditer(config, start.end()):
        depth += bool(token[1]) - bool(token[2])
        if not depth:
            return config[start.end() : token.end()].replace(f"\n{start[1]}", "\n")
    return ""


def _localized(menu: str, code: str, files: RepositoryFiles, folder: str) -> str:
    """With the locale in each address that leads to pages which are translated."""

    def address(found: re.Match[str]) -> str:
        path = join(folder, re.sub(r"(\.html|\.md)?(#.*)?$", "", found[1]))
        pages = [f"{path}.md"] if files.has(f"{path}.md") else files.pages(path)
        is_translated = any(not untranslated_part(page) for page in pages)
        return f"/{code}{found[0]}" if is_translated else found[0]

    return re.sub(r"""(?<=['"])/(?!/)([^'"\s]*)(?=['"])""", address, menu)
