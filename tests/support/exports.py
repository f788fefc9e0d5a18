"""The JSON of translation tools, each made from messages by their ids."""

import json

ENGLISH = "nplurals=2; plural=(n != 1);"
ONE, MANY = "One ship", "%d ships"


def spelled(data):
    return json.dumps(data, indent=2, ensure_ascii=False) + "\n"


def term(name, text, **more):
    fields = {"context": "", "term_plural": "", "reference": "the menu", "comment": "A button"}
    return {"term": name, "definition": text, **fields, **more}


def go_message(name, text, **more):
    return {"id": name, "message": name, "translation": text, **more}


def go_plural(**cases):
    cases = {case.replace("is", "="): {"msg": text} for case, text in cases.items()}
    return {"select": {"feature": "plural", "arg": "N", "cases": cases}}


def poeditor(messages, locale="en"):
    return [term(name, text) for name, text in messages.items()]


def gotext(messages, locale="en"):
    where = [{"id": "City", "string": "%[1]s", "type": "string", "expr": "the city"}]
    found = [go_message(name, text, placeholders=where) for name, text in messages.items()]
    return {"language": locale, "messages": found}


def lingui(messages, locale="en"):
    notes = {"comments": ["A button"], "origin": [["src/the app.js", 4]]}
    return {name: {"message": name, "translation": t, **notes} for name, t in messages.items()}


def jed(messages, locale="en"):
    header = {"domain": "messages", "lang": locale, "plural_forms": ENGLISH}
    found = {name: text if isinstance(text, list) else [text] for name, text in messages.items()}
    return {"domain": "messages", "locale_data": {"messages": {"": header, **found}}}


def gettext_js(messages, locale="en"):
    return {"": {"language": locale, "plural-forms": ENGLISH}, **messages}


def po2json(messages, locale="en"):
    found = {k: [MANY, *t] if isinstance(t, list) else [None, t] for k, t in messages.items()}
    return gettext_js(found, locale)


def nextcloud(messages, locale="en"):
    found = {f"_{k}_::_{MANY}_" if isinstance(t, list) else k: t for k, t in messages.items()}
    return {"translations": found, "pluralForm": ENGLISH}


def gettext_parser(messages, locale="en"):
    found = {
        name: {"msgid": name, "comments": {"extracted": "A button"}}
        | ({"msgid_plural": MANY, "msgstr": text} if isinstance(text, list) else {"msgstr": [text]})
        for name, text in messages.items()
    }
    headers = {"Language": locale, "Plural-Forms": ENGLISH}
    return {"charset": "utf-8", "headers": headers, "translations": {"": found}}


NUMBERED = [jed, gettext_js, po2json, nextcloud, gettext_parser]
