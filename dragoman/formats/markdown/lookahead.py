"""Looking ahead for the end of a construct, at a total cost that is linear in the text."""

import re

_TEMPLATE = re.compile(r"\{(?:\{[^{}`\n]++(?=\}\})|%[^{}`\n]+(?=%\}))")
_SCRIPT_TOKEN = re.compile(
    r"""
    (?<![\w\\])(?:"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+')
    | (?<!\\)`(?:[^`\\]|\\.)*+`
    | /\*.*?(?:\*/|\Z) | (?<![:\w])//[^\n]{0,500}+(?=\n)
    | (?:(?<=[=,:][ ])|(?<=\())/(?![>*])(?:[^/\\\n]|\\.){1,200}+/(?=[a-z]*+[).,;\n])
    | [{}()\[\]] | \n[ \t]*+(?=\n)
    """,
    re.VERBOSE | re.DOTALL,
)


def mask_templates(text: str) -> str:
    """Blank out template tags, which are filled in before Markdown sees their spaces and pipes."""
    return _TEMPLATE.sub(lambda match: match[0][:2].ljust(len(match[0]), "x"), text)


class ScanBudget:
    """How many characters may still be searched. After that, an opener counts as unclosed."""

    def __init__(self, text: str, passes: int) -> None:
        self._left = passes * len(text)

    @property
    def is_spent(self) -> bool:
        return self._left < 0

    def charge(self, characters: int) -> None:
        self._left -= characters


class Lookahead:
    def __init__(self, text: str) -> None:
        self.text = text
        # Separate, so that a page of unclosed braces still has its code and its tags found.
        self.walks = ScanBudget(text, passes=40)
        self._scripts = ScanBudget(text, passes=10)
        self._searches = ScanBudget(text, passes=1000)
        self._found: dict[str, tuple[int, re.Match[str] | None]] = {}

    def find(self, pattern: str, start: int) -> re.Match[str] | None:
        if pattern in self._found:
            searched_from, match = self._found[pattern]
            if searched_from <= start and (match is None or start <= match.start()):
                return match
        if self._searches.is_spent:
            return None
        match = re.compile(pattern).search(self.text, start)
        self._searches.charge((match.end() if match else len(self.text)) - start)
        self._found[pattern] = start, match
        return match

    def end_of(self, pattern: str, start: int, limit: int) -> int | None:
        match = self.find(pattern, start)
        return match.end() if match and match.end() <= limit else None

    def end_of_braces(self, start: int, limit: int) -> int | None:
        """Where the JavaScript expression that opens with the brace at `start` ends."""
        if self._scripts.is_spent:
            return None
        depth = 0
        for token in _SCRIPT_TOKEN.finditer(self.text, start, limit):
            depth += (token[0] == "{") - (token[0] == "}")
            if depth == 0:
                self._scripts.charge(token.end() - start)
                return token.end()
        self._scripts.charge(limit - start)
        return None

    def end_of_statements(self, start: int, limit: int) -> int | None:
        """The first blank line of JavaScript that lies outside all brackets."""
        if self._scripts.is_spent:
            return None
        depth = 0
        for token in _SCRIPT_TOKEN.finditer(self.text, start, limit):
            depth += (token[0] in "{([") - (token[0] in "})]")
            if depth <= 0 and token[0].isspace():
                return token.start()
        self._scripts.charge(limit - start)
        return start + len(self.text[start:limit].rstrip()) if depth <= 0 else None
