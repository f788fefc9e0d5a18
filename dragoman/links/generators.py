"""For each generator, the spaces in which it resolves a destination, in the order of trying.

Where there is none, the generator looks after the destination itself, or nothing is known of it.
"""

import posixpath
from dataclasses import dataclass, replace
from functools import cached_property, partial

from dragoman.formats.document import Use
from dragoman.links.addresses import PageAddresses
from dragoman.links.lookup import INDEX_PAGES, PAGE_EXTENSIONS, Found
from dragoman.links.mirror import Mirror, below, inside
from dragoman.links.spaces import AddressSpace, FileSpace, Find, NameSpace, Space
from dragoman.model.items import Item
from dragoman.model.sites import Generator, Site

_LINKS = (Use.LINK, Use.HREF)
_ADDRESSES = (Use.LINK, Use.HREF, Use.IMAGE, Use.SRC)


class Rules:
    """For files that are read where they lie, and for generators that are not known."""

    def __init__(
        self,
        item: Item,
        site: Site,
        mirror: Mirror,
        find: Find,
        pages: PageAddresses,
    ) -> None:
        self._item, self._site, self._mirror, self._find = item, site, mirror, find
        self._pages = pages
        self._own_folder = posixpath.dirname(item.target)
        self._files = FileSpace(find, mirror, posixpath.dirname(item.source), self._own_folder)

    def spaces(self, use: Use, path: str) -> list[Space]:
        if use is Use.SNIPPET:
            return [self._from(self._site.root, ""), self._from(self._site.content, "")]
        if use in (Use.ADDRESS, Use.LANGUAGE, Use.REFERENCE):
            return []
        return self._spaces(use, path)

    def own_address(self, address: str) -> str:
        """For the address that a page gives itself, which its translation may not share."""
        return address

    def _spaces(self, use: Use, path: str) -> list[Space]:
        if not path.startswith("/"):
            is_page = use is Use.LINK and "/" in path and _is_page(path)
            # Doxygen also looks for a page from where it runs, which is mostly the top.
            is_astray = is_page and not self._files.from_source(path)
            return [self._files, self._from("", "")] if is_astray else [self._files]
        spaces: list[Space] = [replace(self._from("", "/"), is_exact=True)] if path != "/" else []
        source, target = self._mirror[:2]
        # Mintlify and many others serve a locale's folder under its name.
        if use in _LINKS and below(source, target):
            spaces.append(self._from(source, "/"))
        return spaces

    def _from(self, folder: str, prefix: str) -> FileSpace:
        return FileSpace(self._find, self._mirror, folder, folder, prefix)

    @cached_property
    def _folders(self) -> tuple[str, str]:
        """Those of the source language's pages and of the locale's."""
        source, target = self._mirror[:2]
        return (self._site.content,) * 2 if source == target else (source, target)

    @cached_property
    def _in_own_language(self) -> FileSpace:
        """For a site that reads an absolute path from the folder of the page's language."""
        source, target = self._folders
        return FileSpace(self._find, self._mirror, source, target, "/", self._own_folder)

    def _addresses(self, source_prefix: str, target_prefix: str, *static: str) -> AddressSpace:
        folder, name = posixpath.split(below(self._folders[0], self._item.source) or "")
        stem = posixpath.splitext(name)[0].removesuffix(self._mirror.source_suffix)
        is_deeper = self._site.has_folder_addresses and stem not in INDEX_PAGES
        start = inside(folder, stem) if is_deeper else folder
        return AddressSpace(
            self._find, *self._folders, source_prefix, target_prefix, start, static, self._site.base
        )

    def _addresses_by_folder(self, *static: str) -> AddressSpace | None:
        """None unless each language's folder lies among the site's pages."""
        source, target = (below(self._site.content, folder) for folder in self._folders)
        if source is None or not target or source == target:
            return None
        return self._addresses(source if self._site.shows_source_language else "", target, *static)


class _VitePress(Rules):
    def _spaces(self, use: Use, path: str) -> list[Space]:
        content = self._site.content
        if path.startswith("@/"):
            return [self._from(content, "@/")]
        addresses = self._addresses_by_folder(content, inside(content, "public"))
        if use in _LINKS and addresses:
            # It puts the base before a Markdown link, but not before one in HTML.
            return [replace(addresses, base=""), *([addresses] if addresses.base else [])]
        if use in _LINKS and path.startswith("/"):
            return [self._from(content, "/")]
        return [] if path.startswith("/") else [self._files]


