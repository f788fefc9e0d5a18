"""For each generator, the files that show it, and the site that their text describes."""

import re
from collections.abc import Callable
from functools import partial
from urllib.parse import urlsplit

from dragoman.config.site_files import join, setting
from dragoman.model.sites import AnchorStyle, Generator, Site, SlugRule

_SCRIPTS = ("js", "mjs", "cjs", "ts", "mts", "cts")
# Where Nextra and Fumadocs look for pages.
NEXT_FOLDERS = ("content", "src/content", "pages", "src/pages")
MARKDOC_FOLDERS = ("pages", "src/pages", "app", "src/app")
NUXT_CONFIGS = ["nuxt.config.ts", "nuxt.config.js", "package.json"]
_DATA = ("toml", "yaml", "yml", "json")


def _vitepress(root: str, config: str) -> Site:
    return Site(
        Generator.VITEPRESS,
        root,
        join(root, setting(config, "srcDir") or ""),
        _base(setting(config, "base")),
        # As in `rewrites: { 'en/:rest*': ':rest*' }`.
        shows_source_language=not re.search(r"""["'][\w-]+/:[^"']*["']\s*:\s*["']:""", config),
        slug_rule=SlugRule.UNKNOWN if "slugify" in config else SlugRule.VITEPRESS,
        anchor_style=_vitepress_anchors(config),
    )


def _vitepress_anchors(config: str) -> AnchorStyle:
    """Where `markdown.attrs` is off, or has other delimiters, braces would show as text."""
    if re.search(r"\battrs\s*:\s*(false|\{[^}]*\bdisable\s*:\s*true)", config):
        return AnchorStyle.HTML
    given = dict(re.findall(r"""\b(left|right)Delimiter["']?\s*:\s*["'`]([^"'`]*)""", config))
    styles = {"{}": AnchorStyle.BRACES, "%{}%": AnchorStyle.PERCENT_BRACES}
    return styles.get(given.get("left", "{") + given.get("right", "}"), AnchorStyle.HTML)


def _vuepress(root: str, config: str) -> Site:
    return Site(
        Generator.VUEPRESS,
        root,
        root,
        _base(setting(config, "base")),
        shows_source_language=True,
        slug_rule=SlugRule.UNKNOWN if "slugify" in config else SlugRule.VITEPRESS,
        anchor_style=AnchorStyle.HTML,
    )


def rspress_folder(root: str, config: str) -> str:
    found = re.search(r"""\broot\s*:[^'"\n]{0,200}+['"]([\w./-]+)""", config)
    return join(root, found[1] if found else "docs")


def _rspress(root: str, config: str) -> Site:
    return Site(
        Generator.RSPRESS,
        root,
        rspress_folder(root, config),
        slug_rule=SlugRule.GITHUB,
        anchor_style=AnchorStyle.ESCAPED_BRACES,
    )


def _on_next(generator: Generator, folder: str, root: str, config: str) -> Site | None:
    if ("fumadocs-mdx" if generator is Generator.FUMADOCS else "nextra") not in config:
        return None
    return Site(
        generator,
        root,
        join(root, folder),
        # The links of next-intl add the locale themselves.
        shows_source_language=generator is Generator.FUMADOCS and "next-intl" not in config,
        falls_back=generator is Generator.FUMADOCS,
        slug_rule=SlugRule.GITHUB,
        anchor_style=AnchorStyle.BRACKETS,
    )


def markdoc_site(folder: str, root: str, config: str) -> Site | None:
    """On Next.js, where its pages end in `.md`."""
    if "@markdoc/next.js" not in config:
        return None
    return Site(
        Generator.MARKDOC,
        root,
        join(root, folder),
        slug_rule=SlugRule.GITHUB,
        anchor_style=AnchorStyle.ANNOTATION,
    )


def nuxt_site(root: str, config: str) -> Site | None:
    """`config` is that of Nuxt together with package.json, since Docus needs only the latter."""
    if not re.search(r"""["'](@nuxt/content|(@nuxt-themes/)?docus)["']""", config):
        return None
    return Site(
        Generator.NUXT,
        root,
        join(root, "content"),
        shows_source_language=True,
        slug_rule=SlugRule.NUXT,
        anchor_style=AnchorStyle.HTML,
    )


def _docsify(root: str, config: str) -> Site | None:
    if "$docsify" not in config:
        return None
    is_latest = re.search(r"docsify@5|dist/docsify", config)
    return Site(
        Generator.DOCSIFY,
        root,
        root,
        links_from_top=setting(config, "relativePath") != "true",
        slug_rule=SlugRule.DOCSIFY_5 if is_latest else SlugRule.DOCSIFY_4,
        # A whole repository is read on its code host too, where `:id=` would show.
        anchor_style=AnchorStyle.OPTION if root else AnchorStyle.HTML,
    )


