"""The libraries that may read a catalog, as the manifests above it name them."""

import json
import posixpath
import re
from collections.abc import Iterator
from functools import cache
from pathlib import PurePosixPath

from dragoman.config.site_files import config_text
from dragoman.formats.libraries import ANGULAR_GETTEXT, SLANG, VUE_GETTEXT
from dragoman.model.failures import FileError
from dragoman.repository.tree import Tree

_PUBSPEC = "pubspec.yaml"
_MANIFESTS = ("package.json", "bower.json", "composer.json", _PUBSPEC)
_SECTIONS = ("dependencies", "devDependencies", "peerDependencies", "require")
# By package, the library as L10N.md names it.
_LIBRARIES = {
    **dict.fromkeys(("vue-i18n", "petite-vue-i18n", "@nuxtjs/i18n"), "vue-i18n"),
    "nuxt-i18n": "vue-i18n-8",
    **dict.fromkeys(("next-intl", "use-intl", "react-intl", "@formatjs/intl"), "formatjs"),
    **dict.fromkeys(("vue-gettext", "vue3-gettext", "@jshmrtn/vue3-gettext"), VUE_GETTEXT),
    "angular-gettext": ANGULAR_GETTEXT,
    "typesafe-i18n": "typesafe-i18n",
    **dict.fromkeys(("banana-i18n", "vue-banana-i18n", "@wikimedia/jquery.i18n"), "mediawiki"),
    "intl-messageformat": "formatjs",
    **dict.fromkeys(("i18next-icu", "svelte-i18n", "ember-intl", "@lingui/core"), "icu"),
    **dict.fromkeys(("@messageformat/core", "ngx-translate-messageformat-compiler"), "icu"),
    **dict.fromkeys(("laravel/framework", "illuminate/translation", "laravel-vue-i18n"), "laravel"),
    **dict.fromkeys(("symfony/translation", "symfony/framework-bundle"), "symfony"),
}
# Where a library reads only below a folder of this name.
_FOLDERS = {"laravel": "lang", "symfony": "translations"}
# The last major version of each that has vue-i18n's old syntax.
_LAST_OLD_VERSION = {"vue-i18n": 8, "@nuxtjs/i18n": 7}


class Dependencies:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._above = cache(self._nearest)

    def libraries(self, source: str) -> tuple[str, ...]:
        # Rails keeps its own catalogs there, whatever its pages use.
        if "/config/locales/" in f"/{source}":
            return ()
        folder = posixpath.dirname(source)
        found = (library for name in _MANIFESTS for library in self._above(folder, name))
        above = {"", *PurePosixPath(folder).parts}
        return tuple(dict.fromkeys(each for each in found if _FOLDERS.get(each, "") in above))

    def _nearest(self, folder: str, name: str) -> tuple[str, ...]:
        """A package of a workspace may leave its dependencies to the root."""
        found = tuple(self._named_in(posixpath.join(folder, name)))
        return found or (self._above(posixpath.dirname(folder), name) if folder else ())

    def _named_in(self, path: str) -> Iterator[str]:
        if posixpath.basename(path) == _PUBSPEC:
            if re.search(r"(?m)^[ \t]+slang(_flutter)?:", config_text(self._tree, path)):
                yield SLANG
            return
        try:
            manifest = json.loads(self._tree.read(path) or b"{}")
        except (FileError, ValueError, RecursionError):
            # The file's own texts still say much, and its package manager reports the fault.
            return
        sections = (manifest.get(name) for name in _SECTIONS if isinstance(manifest, dict))
        versions = {k: v for each in sections if isinstance(each, dict) for k, v in each.items()}
        for package in filter(versions.__contains__, _LIBRARIES):
            major = re.match(r"[\^~=v]*(\d{1,4})", str(versions[package]))
            is_old = major and int(major[1]) <= _LAST_OLD_VERSION.get(package, -1)
            yield "vue-i18n-8" if is_old else _LIBRARIES[package]
