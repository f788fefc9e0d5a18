"""A first translation of the documents, a run with nothing to do, and one edited paragraph."""

import statistics

from benchmarks.speed.figures import Figure
from benchmarks.speed.languages import WordForWordModel
from benchmarks.speed.repositories import LOCALES, Repository, read_documents

CONCURRENCY = 16
IDLE_RUNS = 9


def measure(options, folder):
    documents = read_documents(options.documents)
    repository = Repository(folder, documents)
    with WordForWordModel() as model:
        model.latency = options.latency
        first = repository.translate(model, CONCURRENCY)
        repository.commit()
        idle = statistics.median(repository.translate(model).seconds for _ in range(IDLE_RUNS))
        assert len(model.requests) == len(first.requests)
        edit_longest_line(repository, first.requests)
        edited = repository.translate(model)

    yield Figure(f"{len(documents)} pages into {len(LOCALES)} locales", first.seconds, "s")
    if options.latency:
        floor = len(first.requests) * options.latency / CONCURRENCY
        name = f"  against {len(first.requests)} requests × {options.latency:g} s ÷ {CONCURRENCY}"
        yield Figure(name, first.seconds / floor, "×", 1.08)
    source = sum(len(data.decode()) for data in documents.values())
    sent = sum(map(characters, first.requests)) / len(LOCALES)
    yield Figure("Characters sent per locale, against the source", sent / source, "×", 1.5)
    yield Figure("Nothing to do", idle, "s", 0.3)
    yield Figure("  against the first run", 100 * idle / first.seconds, "%", 2)
    per_locale = len(edited.requests) / len(LOCALES)
    yield Figure("One edited paragraph: requests per locale", per_locale, "", 1)
    yield Figure("  characters in a request", max(map(characters, edited.requests)), "", 5000)


def characters(request):
    return sum(len(message["content"]) for message in request.body["messages"])


def edit_longest_line(repository, requests):
    """Of those that were sent as they stand, which shows them to be prose."""
    sent = [(text, request.message["file"]) for request in requests for text in request.strings]
    sent.sort(key=lambda pair: len(pair[0]), reverse=True)
    text, path = next((text, path) for text, path in sent if text in repository.read(path))
    repository.write({path: repository.read(path).replace(text, f"{text} One more sentence.", 1)})
