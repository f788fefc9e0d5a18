"""Blocks without prose that a translation goes without."""

import pytest

from dragoman.check.repository import check_repository
from dragoman.config.loading import load_config
from dragoman.repository.working_tree import WorkingTree
from tests.support.model import scramble
from tests.support.trees import MemoryTree, l10n, translate_tree, translated_tree
from tests.support.working_copies import WorkingCopy

SOURCE, TARGET = "en/a.md", "de/a.md"
SCRIPT = "<script>\nvar known = ['de', 'fr'];\n\nif (wanted(known)) location = local();\n</script>"
SAMPLE = "```sh\nbrew --strong\n```"
INCLUDE = "{% include banner.html %}"
GERMAN = "# Tee\n\nStarte `brew`.\n\nDann `tea`.\n"


def english(block=""):
    return "\n\n".join(filter(None, ["# Tea", "Run `brew`.", block, "Then `tea`.\n"]))


def adopted(block):
    tree = MemoryTree({"L10N.md": l10n(), SOURCE: english(block), TARGET: GERMAN})
    translate_tree(tree)
    return tree


def findings(tree):
    items = check_repository(tree, load_config(tree)).items
    return [(each.code, each.is_error) for item in items for each in item.findings]


def translated_later(folder, *sources):
    """The translation follows the first source, in a commit of its own."""
    site = WorkingCopy(folder / "site", {"L10N.md": l10n(), SOURCE: sources[0]})
    for path, text in [(TARGET, GERMAN), *((SOURCE, one) for one in sources[1:])]:
        site.commit({path: text})
    site.translate()
    return site


@pytest.mark.parametrize("block", [SCRIPT, "<style>\nh1 { color: green }\n</style>"])
def test_a_script_or_style_that_the_translator_left_out_stays_out(block):
    tree = adopted(block)
    assert (tree[TARGET], findings(tree)) == (GERMAN, [("block-missing", False)])
    tree[SOURCE] += "\nDrink it.\n"
    translate_tree(tree)
    assert tree[TARGET] == f"{GERMAN}\n{scramble('Drink it.')}\n"
    assert findings(tree) == [("block-missing", False)]


def test_a_script_that_is_deleted_later_still_fails_the_check():
    tree = translated_tree({SOURCE: english(SCRIPT)})
    tree.edit(TARGET, f"{SCRIPT}\n\n", "")
    translate_tree(tree)
    assert findings(tree) == [("block-missing", True)]


def test_a_script_stays_out_when_it_is_touched_up_but_not_when_it_is_replaced():
    tree = adopted(SCRIPT)
    tree.edit(SOURCE, "'fr'", "'fr', 'ja'")
    translate_tree(tree)
    assert (tree[TARGET], findings(tree)) == (GERMAN, [("block-missing", False)])
    tree[SOURCE] = english(other := '<link rel="stylesheet" href="/print.css">')
    translate_tree(tree)
    assert other in tree[TARGET]


@pytest.mark.parametrize(
    ("block", "wanted"),
    [
        (f"Try this widget here.\n\n{SCRIPT}", SCRIPT),
        ('<a name="tea"></a>', '<a name="tea"></a>'),
        ("[tea]: https://example.org/tea", "[tea]: "),
        ('<script setup>\nimport Cup from "./Cup.vue"\n</script>', "Cup.vue"),
        (SAMPLE, SAMPLE),
        (INCLUDE, INCLUDE),
    ],
)
def test_what_readers_or_other_blocks_may_need_comes_in(block, wanted):
    assert wanted in adopted(block)[TARGET]


@pytest.mark.slow
@pytest.mark.parametrize(
    "block", [SCRIPT, SAMPLE, INCLUDE, "![](cup.png)", f'<div class="ad">\n\n{INCLUDE}\n\n</div>']
)
@pytest.mark.parametrize("later", ["", "\nDrink it.\n"])
def test_history_shows_that_a_block_was_left_out(tmp_path, block, later):
    site = translated_later(tmp_path, *dict.fromkeys([english(block), english(block) + later]))
    assert site[TARGET] == GERMAN + later.replace("Drink", "DE1 Drink")
    assert set(findings(WorkingTree(tmp_path / "site"))) == {("block-missing", False)}


@pytest.mark.slow
@pytest.mark.parametrize("block", [SCRIPT, SAMPLE])
def test_a_block_that_is_newer_than_the_translation_comes_in(tmp_path, block):
    site = translated_later(tmp_path, english(), english(block))
    assert site[TARGET] == GERMAN.replace("Dann", f"{block}\n\nDann")


@pytest.mark.slow
def test_a_sweep_over_the_translation_does_not_show_that_a_script_was_seen(tmp_path):
    site = WorkingCopy(tmp_path / "site", {"L10N.md": l10n(), SOURCE: english()})
    site.commit({TARGET: GERMAN})
    site.commit({SOURCE: english(SCRIPT)})
    site.commit({path: site[path].replace("`tea`", "`chai`") for path in (SOURCE, TARGET)})
    site.translate()
    assert SCRIPT in site[TARGET]


@pytest.mark.slow
def test_a_sample_comes_in_where_both_pages_arrived_together(tmp_path):
    files = {"L10N.md": l10n(), SOURCE: english(SAMPLE), TARGET: GERMAN}
    site = WorkingCopy(tmp_path / "site", files)
    site.translate()
    assert SAMPLE in site[TARGET]