class _Rspress(Rules):
    """It puts the page's language before the address in a Markdown link, unless that has one."""

    def _spaces(self, use: Use, path: str) -> list[Space]:
        if not path.startswith("/"):
            return [self._files]
        if use is Use.LINK:
            return [self._in_own_language, self._from(self._site.content, "/")]
        addresses = self._addresses_by_folder(inside(self._site.content, "public"))
        return [addresses] if addresses and use is Use.HREF else []


class _OnNext(Rules):
    """The app puts the locale before an address, and no address shows a file's suffix."""

    def _spaces(self, use: Use, path: str) -> list[Space]:
        falls_back = self._site.falls_back or bool(self._mirror.target_suffix)
        if path.startswith("/"):
            return [self._in_own_language] if use in _LINKS and not falls_back else []
        return [replace(self._files, falls_back=falls_back and use in _LINKS)]


class _Fumadocs(_OnNext):
    """Its own links add no locale, and an address without one leads to the browser's language."""

    def _spaces(self, use: Use, path: str) -> list[Space]:
        code = self._mirror.target_suffix.lstrip(".")
        if not (
            path.startswith("/") and use in _LINKS and code and self._site.shows_source_language
        ):
            return super()._spaces(use, path)
        return [self._addresses(prefix, code) for prefix in (self._item.source_locale, "")]


class _Nuxt(Rules):
    """Whether an address names the source language is up to the app, so both are tried."""

    def _spaces(self, use: Use, path: str) -> list[Space]:
        if not path.startswith("/"):
            return [self._files]
        addresses = self._addresses_by_folder()
        if use not in _LINKS or not addresses:
            return []
        addresses = replace(addresses, declared=self._pages.source_at)
        return [addresses, replace(addresses, source_prefix="")]


class _Docsify(Rules):
    """HTML is put into index.html as it is, so its paths hold in any language."""

    def _spaces(self, use: Use, path: str) -> list[Space]:
        if use in (Use.HREF, Use.SRC):
            return []
        top = self._from(self._site.content, "/")
        if path.startswith("/"):
            return [top] if use is Use.LINK else []
        is_from_top = use is Use.LINK and self._site.links_from_top
        return [_FromTop(top), self._files] if is_from_top else [self._files]


@dataclass(frozen=True)
class _FromTop:
    """Paths that are read as if they began with a slash."""

    top: Space

    def from_source(self, path: str) -> Found | None:
        return self.top.from_source(f"/{path}")

    def from_target(self, path: str) -> str | None:
        return self.top.from_target(f"/{path}")

    def spell(self, path: str, found: Found) -> str | None:
        return self.top.spell(f"/{path}", found)


class _Docusaurus(Rules):
    """It puts the locale before every address, and serves the source where a page is missing."""

    def _spaces(self, use: Use, path: str) -> list[Space]:
        if path.startswith("@site/"):
            return [self._from(self._site.root, "@site/")]
        extension = posixpath.splitext(path)[1]
        is_address = use in (Use.HREF, Use.SRC) or (use is Use.LINK and extension in ("", ".html"))
        if is_address or path.startswith("/"):
            return []
        if use is Use.LINK and extension in PAGE_EXTENSIONS and not path.startswith("."):
            # Such a path is also tried from the top of the translations, and of the sources.
            source, target = self._mirror[:2]
            return [
                self._files,
                FileSpace(self._find, self._mirror, source, target, falls_back=True),
            ]
        return [self._files]


class _Starlight(Rules):
    def own_address(self, address: str) -> str:
        addresses = self._addresses_by_folder()
        if addresses is None or ":" in address:
            return address
        rest = below(addresses.source_prefix, address.strip("/"))
        return address if rest is None else inside(addresses.target_prefix, rest)

    def _spaces(self, use: Use, path: str) -> list[Space]:
        if use not in (*_LINKS, Use.SRC):
            return [] if path.startswith("/") else [self._files]
        addresses = self._addresses_by_folder(inside(self._site.root, "public"))
        if addresses is None:
            return []
        return [replace(addresses, is_shared=_is_page, declared=self._pages.source_at)]


