"""Prints how many spoiled translations the checks of meaning catch, and how many good ones."""

import argparse
import sys
import time
from pathlib import Path

from benchmarks.meaning.pairs import from_another_source, read_translations
from benchmarks.meaning.spoiling import SPOILINGS
from benchmarks.meaning.trials import SLID, batches_of, spoiled_trials, unspoiled_trials
from benchmarks.speed.figures import Figure, print_table


def parse_options():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.meaning", description=__doc__)
    parser.add_argument(
        "folder", type=Path, help="holds en.md beside de.md, or de.po, at any depth"
    )
    parser.add_argument("--share", type=float, default=0.05, help="of strings, for each spoiling")
    parser.add_argument("--source", metavar="LOCALE", help="translate from it, not from English")
    parser.add_argument("--list", action="store_true", help="print the false alarms")
    return parser, parser.parse_args()


def main():
    parser, options = parse_options()
    translations = list(read_translations(options.folder))
    if options.source:
        translations = list(from_another_source(translations, options.source))
    batches = list(batches_of(translations))
    if not batches:
        parser.error(f"{options.folder} holds no translations")
    # First, while no verdict is remembered and nothing is loaded.
    in_catalogs, catalog_time = _timed([batch for batch in batches if not batch[0].is_page])
    in_pages, page_time = _timed([batch for batch in batches if batch[0].is_page])
    human = in_catalogs + in_pages
    spoiled = [trial for batch in batches for trial in spoiled_trials(batch, options.share)]

    # Some of these are names, and some were never translated. Nothing in the files tells which.
    copies = [trial for trial in human if _is_copy(trial)]
    good = [trial for trial in human if not _is_copy(trial)]
    kinds = {name: [t for t in spoiled if t.spoiling == name] for name in [*SPOILINGS, SLID]}
    rows = {**kinds, "All spoiled": spoiled, "People's translations": good}
    _print_by_length({**rows, "Left as the source by people": copies, "All people's text": human})
    _print_by("Locale", lambda case: case.locale, spoiled, good, human)
    _print_by("Project", lambda case: case.project, spoiled, good, human)
    _print_by("Files", lambda case: "Pages" if case.is_page else "Catalogs", spoiled, good, human)
    certain = [trial for trial in good if trial.doubt and trial.doubt.is_certain]
    figures = [
        Figure("Spoiled, and not doubted", 100 - _doubted(spoiled), "%", 5),
        Figure("People's translations doubted", _doubted(good), "%", 1),
        Figure("The same, with those left as the source", _doubted(human), "%"),
    ]
    for name, trials, each in (
        ("catalogs", in_catalogs, catalog_time),
        ("pages", in_pages, page_time),
    ):
        if translated := [trial for trial in trials if not _is_copy(trial)]:
            figures.append(Figure(f"People's {name} doubted", _doubted(translated), "%", 1))
            figures.append(Figure(f"Processor time for a string of {name}", each, "ms", 2))
    figures.append(Figure("Doubted with certainty", len(certain), f"of {len(good):,}"))
    print_table(figures)
    for trial in human if options.list else ():
        if trial.doubt:
            print(trial.case.locale, trial.doubt, repr(trial.case.phrase.text), repr(trial.reply))
    sys.exit(not all(figure.holds for figure in figures))


def _timed(batches):
    """The trials, and the milliseconds for each. A run checks a string again alone to write it."""
    start, trials = time.process_time(), []
    for batch in batches:
        trials += unspoiled_trials(batch)
        for case in batch:
            list(unspoiled_trials([case]))
    return trials, (time.process_time() - start) * 1000 / max(1, len(trials))


def _is_copy(trial):
    return not trial.case.is_variant and trial.reply.strip() == trial.case.phrase.text.strip()


def _print_by_length(rows):
    print("| Doubted | Sentences | Labels | Both |\n|---|---|---|---|")
    for name, trials in rows.items():
        parts = [[t for t in trials if t.case.is_label == is_label] for is_label in (False, True)]
        print("|", " | ".join([name, *map(_cell, [*parts, trials])]), "|")
    print()


def _print_by(heading, name_of, *groups):
    print(f"| {heading} | Spoiled | People's translations | All people's text |\n|---|---|---|---|")
    for name in sorted({name_of(trial.case) for trial in groups[-1]}):
        parts = [[t for t in trials if name_of(t.case) == name] for trials in groups]
        print("|", " | ".join([name, *map(_cell, parts)]), "|")
    print()


def _cell(trials):
    return f"{_doubted(trials):.1f}% of {len(trials):,}" if trials else ""


def _doubted(trials):
    return 100 * sum(trial.doubt is not None for trial in trials) / max(1, len(trials))


if __name__ == "__main__":
    main()
