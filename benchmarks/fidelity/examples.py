"""The examples of the CommonMark and GFM specifications, translated by awkward models.

python -m benchmarks.fidelity.examples FOLDER   # holds each specification's spec.txt, renamed
"""

import re
import sys
from collections import Counter
from pathlib import Path

from dragoman.model.failures import FileError
from tests.support.markdown import add_syntax, structure, to_chinese, translate
from tests.support.model import echo, scramble

EXAMPLE = re.compile(r"^`{32} example[^\n]*\n(.*?)^\.$", re.MULTILINE | re.DOTALL)
MODELS = {"echo": echo, "every letter": scramble, "syntax": add_syntax, "Chinese": to_chinese}


def outcome(source, model):
    try:
        target = translate(source, model)
    except FileError:
        return "refused"
    is_kept = target == source if model is echo else structure(target) == structure(source)
    return "kept" if is_kept else "changed"


def main(folder):
    for path in sorted(folder.glob("*.txt")):
        examples = [each.replace("→", "\t") for each in EXAMPLE.findall(path.read_text("utf-8"))]
        for name, model in MODELS.items():
            outcomes = [outcome(example, model) for example in examples]
            print(f"{path.name}, {name}: {dict(Counter(outcomes))} of {len(examples)}")
            for number, result in enumerate(outcomes, start=1):
                if result != "kept":
                    print(f"  {result}: example {number}, {examples[number - 1]!r}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
