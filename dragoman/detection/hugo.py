"""The rule for Hugo, with its menus and catalogs."""

import posixpath
import re
from collections.abc import Iterator
from functools import partial

from dragoman.config.site_files import join, setting
from dragoman.detection import setups
from dragoman.detection.codes import as_code, is_code, lowercase
from dragoman.detection.files import RepositoryFiles
from dragoman.detection.layout import Layout
from dragoman.detection.pages import INSIDE, NAMED, page_pattern, page_sources
from dragoman.formats.navigation.hugo import has_menus
from dragoman.model.locales import same_locale

_DATA = ("toml", "yaml", "yml", "json")


def hugo(files: RepositoryFiles) -> Iterator[Layout]:
    configs: dict[str, list[str]] = {}
    names = r"(config/_default/(hugo|config|languages)|hugo|config)\.(toml|ya?ml|json)"
    for site, path in files.find(names):
        configs.setdefault(site, []).append(path)
    for site, paths in configs.items():
        own = _language_files(files, site)
        config = files.text(*paths)
        config += "".join(f"\n[languages.{code}]\n{files.text(own[code])}" for code in own)
        if not (any("hugo." in path for path in paths) or "baseurl" in config.lower()):
            continue
        declared = as_code(setting(config, "defaultContentLanguage")) or "en"
        sources, language = page_sources(files, join(site, "content"), declared, [NAMED, INSIDE])
        locales = list(dict.fromkeys([*_languages(files, paths), *own]))
        folders = _content_folders(config, site, [declared, *locales])
        named = folders.get(declared, join(site, "content"))
        if posixpath.dirname(named) == join(site, "content") and not is_code(named.split("/")[-1]):
            # With `content/english`, the folders beside it hold the other languages.
            sources = {page_pattern(files, named): join(site, "content/{locale}/{relpath}")}
        elif named.endswith(f".{declared}"):
            sources = {
                page_pattern(files, named): named.removesuffix(declared) + "{locale}/{relpath}"
            }
        exceptions = {
            pattern: {
                code: join(own, "{relpath}")
                for code, own in folders.items()
                if code != declared and join(own, "{relpath}") != template.replace("{locale}", code)
            }
            for pattern, template in sources.items()
            if "{locale}/" in template
        }
        path = next((each for each in paths if "/languages." in each), paths[0])
        folder = next((to for to in sources.values() if "{locale}/" in to), "")
        folder = posixpath.relpath(folder, site or ".").removesuffix("/{relpath}") if folder else ""
        setup = partial(setups.hugo, path, declared, locales, folder)
        catalogs = files.below(join(site, "i18n"))
        own_catalogs = dict(_catalogs(files, site, declared))
        sources |= own_catalogs
        advice = []
        if catalogs and not own_catalogs:
            advice.append(
                f"{join(site, 'i18n')} is not kept up to date, since it has no file for "
                f"{declared}. Add one, and name it in `sources`."
            )
        menus = _menus(files, site, declared, paths)
        if menus and not _has_labels_in(files.text(menus), files.text(*catalogs)):
            stem = "menu" if "/menu." in menus else "menus"
            name = f"{stem}.{{locale}}{posixpath.splitext(menus)[1]}"
            apart = join(site, "config/_default", name)
            others = [code for code in locales if not same_locale(code, declared)]
            sources[menus], exceptions[menus] = _menu_targets(files, menus, apart, paths, others)
            if kept := [code for code, target in exceptions[menus].items() if not target]:
                advice.append(
                    f"The menus of {', '.join(kept)} are not kept up to date, since they lie in "
                    f"another part of the configuration than {menus}. Move them to {apart}."
                )
        yield Layout(
            "Hugo",
            site,
            sources,
            language,
            locales,
            lowercase,
            has_all_locales=len(locales) > 1,
            has_titles_in_front_matter=True,
            advice="\n".join(advice),
            # A theme's languages are those of the site that uses it.
            setup=None if files.has(join(site, "theme.toml")) else setup,
            exceptions=exceptions,
            translations=() if own_catalogs else tuple(catalogs),
        )


