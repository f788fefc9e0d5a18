"""Taking over translated pages that have a long history, and the runs that follow."""

import itertools
import random
import statistics
import subprocess

from markdown_it import MarkdownIt

from benchmarks.speed.figures import Figure
from benchmarks.speed.repositories import Repository, read_documents, source_files
from tests.support.checkouts import ENVIRONMENT, git
from tests.support.folders import l10n
from tests.support.model import StandInModel, scramble
from tests.support.trees import translated_tree

PAGES, COMMITS, RULES = 250, 5000, 6
L10N = l10n(targets=["de"], sources='{"en/**/*": "{locale}/{relpath}"}')


class Page:
    """A document, followed by rules that its author and its translator take turns to change."""

    def __init__(self, number, name, source, target):
        self.number, self.name = number, f"{number}/{name}"
        self.heads = {"en": source, "de": target}
        self.days = {"en": [1] * RULES, "de": [1] * RULES}

    def rule(self, side, index):
        text = f"Rule {index} of page {self.number} holds for {self.days[side][index]} days."
        return text if side == "en" else scramble(text)

    def file(self, side):
        rules = "".join(f"\n{self.rule(side, index)}\n" for index in range(RULES))
        return {f"{side}/{self.name}": self.heads[side] + rules.encode()}

    def behind(self):
        return [i for i in range(RULES) if self.days["en"][i] != self.days["de"][i]]

    def change(self, choose):
        if (behind := self.behind()) and choose.random() < 0.7:
            index = choose.choice(behind)
            self.days["de"][index] = self.days["en"][index]
            return self.file("de")
        self.days["en"][choose.randrange(RULES)] += 1
        return self.file("en")


def measure(options, folder):
    pages = make_pages(read_documents(options.documents))
    repository = Repository(folder, {})
    repository.write({"L10N.md": L10N}).commit()
    import_history(repository.root, changes(pages))
    outdated = {page.rule("en", index) for page in pages for index in page.behind()}
    with StandInModel() as model:

        def translate():
            # Pages that are taken out of their sites may have text that `check` refuses.
            return repository.translate(model, codes=(0, 1))

        run = translate()
        sent = {text for request in run.requests for text in request.strings}
        name = f"Adopting {PAGES} pages over {COMMITS:,} commits, with {len(outdated)} updates"
        yield Figure(name, run.seconds, "s", 60)
        yield Figure("  processor time", run.processor, "s")
        yield Figure("  peak memory", run.memory, "MB")
        yield Figure("  outdated texts missed, or others sent", len(sent ^ outdated), "", 0)
        repository.commit()
        idle = [translate() for _ in range(5)]
        yield Figure("Then nothing to do", statistics.median(r.seconds for r in idle), "s", 0.3)
        yield Figure("  processor time", statistics.median(r.processor for r in idle), "s")
        [path] = pages[0].file("de")
        repository.write({path: (repository.root / path).read_bytes() + b"\nEin Zusatz.\n"})
        yield Figure("One edited target, in processor time", translate().processor, "s")
        [(path, content)] = pages[1].file("en").items()
        repository.write({path: content + b"\nA paragraph that is new.\n"})
        yield Figure("One new paragraph, in processor time", translate().processor, "s")
        repository.commit()
        clone = Repository(folder / "ci", {})
        git(clone.root, "fetch", repository.root, "HEAD")
        git(clone.root, "reset", "--hard", "FETCH_HEAD")
        clone.write({path: content + b"\nA paragraph that is newer.\n"})
        run = clone.translate(model, codes=(0, 1))
        yield Figure("  in a new clone, with an empty home", run.processor, "s")


def make_pages(documents):
    usable = ((name, data) for name, data in documents.items() if takes_a_paragraph(data))
    documents = dict(itertools.islice(usable, PAGES))
    tree = translated_tree(source_files(documents))
    names = itertools.islice(itertools.cycle(documents), PAGES)
    return [
        Page(number, name, documents[name], tree.read(f"de/{name}"))
        for number, name in enumerate(names)
    ]


def takes_a_paragraph(document):
    """After a code fence that is never closed, the rules would be code."""
    return MarkdownIt().parse(f"{document.decode()}\nRule.\n")[-2].content == "Rule."


def changes(pages):
    yield {path: data for p in pages for side in p.heads for path, data in p.file(side).items()}
    choose = random.Random(1)
    for _ in range(COMMITS - 1):
        yield choose.choice(pages).change(choose)


def import_history(root, commits):
    branch = git(root, "symbolic-ref", "HEAD").strip()
    command = ["git", "fast-import", "--quiet"]
    with subprocess.Popen(command, cwd=root, env=ENVIRONMENT, stdin=subprocess.PIPE) as process:
        for number, files in enumerate(commits):
            author = f"Author <author@example.invalid> {1_700_000_000 + number} +0000"
            parent = "" if number else f"from {branch}^0\n"
            process.stdin.write(f"commit {branch}\ncommitter {author}\ndata 0\n{parent}".encode())
            for path, data in files.items():
                process.stdin.write(f"M 644 inline {path}\ndata {len(data)}\n".encode() + data)
    git(root, "reset", "--hard")
