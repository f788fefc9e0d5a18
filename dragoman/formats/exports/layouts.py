"""The layouts, of which the first that fits a source reads it."""

from dragoman.formats.exports.gettext_json import GettextParser, Jed, Nextcloud
from dragoman.formats.exports.gotext import Gotext
from dragoman.formats.exports.layout import Layout
from dragoman.formats.exports.lingui import Lingui
from dragoman.formats.exports.poeditor import PoEditor

LAYOUTS: tuple[type[Layout], ...] = (PoEditor, Gotext, Jed, Nextcloud, GettextParser, Lingui)