def _language_files(files: RepositoryFiles, site: str) -> dict[str, str]:
    """By their code, files such as `languages.de.toml`."""
    paths = files.below(join(site, "config/_default"))
    found = (
        re.fullmatch(rf".*/languages\.([\w-]+)\.(?:{'|'.join(_DATA)})", each) for each in paths
    )
    return {each[1]: each[0] for each in found if each}


def _content_folders(config: str, site: str, codes: list[str]) -> dict[str, str]:
    """Of the languages that name one, whose pages Hugo reads nowhere else. The source is first."""
    names = "|".join(map(re.escape, codes))
    parts = re.split(rf"(?m)^[ \t]*(?:\[(?i:languages\.)?)?({names})[\]:]", config)
    found = zip(parts[1::2], (setting(part, "contentDir") for part in parts[2::2]), strict=True)
    folders = {code: join(site, folder) for code, folder in found if folder}
    # The site's own setting may follow the last language's.
    usual = join(site, "content"), folders.get(codes[0])
    return {code: each for code, each in folders.items() if code == codes[0] or each not in usual}


def _has_labels_in(menus: str, catalogs: str) -> bool:
    """A theme may look each entry's identifier up in the catalogs, and never show its name."""
    identifiers = set(re.findall(r"""(?i)\bidentifier"?\s*[:=]\s*["']?([\w-]+)""", menus))
    keys = re.findall(r"""(?m)^\s*(?:- id:\s*|\[)?["']?([\w-]+)""", catalogs)
    return 2 * len(identifiers.intersection(keys)) > len(identifiers)


def _menu_targets(
    files: RepositoryFiles, source: str, apart: str, configs: list[str], locales: list[str]
) -> tuple[str, dict[str, str]]:
    """The template and its exceptions. A language's menus stay where they are."""
    homes = {
        code: path
        for path in configs
        for code in locales
        if has_menus(path, files.text(path), code, own=True)
    }
    # A file of their own would hide those in the configuration.
    exceptions = {code: "" for code, path in homes.items() if path != source}
    if source not in homes.values():
        return apart, exceptions
    own = {code: apart.replace("{locale}", code) for code in locales}
    return source, exceptions | {code: path for code, path in own.items() if files.has(path)}


def _languages(files: RepositoryFiles, paths: list[str]) -> list[str]:
    codes: list[str] = []
    for path in paths:
        text = files.text(path)
        if "/languages." in path:
            codes += re.findall(r"(?m)^\[?([\w-]+)[\]:]", text)
        elif block := re.search(r"(?im)^languages:\s*?\n( +)((?:.*\n(?=[ \r\n]))*.*)", text):
            codes += re.findall(rf"(?m)^{block[1]}([\w-]+):", block[1] + block[2])
        else:
            codes += re.findall(r"(?i)\[languages\.([\w-]+)[.\]]", text)
    return list(dict.fromkeys(codes))


def _catalogs(files: RepositoryFiles, site: str, language: str) -> Iterator[tuple[str, str]]:
    for path in files.below(join(site, "i18n")):
        code, _, extension = posixpath.basename(path).rpartition(".")
        if same_locale(code, language) and extension in _DATA:
            yield path, join(site, "i18n", f"{{locale}}.{extension}")


def _menus(files: RepositoryFiles, site: str, language: str, configs: list[str]) -> str | None:
    """The file that has the source language's."""
    stems = (f"menus.{language}", f"menu.{language}", "menus", "menu")
    apart = [join(site, "config/_default", f"{stem}.{end}") for stem in stems for end in _DATA]
    paths = filter(files.is_navigation, filter(files.has, apart + configs))
    return next((path for path in paths if has_menus(path, files.text(path), language)), None)
