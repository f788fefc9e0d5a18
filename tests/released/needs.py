"""Catalogs whose phrases a later commit may well describe in another way."""

import json

from dragoman.config.loading import load_config
from dragoman.model.plans import Redo
from dragoman.state.planning import plan_item
from dragoman.state.survey import survey

_APP = {
    "title": "Share your expenses",
    "@title": {"description": "On the first screen"},
    "paid": "Paid by <b>{name}</b>",
    "help": "Read more at https://example.org/help",
}
_ARB = {
    "hello": "Hello {name}",
    "@hello": {"description": "Max 20 characters.", "placeholders": {"name": {"example": "Ann"}}},
    "hours": "{n, plural, one{One hour} other{{n} hours}}",
    "@hours": {"placeholders": {"n": {"description": "How many"}}},
}
_PLACES = ("intl", "vue", "php/lang", "plain")
SOURCES = {
    "L10N.md": "---\nsource_language: en\nmodel: openai/gpt-4o-mini\ntargets: [pl]\nsources:\n"
    + "".join(f'  "{place}/en.json": "{place}/{{locale}}.json"\n' for place in _PLACES)
    + '  "en.arb": "{locale}.arb"\n  "en.pot": "{locale}.po"\n---\n',
    "intl/package.json": json.dumps({"dependencies": {"next-intl": "^4"}}),
    "intl/en.json": json.dumps(_APP),
    "vue/package.json": json.dumps({"dependencies": {"vue-i18n": "^9"}}),
    "vue/en.json": json.dumps(_APP),
    "php/composer.json": json.dumps({"require": {"laravel/framework": "^11"}}),
    "php/lang/en.json": json.dumps({"hello": "Hello :name", "bye": "See you soon"}),
    "plain/en.json": json.dumps(_APP | {"a_one": "{{count}} file", "a_other": "{{count}} files"}),
    "en.arb": json.dumps(_ARB),
    "en.pot": '#, python-format\nmsgid "`None` is no type for %r."\nmsgstr ""\n',
}


def plans(tree):
    """Each item with its plan."""
    works = survey(tree, load_config(tree), Redo.NOTHING).work
    return [(work.item, plan_item(tree, work, Redo.NOTHING)) for work in works]