def _docusaurus(root: str, config: str) -> Site:
    is_plain_mdx = setting(config, "headingIds") == "false" or re.search(r"\bv4\s*:", config)
    style = AnchorStyle.ESCAPED_BRACES if is_plain_mdx else AnchorStyle.BRACES
    return Site(Generator.DOCUSAURUS, root, root, slug_rule=SlugRule.GITHUB, anchor_style=style)


def _starlight(root: str, config: str) -> Site | None:
    if "starlight" not in config:
        return None
    return Site(
        Generator.STARLIGHT,
        root,
        join(root, "src/content/docs"),
        _base(setting(config, "base")),
        shows_source_language=True,
        has_folder_addresses=setting(config, "format") != "file",
        falls_back=True,
        slug_rule=SlugRule.GITHUB,
        anchor_style=AnchorStyle.HTML,
    )


def _mkdocs(root: str, config: str) -> Site:
    rule = SlugRule.MKDOCS
    if re.search(r"slugify_unicode|uslugify\b|pymdownx\.slugs\.slugify[^-]{0,500}lower", config):
        rule = SlugRule.PYMDOWN
    elif re.search(r"toc:[^-]{0,2000}pymdownx\.slugs", config):
        rule = SlugRule.PYMDOWN_CASED
    reads_braces = re.search(r"\b(attr_list|extra$)", config.partition("_extensions")[2], re.M)
    has_plugin = re.search(r"(?m)^[ \t]*(-[ \t]*)?i18n:", config)
    return Site(
        Generator.MKDOCS,
        root,
        join(root, setting(config, "docs_dir") or "docs"),
        _base(_address(config, "site_url")),
        shows_source_language=not has_plugin,
        has_folder_addresses=setting(config, "use_directory_urls") != "false",
        falls_back=bool(has_plugin) and setting(config, "fallback_to_default") != "false",
        slug_rule=rule,
        anchor_style=AnchorStyle.BRACES if reads_braces else AnchorStyle.HTML,
    )


def _hugo(root: str, config: str) -> Site:
    return Site(
        Generator.HUGO,
        root,
        join(root, "content"),
        _base(_address(config, "baseURL")),
        shows_source_language=setting(config, "defaultContentLanguageInSubdir") == "true",
        has_folder_addresses=setting(config, "uglyURLs") != "true",
        slug_rule=SlugRule.GITHUB,
        anchor_style=AnchorStyle.BRACES,
        permalinks=read_permalinks(config),
    )


def read_permalinks(config: str) -> tuple[tuple[str, str], ...]:
    """Of regular pages, in TOML or YAML."""
    if "permalinks" not in config:
        return ()
    tables = re.findall(r"(?m)^[ \t]*\[permalinks(?:\.page)?\]((?:.*\n(?![ \t]*\[))*.*)", config)
    for table in re.findall(r"(?m)^permalinks:((?:.*\n(?!\w))*.*)", config):
        others = r"(?m)^( +)(?:section|taxonomy|term):\s*\n(?:\1 .*\n?)*"
        tables.append(re.sub(others, "", table))
    entry = r"""(?m)^[ \t]*["']?([\w/-]+)["']?[ \t]*[:=][ \t]*["']?([\w/:.-]*:[\w/:.-]+)"""
    return tuple(re.findall(entry, "\n".join(tables)))


def _hugo_if_shown(root: str, config: str) -> Site | None:
    """Many programs have a `config.toml`."""
    return _hugo(root, config) if "baseurl" in config.lower() else None


def zola_site(root: str, config: str) -> Site | None:
    if not re.search(r"(?m)^base_url *=", config):
        return None
    is_verbatim = setting(config, "anchors") in ("safe", "off")
    return Site(
        Generator.ZOLA,
        root,
        join(root, "content"),
        _base(_address(config, "base_url")),
        has_folder_addresses=True,
        slug_rule=SlugRule.ZOLA_VERBATIM if is_verbatim else SlugRule.ZOLA,
        anchor_style=AnchorStyle.BRACES,
    )


def _sphinx(root: str, config: str) -> Site | None:
    if "myst" not in config:
        return None
    return Site(
        Generator.SPHINX, root, root, slug_rule=SlugRule.GITHUB, anchor_style=AnchorStyle.NONE
    )


def _mdbook(root: str, config: str) -> Site:
    content = join(root, setting(config, "src") or "src")
    return Site(
        Generator.MDBOOK, root, content, slug_rule=SlugRule.GITHUB, anchor_style=AnchorStyle.BRACES
    )


def _quarto(root: str, config: str) -> Site:
    return Site(
        Generator.QUARTO, root, root, slug_rule=SlugRule.PANDOC, anchor_style=AnchorStyle.BRACES
    )


