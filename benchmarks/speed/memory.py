"""The translation memory: a search among 50,000 pairs, and what it adds to requests for pages."""

import random
import time

from benchmarks.speed.figures import Figure
from benchmarks.speed.languages import WordForWordModel
from benchmarks.speed.repositories import LOCALES, Repository, read_documents, source_files
from benchmarks.speed.throughput import characters
from dragoman.model.memory import MemoryPair
from dragoman.translation.memory.search import Memory

PAIRS = 50_000
SEARCHES = 1000


def measure(options, folder):
    documents = list(read_documents(options.documents).items())
    old, new = dict(documents[::2]), dict(documents[1::2])
    repository = Repository(folder, old)
    with WordForWordModel() as model:
        first = repository.translate(model)
        repository.write(source_files(new)).commit()
        second = repository.translate(model)

    source = sum(len(data.decode()) for data in new.values())
    sent = sum(map(characters, second.requests)) / len(LOCALES)
    shown = sum(bool(request.examples) for request in second.requests)
    name = f"{len(new)} pages after {len(old)} others: characters sent, against the source"
    yield Figure(name, sent / source, "×", 1.2)
    yield Figure("  requests that carry pairs", 100 * shown / len(second.requests), "%")
    yield from searches(_strings(first), _strings(second))


def searches(known, asked):
    """The pairs are spliced from real sentences, so that they share words as real ones do."""
    chance, sources = random.Random(0), dict.fromkeys(known)
    while len(sources) < PAIRS:
        head, tail = (text.split() for text in chance.choices(known, k=2))
        sources[" ".join(head[: len(head) // 2 + 1] + tail[len(tail) // 2 :])] = None
    pairs = [MemoryPair(text, text.upper()) for text in sources]
    start = time.process_time()
    memory = Memory(pairs).indexed()
    yield Figure(f"Indexing {PAIRS:,} pairs, processor time", time.process_time() - start, "s")
    times = []
    for text in chance.choices(asked, k=SEARCHES):
        start = time.thread_time()
        memory.nearest(text, 3)
        times.append(1000 * (time.thread_time() - start))
    yield Figure("  a search, on average", sum(times) / SEARCHES, "ms", 5)
    yield Figure("  the slowest in 100", sorted(times)[SEARCHES * 99 // 100], "ms", 5)


def _strings(run):
    return sorted({text for request in run.requests for text in request.strings})
