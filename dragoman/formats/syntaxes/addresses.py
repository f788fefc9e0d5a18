"""Addresses, and the Markdown that catalog values hold: links, code and bold text."""

import re

_URL = r"(?:https?://|mailto:)[!#-&*-;=?-Z_a-z~]*[\w/]"
_MAIL = r"(?<![\w.+-])[\w.+-]++@[\w-]++(?:\.[A-Za-z0-9-]++)++"
# A terminal's colours, Discord's times, Slack's mentions, and Apple's request for agreement.
_CONTROL = r"\x1b\[[\d;]*+m|<t:[^<>\s]++>|<!(?:here|channel|everyone)>|\]\(inflect: true\)"
# A variable of the environment, or a word that the app replaces, as in "#PAGE_COUNT pages".
_CONSTANT = r"#?\b[A-Z]{2,}+(?:_[A-Z0-9]{2,}+)++\b"
_ADDRESS = re.compile(f"{_URL}|{_MAIL}|{_CONTROL}|{_CONSTANT}", re.ASCII)
_LINK = re.compile(r"\[[^\[\]]++\](\((?:[^()\s]|\([^()\s]*+\))++)(?:\)| [\"'])")
# Not quotation marks in the style of GNU, as in "`a' or `b'", nor a role or link of Sphinx.
_CODE = re.compile(r"(?<![^\s(\"'\[])`(?:[^`'\n]|'(?![\s,.:;)])){1,200}+(?<!\s)`(?![`_])")
# Not one with a placeholder or a further tag, which other checks look after.
_HTML_CODE = re.compile(r"<code(?: [^<>]*+)?>[^<>{}%$\n]{1,200}+</code>")
_BOLD = re.compile(r"\*\*(?=\S)[^*\n]++(?<=\S)\*\*")
_SIGNS = re.compile(r"://|[@`\x1b]|\]\(|<[ct!]|_[A-Z0-9]")


def find_addresses(text: str) -> list[str]:
    """What a model has to return as it is: link destinations, code, addresses and controls."""
    if not _SIGNS.search(text):
        return []
    marked = [*_LINK.findall(text), *_CODE.findall(text), *_HTML_CODE.findall(text)]
    rest = _HTML_CODE.sub(" ", _CODE.sub(" ", _LINK.sub(" ", text)))
    return [*marked, *_ADDRESS.findall(rest)]


def address_fault(source: str, translation: str) -> str | None:
    """For a model. A person may well lead to a page in their own language."""
    if wanted := find_addresses(source):
        found = {*find_addresses(translation), *_ADDRESS.findall(translation)}
        found |= {part for part in wanted if part.startswith("`") and part in translation}
        if lost := [part for part in wanted if part not in found]:
            return link_fault(source, translation) or f"it lost {lost[0].lstrip('(')}"
    if "**" in source and len(_BOLD.findall(translation)) < len(_BOLD.findall(source)):
        return "it lost bold text: write **words**, with no space inside the stars"
    return link_fault(source, translation)


def link_fault(source: str, translation: str) -> str | None:
    if "](" in source and len(_LINK.findall(translation)) < len(_LINK.findall(source)):
        return "it lost a link: write [words](address), with no space between ] and ("
    return None
