"""What `fuzzing.py` feeds to message syntaxes, memories, baselines and sites' configuration."""

import json
from contextlib import suppress

from benchmarks.fidelity.fuzzing_catalogs import ICU, PLACEHOLDERS, SPACE, work_through
from benchmarks.fidelity.fuzzing_platforms import XML, filled
from dragoman.check.baseline import BASELINE, read_baseline, write_baseline
from dragoman.config.dependencies import Dependencies
from dragoman.config.sites import SiteFinder
from dragoman.formats.libraries import LIBRARIES
from dragoman.formats.tmx import read_tmx, write_tmx
from dragoman.model.failures import ConfigError, FileError
from tests.support.model import scramble
from tests.support.trees import MemoryTree

SYNTAXES = [
    *PLACEHOLDERS,
    *ICU[len(SPACE) :],
    *("`", "``", ":ref:`", "`_", "**", "|a|", " <a>`", "[1]_", "::", "_", "&", "&A", "_A", "(&A)"),
    *(" | ", "{'@'}", "@:(a)", "@.lower:", "{0} ", "[1,*] ", "[2,", ":Count", "{0,choice,0#", "1<"),
    *("yyyy", "MM/dd", "HH:mm", "%Y", "%-d", "[a](", "www.a.bc", "{{a, ", "{{- ", "%<a>.2f"),
    *("{{PLURAL:$1|", "{{GENDER:$2|", "}}", "[[a|", "]]", "[$1 ", "1=", "{{int:a}}", "a{{s}}"),
    *("{{n:a|b|c}}", "??", "{a:string|b}", "{a|{b: ", ", *: ", "(1)[", "];", "[b]", "[/b]", "§a"),
]
TMX = [
    *XML,
    *('<bpt i="1">a</bpt>', '<bpt i="1"/>', '<ept i="1"/>', '<ph x="a"/>', "<hi>a</hi>", "<tu/>"),
    *(
        "&lt;g1&gt;",
        "&lt;/g1&gt;",
        "&lt;g2/&gt;",
        "<seg/>",
        "<tuv/>",
        "-DE",
        "_",
        "-",
        "@a",
        "<hi>",
    ),
    *('<prop type="x-dragoman-context">a</prop>', '<tuv lang="de"><seg>a</seg></tuv>', "</hi>"),
]
TMX_SAMPLE = """<tmx>§<body>§<tu§>§
<tuv xml:lang="en§"><seg>A§</seg></tuv>§<tuv xml:lang="de§"§>§<seg>§B</seg></tuv>
</tu></body></tmx>"""
BASELINES = [*SPACE, "#", "a.md ", "de ", "link ", "0123456789ab", "a.md de link 0123456789ab\n"]
SITES = [
    *SPACE,
    *"\"'`:=[]{}/#-.,",
    *("//", "../", "base: ", "srcDir: ", "docs_dir: ", "site_url: ", "baseURL = ", "src = ", "v4"),
    *("http://", "toc:", "pymdownx.slugs.slugify", "_extensions", "i18n:", "'a/:", "starlight"),
    *("myst", '{"dependencies": ', '{"vue-i18n": ', '"^8"}}', "℀"),
    *("$docsify", "root: ", "nextra", "fumadocs", '"hexo"', '"navigation"', "\nbase_url = "),
]
SITE_FILES = [".vitepress/config.ts", "docusaurus.config.js", "astro.config.mjs", "mkdocs.yml"]
SITE_FILES += ["hugo.toml", "config.toml", "conf.py", "book.toml", "package.json"]
SITE_FILES += ["index.html", "rspress.config.ts", "next.config.js", "source.config.ts", "docs.json"]


def try_syntaxes(text, rng):
    source, reply = rng.choice([(text, scramble), ("A {a} | :b `c`", lambda old: old + text)])
    files = json.dumps({"a": source}), json.dumps({"a": text})
    work_through("a.json", *files, rng, reply, syntax=rng.choice(["", *LIBRARIES]))


def try_tmx(text, rng):
    def texts(pairs):
        return {(pair.source, pair.target, pair.is_human) for pair in pairs}

    try:
        pairs = read_tmx("a.tmx", filled(TMX_SAMPLE, text, rng).encode()).pairs("en", "de")
    except FileError:
        return
    again = read_tmx("a.tmx", write_tmx("en", {"de": pairs})).pairs("en", "de")
    assert texts(again) == texts(pairs), "a pair was not written"


def try_baseline(text, rng):
    with suppress(ConfigError):
        accepted = read_baseline(MemoryTree({BASELINE: text}))
        written = write_baseline(accepted.elements())
        assert read_baseline(MemoryTree({BASELINE: written})) == accepted


def try_sites(text, rng):
    tree = MemoryTree(dict.fromkeys(SITE_FILES, text))
    SiteFinder(tree).site_of("docs/a.md", "docs/de/a.md")
    Dependencies(tree).libraries("locales/en.json")


PARSERS = [(try_syntaxes, SYNTAXES), (try_tmx, TMX), (try_baseline, BASELINES), (try_sites, SITES)]
