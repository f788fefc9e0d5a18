"""Judges an adopted page with plain CommonMark and git, and none of Dragoman's matching."""

import re
import subprocess
from collections import Counter, defaultdict
from dataclasses import dataclass

from markdown_it import MarkdownIt

# The stand-in model puts this before the English text.
MARK = "¤"
ANCHOR = re.compile(r"\s*\{\s*#([^\s{}]+)\s*\}\s*$")
_FRONT_MATTER = re.compile(r"\A---\n.*?\n---$", re.DOTALL | re.MULTILINE)
_MARKERS = re.compile(r"^(?:[\s>#*+-]|\d+[.)]\s)*")
_LITERAL = re.compile(r'`[^`\n]+`|<code>[^<\n]+|(?<=\]\()[^()\s]+|(?:href|src)="[^"\n]+')
_LOCALE = re.compile(r"/[a-z]{2}(?:-[A-Za-z]{2,4})?(?=/)")
_PARSER = MarkdownIt().disable(["code", "html_block", "inline"])


@dataclass
class Outline:
    """A page's lines, its headings, and for each line the number of the heading above it."""

    text: str

    def __post_init__(self):
        self.lines = self.text.splitlines()
        body = _FRONT_MATTER.sub(lambda found: "\n" * found[0].count("\n"), self.text)
        tokens = _PARSER.parse(body)
        starts = [index for index, token in enumerate(tokens) if token.type == "heading_open"]
        self.levels = [tokens[index].tag for index in starts]
        self.headings = [tokens[index + 1].content for index in starts]
        lines = {tokens[index].map[0]: number for number, index in enumerate(starts)}
        self.above, self._places = [], defaultdict(set)
        for index, line in enumerate(self.lines):
            self.above.append(lines.get(index, self.above[-1] if self.above else None))
            for part in _parts(line):
                self._places[part].add(self.above[-1])

    def headings_above(self, text):
        """Of each place that has the first line of this text."""
        return self._places.get(next(_parts(text.partition("\n")[0]), None), set())


def name_of(heading):
    """What an English heading is known by: its anchor, or else its words."""
    anchor = ANCHOR.search(heading)
    words = anchor[1] if anchor else re.sub(r"<[^<>]*>(?!`)|\]\(.*?\)", "", heading)
    return re.sub(r"[\W_]+", "", words.lower())


def answer_key(folder, item, source, target):
    """For each heading of the target, the name of the English one that it translates, or None.

    The translator's anchor tells. So does the English page as it was when the target last changed,
    if both have the same levels of headings.
    """
    commit = _git(folder, "log", "-1", "--format=%H", "--", item.target).strip()
    then = Outline(_git(folder, "show", f"{commit}:{item.source}"))
    by_place = then.headings if then.levels == target.levels else [None] * len(target.levels)
    names = set(map(name_of, source.headings))
    return [
        name_of(heading) if ANCHOR.search(heading) and name_of(heading) in names
        else english and name_of(english)
        for heading, english in zip(target.headings, by_place, strict=True)
    ]  # fmt: skip


def verdict(line, text, source, page, key):
    """Whether the translation of this source line stands under its heading. None if unknown."""
    heading = source.above[line - 1]
    expected = "" if heading is None else name_of(source.headings[heading])
    found = {"" if number is None else key[number] for number in page.headings_above(text)}
    if expected in found:
        return True
    # A heading that has since been reworded or removed tells nothing.
    return False if found and found <= {"", *map(name_of, source.headings)} else None


def carried_key(key, before, after):
    """The key for the written page, whose headings are either the old ones or the model's."""
    old = defaultdict(set)
    for heading, name in zip(before.headings, key, strict=True):
        old[_bare(heading)].add(name)
    return [
        name_of(heading) if MARK in heading
        else next(iter(old[_bare(heading)])) if len(old[_bare(heading)]) == 1
        else None
        for heading in after.headings
    ]  # fmt: skip


def all_english(folder, item):
    """Every line that the source ever had. A target's copy of one is nobody's work."""
    log = _git(folder, "log", "--follow", "--format=", "-p", "-U0", "--", item.source)
    return re.sub(r"(?m)^[-+]", "", log)


def lost_lines(before, *elsewhere):
    """The lines with words that none of the other texts has."""
    kept = _squeezed(" ".join(elsewhere))
    return [line for line in before.lines if any(part not in kept for part in _parts(line))]


def is_carried_over(line, after, english):
    """Whether its words are all in place, and only code and addresses of the English page gone."""
    own = Counter(_LITERAL.findall(line))
    known = _without_locale(english)
    wording = list(_parts(_LITERAL.sub("`", line)))
    return any(
        all(_without_locale(gone) in known for gone in own - Counter(_LITERAL.findall(now)))
        for now in after.lines
        if list(_parts(_LITERAL.sub("`", now))) == wording
    )


def _without_locale(text):
    return _LOCALE.sub("", text)


def _bare(heading):
    return re.sub(r'^<a id="[^"]*"></a>', "", ANCHOR.sub("", heading))


def _parts(line):
    parts = (_squeezed(_bare(_MARKERS.sub("", part))) for part in line.split("|"))
    return (part for part in parts if re.search(r"\w", part))


def _squeezed(text):
    return "".join(text.split())


def _git(folder, *arguments):
    command = ["git", "-C", folder, *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout
