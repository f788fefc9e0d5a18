"""An HTML element that is one block on one side, and several on the other."""

import pytest

from dragoman.check.repository import check_repository
from dragoman.config.loading import load_config
from tests.state.test_adopted_sections import SOURCE, TARGET, repository, steps, updates
from tests.support.model import scramble
from tests.support.trees import l10n, translate_tree
from tests.support.working_copies import WorkingCopy

QUOTE = """<aside class="quote">
  <img src="https://example.org/ada.png">
  Tea is best at dawn.
  <p class="credit">
[Ada](https://example.org/ada)
  </p>
</aside>"""
GERMAN = "Tee schmeckt morgens am besten."
WHOLE = QUOTE.replace("Tea is best at dawn.", GERMAN)
SPREAD = WHOLE.replace(f"  {GERMAN}\n", f"\n  {GERMAN}\n\n  _Tea is best at dawn._\n\n")


def with_quote(ours, theirs):
    return repository(
        [*steps("Part", "Run"), ours, "Then rest."],
        [*steps("Teil", "Starte"), theirs, "Dann ruhe."],
    )


def findings(tree):
    report = check_repository(tree, load_config(tree))
    return [each.message for item in report.items for each in item.findings]


def test_it_is_taken_for_the_translation_and_passes_the_check():
    tree = with_quote(QUOTE, SPREAD)
    before, run = tree[TARGET], translate_tree(tree)
    assert (run.sent, run.findings, tree[TARGET]) == ([], [], before)
    assert findings(tree) == []


def test_an_update_sees_all_of_it_and_leaves_none_behind():
    tree = with_quote(QUOTE, SPREAD)
    translate_tree(tree)
    tree.edit(SOURCE, "at dawn", "at dusk")
    run = translate_tree(tree)
    assert GERMAN in updates(run)["Tea is best at dusk."]
    assert tree[TARGET].count("</aside>") == 1
    assert scramble("Tea is best at dusk.") in tree[TARGET] and GERMAN not in tree[TARGET]
    assert any(GERMAN in finding.message for finding in run.findings)
    assert not translate_tree(tree).changes


def test_it_stays_whole_through_an_update_of_another_block():
    tree = with_quote(QUOTE, SPREAD)
    translate_tree(tree)
    tree.edit(SOURCE, "Then rest.", "Then sleep.")
    translate_tree(tree)
    assert SPREAD in tree[TARGET]


def test_it_is_removed_whole():
    tree = with_quote(QUOTE, SPREAD)
    translate_tree(tree)
    tree.edit(SOURCE, f"{QUOTE}\n\n", "")
    run = translate_tree(tree)
    assert "aside" not in tree[TARGET]
    assert any(GERMAN in finding.message for finding in run.findings)


@pytest.mark.parametrize("keeps_its_place", [True, False])
def test_no_half_of_it_goes_to_another_place(keeps_its_place):
    tree = with_quote(QUOTE, SPREAD)
    translate_tree(tree)
    if not keeps_its_place:
        tree.edit(SOURCE, f"{QUOTE}\n\n", "")
    tree.edit(SOURCE, "Run `step0`.", f"Run `step0`.\n\n{QUOTE}")
    translate_tree(tree)
    assert tree[TARGET].count("<aside") == tree[TARGET].count("</aside>") == 1 + keeps_its_place
    assert SPREAD in tree[TARGET]


def test_one_that_only_the_source_has_split_gets_the_sources_blocks():
    tree = with_quote(
        QUOTE.replace("  Tea is best at dawn.\n", "\nTea is best at dawn.\n\n"), WHOLE
    )
    run = translate_tree(tree)
    assert tree[TARGET].count("<aside") == tree[TARGET].count("</aside>") == 1
    assert GERMAN in repr((run.findings, run.replacements))


def test_a_translators_own_box_hides_no_block():
    source = ["<div>Note</div>", *steps("Part", "Run"), "Then `rest`."]
    target = ["<div>Hinweis</div>", *steps("Teil", "Starte"), '<div dir="rtl">', "Dann `rest`."]
    assert translate_tree(repository(source, [*target, "</div>"])).sent == []


@pytest.mark.parametrize("tag", ["<br />", "<br>"])
def test_a_paragraph_that_was_set_apart_from_its_tag_is_not_written_twice(tag):
    tree = with_quote(f"{tag}\nTea is best at dawn.", f"{tag}\n\n{GERMAN}")
    assert translate_tree(tree).sent == []
    tree.edit(SOURCE, "Then rest.", "Then sleep.")
    translate_tree(tree)
    assert f"{tag}\n\n{GERMAN}" in tree[TARGET]
    tree.edit(SOURCE, "at dawn", "at dusk")
    translate_tree(tree)
    assert f"{tag}\n{scramble('Tea is best at dusk.')}\n" in tree[TARGET]
    assert GERMAN not in tree[TARGET]


