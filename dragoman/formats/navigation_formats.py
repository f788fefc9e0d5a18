"""Which files are a generator's navigation."""

from dataclasses import replace

from dragoman.formats.format import Format

# In `locales/en/`, a `docs.json` or a `config.yml` is a catalog like any other.
_NO_CATALOG = r"^(?!(.*/)?(_?locales?|i18n|l10n|langs?|messages|translations?|en([-_]\w+)?)/)(.*/)?"
_LOCALE = r"(\.[\w-]+)?"

_HUGO = Format(
    name="Hugo menus",
    extensions=(".toml", ".yaml", ".yml", ".json"),
    path_pattern=rf"(^|/)config/_default/menus?{_LOCALE}\.\w+$",
    reader="dragoman.formats.navigation.hugo:HugoMenus",
    is_found_by_locale=False,
)
_HUGO_CONFIG = replace(
    _HUGO,
    path_pattern=r"(^|/)(config/_default/(languages|config)|hugo)\.\w+$",
    splitter="dragoman.formats.navigation.hugo:split_by_locale",
    holds_every_locale=True,
    may_lie_apart=True,
)

NAVIGATION = [
    _HUGO,
    _HUGO_CONFIG,
    replace(
        _HUGO_CONFIG, path_pattern=rf"{_NO_CATALOG}config\.\w+$", signature=rb"(?im)^\W*baseurl\W"
    ),
    Format(
        name="MkDocs navigation",
        extensions=(".yml", ".yaml"),
        path_pattern=r"(^|/)mkdocs\.ya?ml$",
        reader="dragoman.formats.navigation.mkdocs:MkDocsNavigation",
        splitter="dragoman.formats.navigation.mkdocs:split_by_locale",
        keys_from_text=True,
        holds_every_locale=True,
        is_found_by_locale=False,
    ),
    Format(
        name="Mintlify navigation",
        extensions=(".json",),
        path_pattern=rf"{_NO_CATALOG}docs\.json$",
        signature=rb'"navigation"\s*:\s*\{',
        reader="dragoman.formats.navigation.mintlify:MintlifyNavigation",
        holds_every_locale=True,
        splitter="dragoman.formats.navigation.mintlify:split_by_locale",
        lists_pages=True,
        is_found_by_locale=False,
    ),
    Format(
        name="Nextra and Rspress navigation",
        extensions=(".json",),
        path_pattern=rf"(^|/)_(meta|nav){_LOCALE}\.json$",
        reader="dragoman.formats.navigation.meta:MetaCatalog",
        is_found_by_locale=False,
    ),
    Format(
        name="Nuxt navigation",
        extensions=(".yml",),
        path_pattern=r"(^|/)(\.navigation|_dir)\.yml$",
        reader="dragoman.formats.navigation.nuxt:NuxtFolder",
        is_found_by_locale=False,
    ),
    Format(
        name="Fumadocs navigation",
        extensions=(".json",),
        path_pattern=rf"(^|/)content/(.*/)?meta{_LOCALE}\.json$",
        # With only a title and a description, it reads the same as any catalog.
        signature=rb'"(pages"\s*:\s*\[|icon"\s*:\s*"|(root|defaultOpen)"\s*:\s*(true|false))',
        reader="dragoman.formats.navigation.fumadocs:FumadocsMenu",
        is_found_by_locale=False,
    ),
]
