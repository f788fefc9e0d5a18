"""A small site, and a model that gets one of its paragraphs wrong."""

import re

from tests.support.model import scramble

GOOD = "An easy paragraph."
HARD = "Read <g1>the guide</g1> first."
SITE = {
    "L10N.md": "---\nsource_language: en\ntargets: [de]\nsources:\n  docs/*.md: '{lang}'\n"
    "meaning_checks: false\n---\n",
    "docs/easy.md": "A page that gives no trouble.\n",
    "docs/hard.md": f"{GOOD}\n\nRead [the guide](guide.md) first.\n",
}


def losing_links(text):
    return scramble(re.sub(r"</?g1>", "", text))
