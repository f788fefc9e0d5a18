"""One rule for each kind of application that keeps its messages in catalogs."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, islice

from dragoman.config.site_files import join, setting
from dragoman.detection.codes import (
    CATALOG_FOLDERS,
    Families,
    as_code,
    families_of,
    is_code,
    is_surely_language,
    likely_source,
    lowercase,
    underscored,
)
from dragoman.detection.files import (
    RepositoryFiles,
    extension_pattern,
    untranslated_part,
)
from dragoman.detection.layout import Layout, fixed_folder
from dragoman.formats.registry import FORMATS, find_format, format_of
from dragoman.model.locales import hyphenated

# By dependency in package.json. The first that a package has names it.
_PACKAGES = {
    "next": "Next.js",
    "next-intl": "Next.js",
    "vue": "Vue",
    "vue-i18n": "Vue",
    "nuxt": "Vue",
    "react": "React",
    "react-i18next": "React",
    "i18next": "i18next",
}
# Outside the usual folders, only a file such as `en.json` is taken for a catalog.
_CATALOG_STEM = rf"({CATALOG_FOLDERS}/.+|en([-_](?i:US|GB))?)"
_SCRIPT_CONFIG = re.compile(
    r"(i18n|intl|routing|middleware|config|main)[^/]*(/\w+)?\.[cm]?[jt]sx?$"
)
_MOST_CONFIGS = 50
_NAMES_OF_SOURCES = ("base", "default", "source", "template")
_MOST_CANDIDATES, _MOST_WITHOUT_ENGLISH = 20, 3


def flutter(files: RepositoryFiles) -> Iterator[Layout]:
    for folder, families in _by_folder(files, r"[^/]+\.arb").items():
        app = files.nearest(join(folder, "*"), "l10n.yaml")
        template = setting(files.text(join(app or "", "l10n.yaml")), "template-arb-file")
        codes = families_of([template] if template and "." in template else []).values()
        declared = next((code for family in codes for code in family), None)
        sources, language = _from_one_locale(files, families, declared)
        yield Layout("Flutter", folder, sources, language, spell=underscored)


def rails(files: RepositoryFiles) -> Iterator[Layout]:
    apps = defaultdict(list)
    for app, path in files.find(r"config/locales/.+\.ya?ml"):
        apps[app].append(path)
    for app, paths in apps.items():
        configs = ("config/application.rb", "config/initializers/locale.rb")
        config = files.text(*(join(app, each) for each in configs))
        folder = join(app, "config/locales")
        if families := families_of(paths):
            declared = as_code(setting(config, "default_locale"))
            sources, language = _from_one_locale(files, families, declared)
            own = _available_locales(config) or [*families.get(f"{folder}/{{locale}}.yml", ())]
            yield Layout(
                "Rails",
                folder,
                sources,
                language,
                own,
                spell=hyphenated,
                has_all_locales=len(own) > 1,
            )


def _available_locales(config: str) -> list[str]:
    listed = re.search(r"(?m)^[^#\n]*\.available_locales *= *(?:%[iIwW])?[\[(]([^\])]*)", config)
    words = re.findall(r"[\w-]+", re.sub("#.*", "", listed[1])) if listed else []
    return list(filter(is_code, words))


def shopify(files: RepositoryFiles) -> Iterator[Layout]:
    """Of a theme's or an extension's catalogs, only the source has `default` in its name."""
    for app, path in files.find(r"locales/[\w-]+\.default\.json"):
        if language := as_code(posixpath.basename(path).partition(".")[0]):
            ends = ("json", "schema.json")
            rules = {f"{language}.default.{end}": f"{{locale}}.{end}" for end in ends}
            sources = {join(app, "locales", k): join(app, "locales", v) for k, v in rules.items()}
            yield Layout("Shopify", app, sources, language, spell=hyphenated)


def vs_code(files: RepositoryFiles) -> Iterator[Layout]:
    extensions: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for _, path in files.find(r"(?:package\.nls|bundle\.l10n)\.json"):
        folder = files.nearest(path, "package.json") or ""
        extensions[folder][path] = path.removesuffix("json") + "{locale}.json"
    for folder, sources in extensions.items():
        yield Layout("VS Code", folder, sources | _walkthroughs(files, folder), spell=lowercase)


def _walkthroughs(files: RepositoryFiles, extension: str) -> dict[str, str]:
    """VS Code looks for `step.nls.de.md` beside each page that the manifest names."""
    manifest, sources = files.text(join(extension, "package.json")), {}
    for page in re.findall(r'"markdown"\s*:\s*"([\w./-]+\.md)"', manifest):
        folder = posixpath.dirname(path := join(extension, page.lstrip("/")))
        # At the top, it lies among the README and its like.
        pattern = path if folder == extension else join(folder, "*.md")
        sources[pattern] = join(folder, "{basename}.nls.{locale}.md")
    return sources


def conventions(files: RepositoryFiles) -> Iterator[Layout]:
    """The places that the formats themselves name."""
    for convention in (each for file_format in FORMATS for each in file_format.conventions):
        sources: defaultdict[str, dict[str, str]] = defaultdict(dict)
        for folder, path in files.find(convention.source):
            end = path.removeprefix(folder).lstrip("/")
            match = re.fullmatch(convention.source, end)
            if match and find_format(path) and files.has_messages(path):
                sources[folder][path] = join(folder, match.expand(convention.target))
        yield from (Layout(convention.platform, folder, each) for folder, each in sources.items())


def by_locale(files: RepositoryFiles) -> Iterator[Layout]:
    """Catalogs with a locale in their path, as i18next, next-intl and vue-i18n read them."""
    # A source that lies apart goes first, or it would be claimed as one without translations.
    return iter(sorted(_layouts_by_locale(files), key=_holds_its_sources))


def folders_without_source(files: RepositoryFiles) -> list[str]:
    return [layout.folder for layout in _layouts_by_locale(files) if not layout.sources]


def _holds_its_sources(layout: Layout) -> bool:
    return all(source.startswith(layout.folder) for source in layout.sources)


def _layouts_by_locale(files: RepositoryFiles) -> Iterator[Layout]:
    in_transifex = _transifex_language(files)
    for folder, families in _by_folder(files, _catalog_ending()).items():
        package = files.nearest(join(folder, "*"), "package.json")
        manifest = "" if package is None else files.text(join(package, "package.json"))
        names = (name for key, name in _PACKAGES.items() if re.search(rf'"{key}"\s*:', manifest))
        declared = None if package is None else _script_language(files, package)
        declared = declared or in_transifex
        sources, language = _from_one_locale(files, families, declared)
        if not likely_source([language], declared):
            elsewhere = _sources_elsewhere(files, families)
            if elsewhere or not _may_hold_source(families):
                sources, language = elsewhere, "en"
        # Browser extensions take no hyphen.
        spell = underscored if folder.endswith("_locales") else hyphenated
        yield Layout(next(names, "Catalogs"), folder, sources, language, spell=spell)


def _catalog_ending() -> str:
    return _CATALOG_STEM + extension_pattern(lambda each: each.is_found_by_locale)


def _may_hold_source(families: Families) -> bool:
    """An app in many languages has English too, if only in its code."""
    return len({code for family in families.values() for code in family}) <= _MOST_WITHOUT_ENGLISH


def _sources_elsewhere(files: RepositoryFiles, families: Families) -> dict[str, str]:
    """Templates by a file that has most of their keys: a `base.json`, or a lone English one."""
    others = families_of(path for _, path in files.find(_catalog_ending())).values()
    lone = (paths for paths in others if len(paths) == 1)
    english = [paths[code] for paths in lone if (code := likely_source(paths, None))]
    sources = {}
    for template, paths in families.items():
        keys = files.message_keys(max(paths.values(), key=lambda path: len(files.text(path))))
        named = (template.replace("{locale}", name) for name in _NAMES_OF_SOURCES)
        alike = (path for path in english if format_of(path) is format_of(template))
        for path in islice(chain(filter(files.has, named), alike), _MOST_CANDIDATES):
            if path not in sources and 2 * len(keys & files.message_keys(path)) > len(keys):
                sources[path] = template
                break
    return sources


def _script_language(files: RepositoryFiles, package: str) -> str | None:
    scripts = filter(_SCRIPT_CONFIG.search, files.below(package))
    configs = [path for path in scripts if not untranslated_part(path)][:_MOST_CONFIGS]
    names = "sourceLocale|defaultLocale|fallbackLng|fallbackLocale"
    return as_code(setting(files.text(*configs), names))


def _transifex_language(files: RepositoryFiles) -> str | None:
    """It tells which of `en-GB` and `en-US` is the translation."""
    return as_code(setting(files.text(".tx/config"), "source_lang"))


def _by_folder(files: RepositoryFiles, ending: str) -> dict[str, Families]:
    folders: defaultdict[str, Families] = defaultdict(dict)
    for template, paths in families_of(path for _, path in files.find(ending)).items():
        if not format_of(template).is_opt_in or _are_catalogs(files, paths):
            folders[fixed_folder(template)][template] = paths
    return folders


def _are_catalogs(files: RepositoryFiles, paths: dict[str, str]) -> bool:
    """`messages/to.ts` is code like any other, and a site's `config/en.ts` holds its settings."""
    sample = next(iter(paths.values()))
    is_site = ".vitepress/" in sample or ".vuepress/" in sample
    if is_site or not re.search(rf"(?:^|/){CATALOG_FOLDERS}/", sample):
        return False
    code = likely_source(paths, None) or next(filter(is_surely_language, paths), None)
    return code is not None and files.has_messages(paths[code])


def _from_one_locale(
    files: RepositoryFiles, families: Families, declared: str | None
) -> tuple[dict[str, str], str]:
    """Without a declared language or English, the locale with the most text is the source."""
    paths = defaultdict(list)
    for family in families.values():
        for code, path in family.items():
            paths[code].append(path)
    language = likely_source(paths, declared) or max(
        sorted(paths), key=lambda code: len(files.text(*paths[code]))
    )
    sources = {}
    for template in (each for each in families if language in families[each]):
        above, is_folder, _ = template.partition("{locale}/")
        if is_folder:
            extension = posixpath.splitext(template)[1]
            sources[f"{above}{language}/**/*{extension}"] = f"{above}{{locale}}/{{relpath}}"
        else:
            sources[families[template][language]] = template
    return sources, language