class _MkDocs(Rules):
    def _spaces(self, use: Use, path: str) -> list[Space]:
        site, (source, target) = self._site, self._folders
        if use not in _ADDRESSES:
            return [] if path.startswith("/") else [self._files]
        if below(site.content, target) is None:
            # A build of its own, into which a script copies the source's files.
            return []
        # Only the plugin mkdocs-static-i18n knows what `page.de.md` is.
        has_plugin = source == target or not site.shows_source_language
        falls_back = source == target or (site.falls_back and source != site.content)
        addresses = self._addresses_by_folder(site.content)
        if has_plugin or addresses is None:
            addresses = self._addresses("", self._item.locale, site.content)
        spaces: list[Space] = [replace(addresses, is_shared=_is_page) if falls_back else addresses]
        if use in (Use.LINK, Use.IMAGE) and not path.startswith("/"):
            spaces.insert(0, replace(self._files, falls_back=falls_back, is_exact=True))
        return spaces


class _Hugo(Rules):
    def own_address(self, address: str) -> str:
        """Hugo puts the language before a `url` only where that has no first slash."""
        addresses = self._site_addresses
        rest = below(addresses.source_prefix, address[1:]) if address.startswith("/") else None
        return address if rest is None else f"/{addresses.target_prefix}/{rest}"

    def spaces(self, use: Use, path: str) -> list[Space]:
        pages = _HugoPages(self._site_addresses, self._item, self._mirror, use)
        if use is Use.REFERENCE or (use is Use.LINK and path.endswith(PAGE_EXTENSIONS)):
            return [pages]
        if use not in _ADDRESSES:
            return []
        if use in (Use.HREF, Use.SRC):
            return [self._site_addresses]
        addresses = replace(self._site_addresses, is_shared=partial(_is_in_bundle, self._item))
        return [addresses, pages] if use is Use.LINK else [addresses]

    @cached_property
    def _site_addresses(self) -> AddressSpace:
        shown = self._item.source_locale.lower() if self._site.shows_source_language else ""
        static = (inside(self._site.root, name) for name in ("static", "assets"))
        addresses = self._addresses(shown, self._item.locale.lower(), *static)
        addresses = replace(addresses, declared=self._pages.source_at)
        if not self._site.permalinks:
            return addresses
        start = self._pages.patterned(Found(self._item.source)) or addresses.start
        return replace(
            addresses,
            start=start,
            patterned=self._pages.patterned,
            moved=self._pages.translation_at,
        )


class _HugoPages:
    """Hugo finds a page by the path of its file, but only in the language that asks for it."""

    def __init__(self, addresses: AddressSpace, item: Item, mirror: Mirror, use: Use) -> None:
        self._addresses, self._use, self._mirror = addresses, use, mirror
        own, top = posixpath.dirname(item.source), addresses.source_folder
        starts = (own, ""), (top, "/"), (top, "")
        self._files = [
            FileSpace(addresses.find, mirror, start, start, prefix) for start, prefix in starts
        ]

    def from_source(self, path: str) -> Found | None:
        found = (files.from_source(path) for files in self._files)
        return next((each for each in found if each and _is_page(each.path)), None)

    def from_target(self, path: str) -> str | None:
        found = self.from_source(path)
        suffix = self._mirror.target_suffix
        if found and suffix and posixpath.splitext(found.path)[0].endswith(suffix):
            return found.path
        return (found and found.translation) or None

    def spell(self, path: str, found: Found) -> str | None:
        rest = below(self._addresses.source_folder, found.path)
        if self._use is Use.REFERENCE or rest is None:
            return None
        folder, name = posixpath.split(
            posixpath.splitext(rest)[0].removesuffix(self._mirror.source_suffix)
        )
        route = folder if name in INDEX_PAGES else inside(folder, name)
        route = self._addresses.patterned(Found(found.path)) or route.lower().replace(" ", "-")
        address = inside(self._addresses.source_prefix, route)
        return f"{self._addresses.base}/{address}".rstrip("/") + "/"


class _Zola(Rules):
    def own_address(self, address: str) -> str:
        """Its build fails where two pages have one."""
        return f"{'/' * address.startswith('/')}{self._item.locale}/{address.lstrip('/')}"

    def _spaces(self, use: Use, path: str) -> list[Space]:
        if path.startswith("@/"):
            return [self._from(self._site.content, "@/")]
        if use not in _ADDRESSES:
            return []
        addresses = self._addresses("", self._item.locale, inside(self._site.root, "static"))
        is_shared = partial(_is_in_bundle, self._item)
        return [replace(addresses, is_shared=is_shared, declared=self._pages.source_at)]


