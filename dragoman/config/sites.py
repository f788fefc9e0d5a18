"""Finds the generator that builds a page, from the configuration files around it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, cached_property
from textwrap import indent

from dragoman.config.generators import CONFIG_NAMES, GENERATORS, docc_site, read_permalinks
from dragoman.config.site_files import config_text, join
from dragoman.model.sites import DOCC_CATALOG, Generator, Site
from dragoman.repository.tree import Tree


class SiteFinder:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._around = cache(self._sites_around)
        self._for_folders = cache(self._find)

    def site_of(self, source: str, target: str) -> Site:
        return self._for_folders(source.rpartition("/")[0], target.rpartition("/")[0])

    def _find(self, source_folder: str, target_folder: str) -> Site:
        name, is_docc, _ = f"{source_folder}/".partition(DOCC_CATALOG)
        if is_docc:
            return docc_site(name + DOCC_CATALOG.rstrip("/"))
        # Docusaurus may take its sources from anywhere, but knows one place for translations.
        for site in self._around(target_folder):
            is_inside = target_folder.startswith(join(site.root, "i18n") + "/")
            if is_inside and site.generator is Generator.DOCUSAURUS:
                return site
        for site in self._around(source_folder):
            is_inside = not site.content or f"{source_folder}/".startswith(f"{site.content}/")
            if is_inside and site.generator is not Generator.DOCUSAURUS:
                return site
        return Site()

    def _sites_around(self, folder: str) -> list[Site]:
        """The innermost first."""
        outer = self._around(folder.rpartition("/")[0]) if folder else []
        return [*self._sites_at(folder), *outer]

    @cached_property
    def _names(self) -> list[str]:
        """Of the configuration files that occur anywhere. Most repositories have few."""
        present = {path.rpartition("/")[2] for path in self._tree.paths()}
        return [name for name in CONFIG_NAMES if name.rpartition("/")[2] in present]

    def _sites_at(self, folder: str) -> Iterator[Site]:
        prefix, paths = f"{folder}/" if folder else "", self._tree.paths()
        held = {name for name in self._names if prefix + name in paths}
        for names, read in GENERATORS if held else ():
            present = [prefix + name for name in names if name in held]
            if present and (site := read(folder, config_text(self._tree, *present))):
                yield self._with_permalinks(site) if site.generator is Generator.HUGO else site

    def _with_permalinks(self, site: Site) -> Site:
        """They may have a file of their own, which leaves out their name."""
        path = join(site.root, "config/_default/permalinks")
        toml = config_text(self._tree, f"{path}.toml").replace("[", "[permalinks.")
        yaml = indent(config_text(self._tree, f"{path}.yaml", f"{path}.yml"), " ")
        found = read_permalinks(f"permalinks:\n{yaml}") + read_permalinks(f"[permalinks]\n{toml}")
        return replace(site, permalinks=site.permalinks + found)