def test_a_remark_after_the_sources_own_lone_tag_outlives_it():
    tree = with_quote("<br />", f"<br />\n\n{GERMAN}")
    translate_tree(tree)
    tree.edit(SOURCE, "<br />\n\n", "")
    translate_tree(tree)
    assert GERMAN in tree[TARGET]


OPENER, CLOSER = '{{% option name="steep" %}}', "{{% /option %}}"
BOXED = f"{OPENER} Set `steep` to wait at dawn. {CLOSER}"
WRAPPINGS = [
    f"{OPENER}{above}Setze `steep`, um morgens zu warten.{below}{CLOSER}"
    for above, below in [(" ", "\n"), ("\n", " "), ("\n", "\n")]
]


@pytest.mark.parametrize("wrapped", WRAPPINGS)
def test_a_shortcode_that_is_wrapped_otherwise_is_written_once_and_passes_the_check(wrapped):
    tree = with_quote(BOXED, wrapped)
    translate_tree(tree)
    assert (tree[TARGET].count(OPENER), tree[TARGET].count(CLOSER), findings(tree)) == (1, 1, [])


@pytest.mark.parametrize("wrapped", WRAPPINGS)
@pytest.mark.parametrize(
    ("new", "tags"),
    [(BOXED.replace("dawn", "dusk"), 1), ("Set `steep` to wait at dawn.", 0), ("", 0)],
)
def test_wrapped_tags_follow_their_source(wrapped, new, tags):
    tree = with_quote(BOXED, wrapped)
    translate_tree(tree, translate=lambda text: text.replace("Set", "Setze"))
    tree.edit(SOURCE, BOXED, new)
    translate_tree(tree)
    assert (tree[TARGET].count(OPENER), tree[TARGET].count(CLOSER)) == (tags, tags)


@pytest.mark.parametrize("wrapped", WRAPPINGS)
def test_a_paragraph_that_holds_its_sources_lines_of_tags_is_updated_to_that_form(wrapped):
    english = wrapped.replace("Setze `steep`, um morgens zu warten.", "Set `steep` to wait.")
    tree = with_quote(english, f"{OPENER} Setze `steep`, um zu warten. {CLOSER}")
    [need] = translate_tree(tree).needs
    assert "um zu warten" in need.previous
    assert (tree[TARGET].count(OPENER), tree[TARGET].count(CLOSER), findings(tree)) == (1, 1, [])


def test_an_opening_tag_keeps_its_pair_though_the_closing_one_is_wrapped_otherwise():
    tree = with_quote(f"{OPENER}\nSet `steep`. {CLOSER}", f"{OPENER}\nSetze `steep`.\n{CLOSER}")
    translate_tree(tree)
    assert (tree[TARGET].count(OPENER), tree[TARGET].count(CLOSER), findings(tree)) == (1, 1, [])


def test_a_closing_tag_is_not_taken_for_that_of_another_shortcode():
    def page(first, second, *ends):
        boxes = zip((first, second), ends, strict=True)
        return "\n\n".join(f"{OPENER} {text}{end}{CLOSER}" for text, end in boxes)

    english = page("Set `steep`.", "Set `pour`.", "\n", " ")
    tree = with_quote(english, page("Setze `steep`.", "Setze `pour`.", " ", "\n"))
    translate_tree(tree)
    assert (tree[TARGET].count(OPENER), tree[TARGET].count(CLOSER), findings(tree)) == (2, 2, [])


def test_a_box_leaves_with_its_source_though_a_sweep_touched_the_page_since(tmp_path):
    def page(title, start, text, end, last):
        return "\n\n".join([f"# {title}", *filter(None, [start, text, end]), f"{last}\n"])

    div, box = ('<div class="note">', "</div>"), (OPENER, CLOSER)

    def both(ends):
        return {
            SOURCE: page("Tea", ends[0], "Run `steep`.", ends[1], "Then `pour`."),
            TARGET: page("Tee", ends[0], "Starte `steep`.", ends[1], "Dann `pour`."),
        }

    site = WorkingCopy(tmp_path / "site", {"L10N.md": l10n(), **both(div)})
    site.commit(both(box))
    site.commit({SOURCE: page("Tea", "", "Run `steep`.", "", "Then `pour`.")})
    site.commit({TARGET: site[TARGET].replace("Dann", "Danach")})
    site.translate()
    assert site[TARGET] == page("Tee", "", "Starte `steep`.", "", "Danach `pour`.")