class _Sphinx(Rules):
    """Each language is a project of its own, which can take files from outside, but no pages."""

    def _spaces(self, use: Use, path: str) -> list[Space]:
        if use in (Use.HREF, Use.SRC):
            return []
        files = replace(self._files, is_confined=use is Use.LINK)
        if not path.startswith("/"):
            return [files]
        source, target = self._folders
        top = replace(files, source_start=source, target_start=target, prefix="/")
        return [replace(top, detour_start=self._own_folder)]


class _MdBook(Rules):
    """Each language is a book of its own, in a folder of the source's book."""

    def _spaces(self, use: Use, path: str) -> list[Space]:
        if path.startswith("/"):
            return []
        return [self._addresses("", self._item.locale) if use in _ADDRESSES else self._files]


class _Jekyll(Rules):
    """jekyll-polyglot puts the locale before an absolute address."""

    def spaces(self, use: Use, path: str) -> list[Space]:
        """`{% post_url %}` names a file among the posts."""
        posts = [self._from(inside(self._site.root, "_posts"), "")] if use is Use.SNIPPET else []
        return [*super().spaces(use, path), *posts]

    def _spaces(self, use: Use, path: str) -> list[Space]:
        return [] if path.startswith("/") else [self._files]


class _Quarto(Rules):
    def _spaces(self, use: Use, path: str) -> list[Space]:
        return [self._from(self._site.root, "/") if path.startswith("/") else self._files]


class _Markdoc(Rules):
    """Next.js serves a page at its path."""

    def _spaces(self, use: Use, path: str) -> list[Space]:
        addresses = self._addresses_by_folder(inside(self._site.root, "public"))
        return [addresses] if addresses and use in _LINKS else super()._spaces(use, path)


class _Retype(Rules):
    def _spaces(self, use: Use, path: str) -> list[Space]:
        return [self._from(self._site.content, "/") if path.startswith("/") else self._files]


class _Pelican(Rules):
    """`{filename}` names a page's file. What a plain address leads to is up to the settings."""

    def _spaces(self, use: Use, path: str) -> list[Space]:
        if not _is_page(path):
            return []
        return [self._from(self._site.content, "/") if path.startswith("/") else self._files]


class _Documenter(Rules):
    """It reads no file outside its folder, so a language is built on a copy of the sources."""

    def _spaces(self, use: Use, path: str) -> list[Space]:
        return [replace(self._files, falls_back=True)] if use in (Use.LINK, Use.IMAGE) else []


class _DocC(Rules):
    def _spaces(self, use: Use, path: str) -> list[Space]:
        return [NameSpace(self._find, self._pages.source_named)] if use is Use.LINK else []


def _is_in_bundle(item: Item, file: str) -> bool:
    """Hugo and Zola find the files beside an index page from each of its translations."""
    folder, name = posixpath.split(item.source)
    rest = below(folder, file)
    if rest is None or _is_page(file):
        return False
    return name.startswith("index.") or (name.startswith("_index.") and "/" not in rest)


def _is_page(file: str) -> bool:
    return file.endswith(PAGE_EXTENSIONS)


RULES: dict[Generator, type[Rules]] = {
    Generator.NONE: Rules,
    Generator.DOCC: _DocC,
    Generator.DOCSIFY: _Docsify,
    Generator.DOCUMENTER: _Documenter,
    Generator.DOCUSAURUS: _Docusaurus,
    Generator.FUMADOCS: _Fumadocs,
    Generator.HEXO: Rules,
    Generator.HUGO: _Hugo,
    Generator.JEKYLL: _Jekyll,
    Generator.MARKDOC: _Markdoc,
    Generator.MDBOOK: _MdBook,
    Generator.MINTLIFY: Rules,
    Generator.MKDOCS: _MkDocs,
    Generator.NEXTRA: _OnNext,
    Generator.NUXT: _Nuxt,
    Generator.PELICAN: _Pelican,
    Generator.QUARTO: _Quarto,
    Generator.RETYPE: _Retype,
    Generator.RSPRESS: _Rspress,
    Generator.SPHINX: _Sphinx,
    Generator.STARLIGHT: _Starlight,
    Generator.VITEPRESS: _VitePress,
    Generator.VUEPRESS: _VitePress,
    Generator.ZOLA: _Zola,
}
