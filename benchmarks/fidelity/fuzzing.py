"""Random input for every parser: does anything crash, or take more than linear time?

python -m benchmarks.fidelity.fuzzing [--seed N] [--seconds N] [PARSER...]
"""

import argparse
import random
import re
import sys
import time
import traceback
from contextlib import suppress

from benchmarks.fidelity import fuzzing_catalogs, fuzzing_others, fuzzing_platforms
from dragoman.config.loading import load_config
from dragoman.formats.markdown.page import parse_markdown
from dragoman.model.failures import ConfigError, FileError
from tests.support.markdown import TAG, add_syntax, shout, to_chinese, translate
from tests.support.model import echo
from tests.support.trees import MemoryTree

MARKUP = [
    *"{}<>[]()$`*_~:&\\|#@!=-+^%/.,'\" \t\n\r\0字é",
    *("a", "a ", "word ", "1", "\n\n", "\n    ", "\n  ", "\n> ", "\n- ", "\n1. ", "\n: ", "  \n"),
    *("![", "[a](", "](u)", "[a][", "[a]", "[^", "[^a]: ", "[[", "[a]: /b '", "[ ] ", "[!tip]"),
    *("**", "**a** ", "~~", "==", "^^", "++", "&amp;", "www.", "http://a", "a@b.c", "a |\n-|"),
    *("<a", "<A", "<A>", "</A>", "<div>", "</div>", "<pre>", "<!--", "-->", "/>", "<br>", "<g1>"),
    *('<a b="', "<A b={", ' title="a"', ' title={"a"}', ' translate="no"', "import {", "export "),
    *("{{", "}}", "{%", "%}", "{{<", ">}}", "{{#", "{/*", "*/}", "{++", "{#a}", "{: ", '{"', "//"),
    *("{{< highlight >}}", "{{< tab ", "{{< a >}}", "{{< /a >}}", "{% raw %}", "{% if a %}"),
    *('{{ a(text="', '") }}', "{% math() %}", "{% end %}", "<% ", "%>", "[!INCLUDE [", "!> "),
    *(" :id=a", " ':include')", "\\index{", "\\@ref(", "\\newpage", "[a](_"),
    *("{% else %}", "{% endif %}", "$$", "\\(", "\\[", "\\]", "\\begin{a}", "```", "```{note}"),
    *("```{glossary}\n", "{ref}`", ":::", "::a\n", "\n::\n", "#a\n", ":a[", "!!! a", '=== "'),
    *("///", "--8<--", "*[a]: ", "---\n", "+++\n", "title: ", "title = ", "'''", "\n===\n"),
    *("\n  :::a\n", "\n  :::\n", "\n  ---\n", " :a-b", " :a{b ", ":::row:::\n", "---\nlayout: "),
    *("%{\n", ' title: "', '"""\n', "\ndate: a\n", "\\ref a", "\n@code\n", "@endcode", "![bg "),
    *("[block:a]", "[/block]", "](@id a", "\n\\page a "),
]
REPLIES = [*MARKUP, "<g1>", "</g1>", "<g2/>", "<g2 />", "</g2/>", "<g01>", "<g", "<g9999999>"]
SETTINGS = [
    *"{}[]*?&!|>#%@`:,-./\\'\" \t\n\0é",
    *("a", "de", "de, ", "docs/", "**/", "../", ".md", ".git/", "{locale}", "{relpath}", "{a,b}"),
    *("{1..99}", "[a-", "&a ", "*a", "!!a ", "<<: ", "? ", "- ", "\n  ", "---\n", "\\u", "\\ud800"),
    *("\ntargets: ", "\nsources: ", "\nexclude: ", "\nvalidation: ", "\nmodel: ", "\nglossary: "),
]
SETTING_PLACES = [
    'targets: [de]\nsources: {"docs/**/*.md": "{locale}/{relpath}"}\n@',
    'targets: [de]\nsources: {"docs/**/*.md": "{locale}/{relpath}"}\nexclude: ["@"]',
    'targets: [de]\nsources: {"@": "{locale}/{relpath}"}',
    'targets: [de]\nsources: {"docs/**/*.md": "@{locale}.md"}',
    'targets: [@]\nsources: {"docs/**/*.md": "{locale}/{relpath}"}',
]
SOURCES = ["docs/a.md", "docs/de/a.md", "docs/" + "a/" * 12 + "a" * 30 + ".md"]
SIZES = (1000, 4000, 16_000, 64_000)


