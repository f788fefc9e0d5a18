"""Times Lingo.dev in a folder. `peer` runs this module in a network namespace of its own."""

import json
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.speed.languages import WordForWordModel
from benchmarks.speed.repositories import LOCALES, read_documents
from tests.support.model import Response

CONCURRENCY = 10
FIRST_WORD = 0.3
CHARACTERS_PER_SECOND = 4000


class WritingModel(WordForWordModel):
    """Takes longer for a longer reply, and also serves the Responses API that Lingo.dev calls."""

    def answer(self, request):
        began = time.monotonic()
        is_lingo = request.path.endswith("/responses")
        reply = _lingo_reply(request) if is_lingo else {"translations": request.strings}
        # Changes most paragraphs, but neither their length nor their markup.
        text = json.dumps(reply, ensure_ascii=False, separators=(",", ":")).replace(
            " the ", " der "
        )
        # Dragoman would refuse English. Both tools wait for a reply as long as their own text.
        response = _response(text) if is_lingo else super().answer(request)
        done_at = began + FIRST_WORD + len(text) / CHARACTERS_PER_SECOND
        time.sleep(max(0, done_at - time.monotonic()))
        return response


def _lingo_reply(request):
    """In the shape of the examples that it shows the model, after a first request to say OK."""
    text = request.body["input"][-1]["content"][0]["text"]
    if text == "OK":
        return text
    return {name: value for name, value in json.loads(text).items() if name != "hints"}


def _response(text):
    content = [{"type": "output_text", "text": text, "annotations": []}]
    output = [{"type": "message", "id": "message", "role": "assistant", "content": content}]
    usage = {"input_tokens": 1, "output_tokens": 1}
    return Response({"id": "reply", "created_at": 0, "model": "", "output": output, "usage": usage})


def _configuration(documents):
    patterns = {f"[locale]/{Path(path).with_stem('*')}" for path in documents}
    buckets = {"markdown": (".md", ".markdown"), "mdx": ".mdx"}
    return {
        "version": "1.10",
        "locale": {"source": "en", "targets": LOCALES},
        "buckets": {
            name: {"include": sorted(pattern for pattern in patterns if pattern.endswith(endings))}
            for name, endings in buckets.items()
        },
        "provider": {
            "id": "openai",
            "model": "gpt-4o-mini",
            "prompt": "From {source} to {target}.",
        },
    }


def _time_run(executable, folder, model):
    env = model.environment | {"DO_NOT_TRACK": "1", "HOME": folder, "PATH": os.environ["PATH"]}
    command = [executable, "run", "--concurrency", str(CONCURRENCY)]
    start = time.monotonic()
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-4000:] + done.stderr[-4000:]
    return time.monotonic() - start


def main(executable, folder):
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "Lingo.dev could reach a network"
    documents = read_documents(folder / "en")
    (folder / "i18n.json").write_text(json.dumps(_configuration(documents)))
    with WritingModel() as model:
        seconds = _time_run(executable, folder, model)
        requests = len(model.requests)
        assert all(read_documents(folder / locale).keys() == documents.keys() for locale in LOCALES)
        idle = _time_run(executable, folder, model)
    print(json.dumps({"seconds": seconds, "requests": requests, "idle": idle}))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
