"""Taking a catalog through the steps of a translation, with a function for a model."""

import subprocess
from pathlib import Path, PurePosixPath

import pytest

from dragoman.formats.checks import check_phrase, fit_phrase
from dragoman.formats.registry import open_catalog
from dragoman.model.failures import FileError
from dragoman.model.items import CatalogSettings, Item
from tests.support.programs import program

CASES = Path(__file__).parents[1] / "cases"
PO_HEADER = r"""msgid ""
msgstr ""
"Language: de\n"
"Content-Type: text/plain; charset=UTF-8\n"
"Plural-Forms: nplurals=2; plural=(n != 1);\n"
"""


def echo(text):
    return text


def marked(text):
    return f"«{text.strip()}»"


def catalog(name, source, target=None, locale="de", source_locale="en", **settings):
    item = Item(
        name,
        f"{locale}/{PurePosixPath(name).name}",
        locale,
        source_locale,
        catalog=CatalogSettings(**settings),
    )
    return open_catalog(item, _encoded(source), _encoded(target))


def translate_unit(opened, unit, model=marked):
    translations = [fit_phrase(phrase, model(phrase.text)) for phrase in unit.phrases]
    for phrase, translation in zip(unit.phrases, translations, strict=True):
        assert check_phrase(phrase, translation) is None
    value = opened.compose(unit, translations)
    assert list(opened.check(unit, value)) == []
    return value


def fill(name, source, target=None, locale="de", model=marked, drop=()):
    """The target's bytes once every unit that it lacks is translated."""
    opened = catalog(name, source, target, locale)
    missing = [unit for unit in opened.units if unit.key not in opened.values]
    return opened.write({unit.key: translate_unit(opened, unit, model) for unit in missing}, drop)


def filled(*args, **options):
    return fill(*args, **options).decode()


def texts(opened):
    return {unit.key: [phrase.text for phrase in unit.phrases] for unit in opened.units}


def faults(opened, key, value, **options):
    (unit,) = (unit for unit in opened.units if unit.key == key)
    return [finding.message for finding in opened.check(unit, value, **options) if finding.is_error]


def refusal(*args, **options):
    with pytest.raises(FileError) as caught:
        fill(*args, **options)
    return caught.value


def assert_compiles(data, *options):
    command = [program("msgfmt"), "--check", *options, "--output-file=-", "-"]
    result = subprocess.run(command, input=_encoded(data), capture_output=True)
    assert result.returncode == 0, result.stderr.decode(errors="replace")
    return result.stdout


def _encoded(content):
    return content.encode() if isinstance(content, str) else content
