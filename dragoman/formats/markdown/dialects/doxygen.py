"""Doxygen's commands, which begin with a backslash or an at sign."""

from dragoman.formats.markdown.cursor import pattern_rule
from dragoman.formats.markdown.pieces import PieceKind
from dragoman.formats.markdown.scan import enclosed_rule, line_rule

_STARTS = "\\@"
_NAME = r"[\w~]++(?:(?:::|[#./-])[\w~]++)*+(?:\(\))?"
_INCLUDES = r"copydoc|dontinclude|dotfile|image|include|ingroup|snippet|verbinclude"
_HEADINGS = r"defgroup|page|(?:sub){0,2}section"
_LEADS = r"attention|brief|deprecated|mainpage|note|remarks?|returns?|sa|see|since|todo|warning"

BLOCKS = (
    enclosed_rule("code", _STARTS, r"[\\@](code|dot|htmlonly|msc|verbatim)\b", r"[\\@]end\1\b"),
    line_rule("include", _STARTS, rf"[\\@](?:tableofcontents\S*+|(?:{_INCLUDES})[ {{].*)"),
    line_rule("title", _STARTS, rf"[\\@](?:{_HEADINGS}) ++{_NAME} ++(?P<prose>.+)"),
)
INLINES = (
    pattern_rule(_STARTS, rf"(?<![\w\\])(?:[\\@](?:anchor|ref|subpage)|\\[cp]|\\param) {_NAME}"),
    pattern_rule("\\", rf"(?<!\S)\\(?:{_LEADS})(?!\S)", PieceKind.MARKER),
)
