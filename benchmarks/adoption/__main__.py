"""Adopts the translated pages of a checkout with an L10N.md, in memory, and prints the figures."""

import argparse
import sys
import time
from collections import Counter
from pathlib import Path

from benchmarks.adoption.judge import (
    ANCHOR,
    MARK,
    Outline,
    all_english,
    answer_key,
    carried_key,
    is_carried_over,
    lost_lines,
    verdict,
)
from dragoman.config.loading import load_config
from dragoman.formats.registry import format_of
from dragoman.model.failures import FileError
from dragoman.model.plans import Assembly, Redo
from dragoman.repository.tree import AmendedTree
from dragoman.repository.working_tree import WorkingTree
from dragoman.state.assembly import assemble_item
from dragoman.state.checkouts import survey_checkout
from dragoman.state.files import read_files
from dragoman.state.planning import plan_item
from dragoman.state.survey import survey
from tests.support.trees import MemoryTree

LEAST_SHARE = 0.95


def parse_options():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.adoption", description=__doc__)
    parser.add_argument("repository", type=Path, help="a checkout with its history; not changed")
    parser.add_argument("--locale", nargs="+", default=[])
    parser.add_argument("--no-history", action="store_true", help="as in a shallow clone")
    parser.add_argument(
        "--hide-anchors",
        action="store_true",
        help="only the judge sees the anchors of translated headings; implies --no-history",
    )
    parser.add_argument("--keep", type=Path, help="a folder for the written pages")
    return parser.parse_args()


def without_history(tree, items, hide_anchors):
    copy = MemoryTree({item.source: tree.read(item.source) for item in items})
    for item in items:
        if target := tree.read(item.target):
            lines = target.decode().split("\n")
            hidden = (ANCHOR.sub("", line) if line.startswith("#") else line for line in lines)
            copy[item.target] = "\n".join(hidden) if hide_anchors else target
    return copy


def adopt(tree, work):
    needs = plan_item(tree, work, Redo.NOTHING).needs
    replies = {need.id: MARK + need.phrase.text for need in needs}
    return assemble_item(tree, work, replies, Redo.NOTHING)


def judge(checkout, tree, item, assembly, counts):
    """Yields what is wrong with one page."""
    written = AmendedTree(tree, assembly.changes)
    source, original, before, after = (
        Outline(data.decode())
        for data in (
            tree.read(item.source),
            checkout.read(item.target),
            tree.read(item.target),
            written.read(item.target),
        )
    )
    key = answer_key(checkout.root, item, source, original)
    new_key = carried_key(key, before, after)
    units = [unit for unit in read_files(written, item).open().units if unit.prose and unit.text]
    claims = [(unit.line, unit.text, after, new_key) for unit in units]
    claims += [(one.line, one.human, before, key) for one in assembly.replacements]
    for line, text, page, its_key in claims:
        is_right = verdict(line, text, source, page, its_key)
        counts["blocks judged" if is_right is not None else "blocks with no answer key"] += 1
        if is_right is False:
            counts["blocks under the wrong heading"] += 1
            yield f"under the wrong heading, for line {line} of the source: {text[:80]!r}"

    counts.update(f"blocks by {unit.author}" for unit in units)
    counts.update(f"findings: {finding.code}" for finding in assembly.findings)
    reports = [one.message for one in assembly.findings] + [r.human for r in assembly.replacements]
    kept = [after.text, source.text, *reports]
    english = all_english(checkout.root, item) if lost_lines(before, *kept) else None
    for line in () if english is None else lost_lines(before, *kept, english):
        if is_carried_over(line, after, english):
            counts["lines whose code or addresses followed the source"] += 1
        else:
            counts["lines gone unreported"] += 1
            yield f"gone unreported: {line[:80]!r}"


def main():
    options = parse_options()
    tree = checkout = WorkingTree(options.repository)
    config = load_config(checkout, locales=options.locale)
    start = time.process_time()
    if options.no_history or options.hide_anchors:
        tree = without_history(checkout, config.items, options.hide_anchors)
        found = survey(tree, config, Redo.NOTHING)
    else:
        _, found, lockfiles = survey_checkout(checkout, config, Redo.NOTHING)
        tree = AmendedTree(checkout, lockfiles)
    seconds = time.process_time() - start
    counts = Counter({"blocks under the wrong heading": 0, "lines gone unreported": 0})
    for work in found.work:
        item = work.item
        if format_of(item.source).has_keys or not tree.read(item.target):
            continue
        counts["pages"] += 1
        start = time.process_time()
        try:
            outcome = adopt(tree, work)
        except FileError as error:
            outcome = error.failure
        seconds += time.process_time() - start
        if not isinstance(outcome, Assembly):
            print(f"{item.target}: not taken over: {outcome}", file=sys.stderr)
            continue
        counts["pages taken over"] += 1
        for fault in judge(checkout, tree, item, outcome, counts):
            print(f"{item.target}: {fault}", file=sys.stderr)
        if options.keep:
            written = AmendedTree(tree, outcome.changes).read(item.target)
            MemoryTree({item.target: written}).copy_to(options.keep)

    for name, count in sorted(counts.items()):
        print(f"{count:8,}  {name}")
    print(f"{seconds:8.1f}  CPU seconds")
    has_faults = counts["blocks under the wrong heading"] or counts["lines gone unreported"]
    sys.exit(bool(has_faults or counts["pages taken over"] < LEAST_SHARE * counts["pages"]))


if __name__ == "__main__":
    main()