def try_page(text, rng):
    path = rng.choice(["page.md", "page.md", "page.mdx", "page.qmd", "page.mdoc"])
    options = {"translate_front_matter": True, "pin_anchors": True}
    with suppress(FileError):
        assert translate(text, echo, path, **options) == text, "an echo changed the page"
        model = rng.choice([shout, add_syntax, to_chinese, lambda text: shuffled(text, rng)])
        target = parse_markdown(path, translate(text, model, path, **options).encode())
        return target.blocks, target.anchors, target.destinations


def shuffled(text, rng):
    pieces = [word for piece in TAG.split(text) for word in re.split("( )", piece)]
    pieces.insert(rng.randrange(len(pieces)), pieces.pop(rng.randrange(len(pieces))))
    return "".join(pieces)


def try_reply(text, rng):
    source = rng.choice(["A *b* `c`", "# A [b](u) `c`", "> A *b*\n> `c` d", "|A _b_ <br> c|\n|-|"])
    with suppress(FileError):
        translate(source, lambda _: text if "<g1>" in text else f"{text}<g1>a</g1> <g2/> a")


def try_settings(text, rng):
    document = f"---\nsource_language: en\n{rng.choice(SETTING_PLACES).replace('@', text)}\n---\n"
    with suppress(ConfigError):
        load_config(MemoryTree({"L10N.md": document} | dict.fromkeys(SOURCES, "Text")))


PARSERS = [(try_page, MARKUP), (try_reply, REPLIES), (try_settings, SETTINGS)]
PARSERS += fuzzing_catalogs.PARSERS + fuzzing_platforms.PARSERS + fuzzing_others.PARSERS


def some(fragments, rng, most):
    return "".join(rng.choices(fragments, k=rng.randint(1, most)))


class FoundError(Exception):
    """An input that a parser did not bear."""


def seconds(attempt, text, seed):
    started = time.process_time()
    try:
        attempt(text, random.Random(seed))
    except Exception as error:
        raise FoundError(f"crash: {text[:300]!r}\n{traceback.format_exc(-2)}") from error
    return time.process_time() - started


def short(attempt, fragments, rng):
    seconds(attempt, some(fragments, rng, rng.choice([3, 25])), rng.random())


def repeated(attempt, fragments, rng):
    """A motif at growing sizes, for as long as time grows faster. Quadratic is 16 times a step."""
    head, motif, tail = some(fragments, rng, 2), some(fragments, rng, 3), some(fragments, rng, 2)
    seed, times = rng.random(), []
    for size in SIZES:
        times.append(seconds(attempt, head + motif * (size // len(motif)) + tail, seed))
        if len(times) > 1 and times[-1] < 5 * times[-2]:
            return
        if len(times) > 1 and times[-1] > 2:
            break
    if times[-1] > 8 * times[-2]:
        steps = ", ".join(f"{each:.2f} s" for each in times)
        raise FoundError(f"steep: {head!r} + {motif!r} * n + {tail!r}: {steps}")


def run(probe, attempt, fragments, seed, duration):
    """Returns the number of findings."""
    rng, end = random.Random(seed), time.process_time() + duration
    inputs = findings = 0
    while time.process_time() < end:
        inputs += 1
        try:
            probe(attempt, fragments, rng)
        except FoundError as finding:
            findings += 1
            print(finding)
    print(f"{attempt.__name__}, {probe.__name__}: {inputs} inputs, {findings} findings", flush=True)
    return findings


def main():
    parsers = {each[0].__name__.removeprefix("try_"): each for each in PARSERS}
    options = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    options.add_argument("names", nargs="*", metavar="PARSER", help=", ".join(parsers))
    options.add_argument("--seed", type=int, default=1)
    options.add_argument("--seconds", type=float, default=10, help="of CPU, for each round")
    asked = options.parse_args()
    if unknown := set(asked.names) - set(parsers):
        options.error(f"no parser is named {min(unknown)}")
    findings = [
        run(probe, *parsers[name], asked.seed, asked.seconds)
        for name in asked.names or parsers
        for probe in (short, repeated)
    ]
    return any(findings)


if __name__ == "__main__":
    sys.exit(main())