def pelican_site(root: str, config: str) -> Site:
    """Its headings have anchors only with the extension `toc`."""
    folder = re.search(r"""(?m)^PATH *= *["']([\w./-]*)""", config)
    return Site(
        Generator.PELICAN,
        root,
        join(root, folder[1] if folder else "content"),
        slug_rule=SlugRule.MKDOCS,
        anchor_style=AnchorStyle.BRACES if re.search(r"""toc["']""", config) else AnchorStyle.NONE,
    )


def _retype(root: str, config: str) -> Site:
    content = join(root, setting(config, "input") or "")
    return Site(
        Generator.RETYPE, root, content, slug_rule=SlugRule.RETYPE, anchor_style=AnchorStyle.BRACES
    )


def documenter_site(root: str, config: str) -> Site | None:
    if "Documenter" not in config:
        return None
    return Site(
        Generator.DOCUMENTER,
        root,
        join(root, "src"),
        slug_rule=SlugRule.DOCUMENTER,
        anchor_style=AnchorStyle.LINK,
    )


def docc_site(catalog: str) -> Site:
    """It has no configuration, and is known by its folder's name."""
    return Site(
        Generator.DOCC, catalog, catalog, slug_rule=SlugRule.DOCC, anchor_style=AnchorStyle.NONE
    )


def _hexo(root: str, config: str) -> Site | None:
    """Its configuration has the name of Jekyll's, and is read together with package.json."""
    if '"hexo"' not in config:
        return None
    is_lower = setting(config, "modifyAnchors") == "1"
    return Site(
        Generator.HEXO,
        root,
        join(root, setting(config, "source_dir") or "source"),
        slug_rule=SlugRule.HEXO_LOWER if is_lower else SlugRule.HEXO,
        anchor_style=AnchorStyle.HTML,
    )


def _mintlify(root: str, config: str) -> Site | None:
    if '"navigation"' not in config:
        return None
    return Site(
        Generator.MINTLIFY, root, root, slug_rule=SlugRule.MINTLIFY, anchor_style=AnchorStyle.HTML
    )


def _jekyll(root: str, config: str) -> Site:
    """Its pages are often read on a code host too, where braces would show."""
    return Site(Generator.JEKYLL, root, root, slug_rule=SlugRule.GITHUB)


def _address(config: str, name: str) -> str | None:
    found = re.search(rf"""(?i)\b{name}["']?\s*[:=]\s*["']?([\w:/.~%-]+)""", config)
    return found and urlsplit(found[1]).path


def _base(path: str | None) -> str:
    return path.rstrip("/") if path and path.startswith("/") else ""


def _names(stems: str, extensions: tuple[str, ...]) -> list[str]:
    return [f"{stem}.{extension}" for stem in stems.split() for extension in extensions]


GENERATORS: list[tuple[list[str], Callable[[str, str], Site | None]]] = [
    (
        _names(".vitepress/config .vitepress/config/index .vitepress/config/shared", _SCRIPTS),
        _vitepress,
    ),
    (_names(".vuepress/config", _SCRIPTS), _vuepress),
    (_names("rspress.config", _SCRIPTS), _rspress),
    *(
        (names, partial(_on_next, generator, folder))
        for names, generator in (
            ([*_names("source.config", _SCRIPTS), "package.json"], Generator.FUMADOCS),
            (_names("next.config", _SCRIPTS), Generator.NEXTRA),
        )
        for folder in NEXT_FOLDERS
    ),
    *((_names("next.config", _SCRIPTS), partial(markdoc_site, each)) for each in MARKDOC_FOLDERS),
    (NUXT_CONFIGS, nuxt_site),
    (_names("docusaurus.config", _SCRIPTS), _docusaurus),
    (_names("astro.config", _SCRIPTS), _starlight),
    (_names("mkdocs", ("yml", "yaml")), _mkdocs),
    (_names("hugo config/_default/hugo", _DATA), _hugo),
    (["zola.toml", "config.toml"], zola_site),
    (_names("config config/_default/config", _DATA), _hugo_if_shown),
    (["conf.py"], _sphinx),
    (["book.toml"], _mdbook),
    (_names("_quarto", ("yml", "yaml")), _quarto),
    (_names("retype", ("yml", "yaml", "json")), _retype),
    (["pelicanconf.py"], pelican_site),
    (["make.jl"], documenter_site),
    (["index.html"], _docsify),
    (["docs.json", "mint.json"], _mintlify),
    (["_config.yml", "package.json"], _hexo),
    (_names("_config", ("yml", "yaml")), _jekyll),
]
CONFIG_NAMES = {name for names, _ in GENERATORS for name in names}
