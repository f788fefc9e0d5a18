import tomllib

import pytest
import yaml

from dragoman.formats.markdown.page import parse_markdown
from dragoman.model.failures import FileError
from tests.support.markdown import shout, translate

YAML = """---
title: Opening hours # shown in the tab
slug: opening-hours
id: hours
tags: [visit]
description: >-
  When we are open
  and when not.
sidebar: {label: Hours, order: 2}
hero:
  tagline: 'It''s {{ day }}'
---
"""
TOML = """+++
title = "Opening hours" # title = "not this"
slug = "opening-hours"
[params]
  subtitle = 'All week'
+++
"""
ELIXIR = """%{
  version: "1.0",
  title: "Opening hours",
  excerpt: \"""
  When we are open
  and when not.
  \"""
}
---
"""
HEXO = "title: 'Opening hours'\ndate: 2020-01-01\ntags:\n- visit\n---\n"
PELICAN = "Title: Opening hours: all\nSlug: hours\nSummary: All week\n\n"


def translated(source, model=shout):
    return translate(source, model, translate_front_matter=True)


@pytest.mark.parametrize(
    "source", [YAML, TOML, ELIXIR, HEXO, PELICAN, "---\n---\n", "---\ntitle: [broken\n---\n"]
)
def test_front_matter_is_kept_by_default(source):
    assert translate(source + "text\n", shout) == source + "TEXT\n"


@pytest.mark.parametrize(
    ("source", "prose"),
    [
        (YAML, ["Opening hours", "When we are open", "and when not", "Hours", "It''s"]),
        (TOML, ["Opening hours", "All week"]),
        (HEXO, ["Opening hours"]),
        (PELICAN, ["Opening hours: all", "All week"]),
        (ELIXIR, ["Opening hours", "When we are open", "and when not"]),
    ],
)
def test_only_what_readers_see_is_translated(source, prose):
    expected = source
    for words in prose:
        expected = expected.replace(words, words.upper())
    assert translated(source) == expected


@pytest.mark.parametrize("value", ["a: b # c", "no", "2024", "- 'a', \"b\" \\ {c}", "---", "*a"])
def test_any_translation_reads_back_as_the_same_string(value):
    def model(text):
        return text if "<g1/>" in text else value

    settings = yaml.safe_load(translated(YAML, model)[4:-4])
    assert settings["title"] == settings["sidebar"]["label"] == value
    assert settings["description"].split() == value.split()
    settings = tomllib.loads(translated(TOML, model)[4:-4])
    assert settings["title"] == settings["params"]["subtitle"] == value


def test_no_translation_becomes_code_in_an_elixir_map():
    lines = translated(ELIXIR, lambda _: 'a """ \\ #{b}').split("\n")
    assert lines[2] == r'  title: "a \"\"\" \\ \#{b}",'
    assert " ".join(lines[4:-4]).split() == ["a", r'\"""', r"\\", r"\#{b}"]


def test_each_value_is_a_block_of_its_own():
    page = parse_markdown("page.md", TOML.encode(), translate_front_matter=True)
    assert [block.line for block in page.blocks if block.unit] == [2, 5]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("---\na: b\ntitle: a: b\n---\n", "not valid YAML"),
        ("+++\na = 1\nb\n+++\n", "not valid TOML"),
        pytest.param(f"+++\na = 1\nb{'.c' * 2000} = 1\n+++\n", "it is nested deeper", id="deep"),
    ],
)
def test_broken_front_matter_cannot_be_translated(source, cause):
    with pytest.raises(FileError, match=f"page.md:3: front matter: {cause}"):
        translated(source)
