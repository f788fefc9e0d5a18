"""Xcode's string catalogs, written as Xcode does and read without Dragoman."""

import json
import re


def unit(text, state="translated"):
    return {"stringUnit": {"state": state, "value": text}}


def plural(**forms):
    return {"variations": {"plural": {category: unit(text) for category, text in forms.items()}}}


def message(**localizations):
    found = {code: unit(v) if isinstance(v, str) else v for code, v in localizations.items()}
    return {"localizations": found} if found else {}


def xcstrings(strings, language="en"):
    content = {"sourceLanguage": language, "strings": strings, "version": "1.0"}
    text = json.dumps(
        content, indent=2, separators=(",", " : "), sort_keys=True, ensure_ascii=False
    )
    return re.sub(r"(?m)^( +)(.*)\{\}(,?)$", r"\1\2{\n\n\1}\3", text)


def localizations(text, code):
    """By key. A plain one that is translated is given as its text."""
    messages = json.loads(text)["strings"].items()
    found = {key: each.get("localizations", {}).get(code) for key, each in messages}
    texts = {key: each.get("stringUnit", {}).get("value") for key, each in found.items() if each}
    return {key: text if found[key] == unit(text) else found[key] for key, text in texts.items()}


def with_localization(text, key, code, value):
    """The file after someone has set that in Xcode."""
    strings = json.loads(text)["strings"]
    own = strings.setdefault(key, {}).setdefault("localizations", {})
    own |= message(**{code: value})["localizations"]
    return xcstrings(strings)
