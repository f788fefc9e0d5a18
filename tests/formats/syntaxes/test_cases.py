"""Natural slips in a model's reply. Each case says what must and must not reach the target."""

import json
import re

import pytest

from dragoman.formats.checks import check_phrase, fit_phrase
from tests.support.catalogs import CASES, catalog

INPUTS = [path for path in sorted(CASES.glob("replies/*/*")) if ".expect" not in path.name]


def replaced(text, replacements):
    for pattern, replacement in replacements:
        text = re.sub(pattern, replacement, text)
    return text


def answer(phrase, case):
    """The first reply that passes, of one with the slip and one without."""
    good = replaced(phrase.text, case.get("always", ()))
    replies = (fit_phrase(phrase, reply) for reply in (replaced(good, case.get("slip", ())), good))
    return next(reply for reply in replies if check_phrase(phrase, reply) is None)


@pytest.mark.parametrize("path", INPUTS, ids=lambda path: path.name)
def test_a_slip_is_escaped_or_asked_for_again(path):
    case = json.loads(path.with_suffix(".expect.json").read_text())
    opened = catalog(path.name, path.read_bytes(), locale=case["locale"])
    values = {u.key: opened.compose(u, [answer(p, case) for p in u.phrases]) for u in opened.units}
    target = opened.write(values).decode()

    assert [text for text in case.get("never", ()) if text in target] == []
    assert [text for text in case.get("must", ()) if text not in target] == []
    assert [
        finding for unit in opened.units for finding in opened.check(unit, values[unit.key])
    ] == []
