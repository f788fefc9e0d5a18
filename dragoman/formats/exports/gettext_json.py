"""JSON that is made from gettext's catalogs, where a plural is an array in the order of a rule."""

import re
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from dragoman.formats.exports.layout import (
    Form,
    Layout,
    Message,
    if_words,
    in_context,
    text_at,
)
from dragoman.formats.gettext.header import PluralRule, locale_rule, read_rule, with_setting
from dragoman.formats.syntaxes.form_rules import symfony_rule
from dragoman.formats.syntaxes.sigils import PERCENT_COUNT
from dragoman.formats.trees.nodes import KeyPath, Node, NodeKind, TreeFile

_RULE_FIELDS = ("plural-forms", "plural_forms", "Plural-Forms")
_LANGUAGE_FIELDS = ("lang", "language", "Language")
_HAS_COUNT = re.compile(r"nplurals\s*=\s*\d")


def _usual_rule(locale: str) -> PluralRule:
    """Without a form for millions, which node-gettext would show for every plural."""
    rule, plain = locale_rule(locale), read_rule(symfony_rule(locale), locale)
    has_millions = any(min(numbers, default=0) >= 1_000_000 for numbers in rule.forms.values())
    return plain if has_millions and len(plain.forms) == len(rule.forms) - 1 else rule


class Numbered(Layout):
    # How many elements of an array come before its forms.
    _lead = 0

    @abstractmethod
    def _headers(self, root: Node) -> Iterable[KeyPath]:
        """The objects that have the rule and the language."""

    def forms(
        self, message: Message, texts: Mapping[str, str], held: Mapping[str, str]
    ) -> dict[str, Form]:
        place = next(iter(message.places.values()))
        if "" in texts:
            return {"": Form(place)}
        array = place[:-1] if isinstance(place[-1], int) else place
        numbered = enumerate(zip(self._labels, self._rule.forms.values(), strict=True), self._lead)
        return {label: Form((*array, index), numbers) for index, (label, numbers) in numbered}

    def header(self) -> Mapping[KeyPath, str]:
        found: dict[KeyPath, str] = {}
        for header in self._headers(self.source.root):
            node = self.source.root.find(header)
            fields = node.members if node else {}
            languages = ((*header, field) for field in _LANGUAGE_FIELDS if field in fields)
            code = self.item.locale.replace("-", "_")
            found |= dict.fromkeys(filter(self._is_unset, languages), code)
            if not self._own_rule:
                field = next(filter(fields.__contains__, _RULE_FIELDS), _RULE_FIELDS[0])
                found[*header, field] = self._rule.text
        return found

    @cached_property
    def _rule(self) -> PluralRule:
        return self._own_rule or _usual_rule(self.item.locale)

    @cached_property
    def _own_rule(self) -> PluralRule | None:
        """The target's, unless it is only a copy of the source's that has too few forms."""
        target = self.target
        for header in self._headers(self.source.root):
            for path in ((*header, field) for field in _RULE_FIELDS):
                if target and (node := target.root.find(path)) and _HAS_COUNT.search(node.value):
                    try:
                        rule = read_rule(node.value.strip(), self.item.locale)
                    except (ValueError, ArithmeticError, SyntaxError) as error:
                        cause = f"the plural rule is not valid: {error}"
                        raise target.error(node.start, cause) from error
                    is_short = len(rule.forms) < len(_usual_rule(self.item.locale).forms)
                    return None if is_short and self._is_unset(path) else rule
        return None

    @cached_property
    def _labels(self) -> list[str]:
        """An array of one form looks like any other message, and so is named like one."""
        return [*self._rule.forms] if len(self._rule.forms) > 1 else [""]

    def _places(self, file: TreeFile, path: KeyPath, is_plural: bool) -> dict[str, KeyPath]:
        """Of a string or an array. A target's forms beyond its rule are never read, and stay."""
        node = file.root.find(path)
        if node and not node.is_collection:
            return {"": path}
        first, count = self._lead, len(node.members) if node else 0
        if not is_plural and count - first < 2:
            return {"": (*path, first)}
        if file is not self.source:
            return {label: (*path, at) for at, label in enumerate(self._labels, first)}
        places = {str(at): (*path, at) for at in range(first + 1, count - 1)}
        return {"one": (*path, first), **places, "other": (*path, max(count - 1, first))}


class Jed(Numbered):
    """Also that of WordPress, of po2json and of gettext.js. The header is the message ""."""

    @staticmethod
    def fits(root: Node) -> bool:
        header = root.members.get("")
        if header and header.members.keys() & _RULE_FIELDS:
            return True
        domains = root.members.get("locale_data")
        return bool(domains and any("" in each.members for each in domains.members.values()))

    def _headers(self, root: Node) -> Iterable[KeyPath]:
        domains = root.members.get("locale_data")
        return [("locale_data", name, "") for name in domains.members] if domains else [("",)]

    def messages(self, file: TreeFile) -> Iterator[Message]:
        self._refuse_other_domain(file)
        for path, node in self._members(file):
            context, _, name = str(path[-1]).rpartition("\4")
            plural = text_at(node, (0,)) if self._lead else ""
            places = self._places(file, path, bool(plural))
            defaults = {"": if_words(name)} if "" in places else {"one": name, "other": plural}
            yield Message(in_context(name, context), path, places, defaults, context)

    @cached_property
    def _lead(self) -> int:  # type: ignore[override]
        """Before Jed 1.1, an array began with the source's plural, or with null."""
        arrays = [node for _, node in self._members(self.source) if 0 in node.members]
        if any(each.members[0].kind is NodeKind.NULL for each in arrays):
            return 1
        # Or else every message is a plural, whose source stands before and among its forms.
        return int(bool(arrays) and all(_repeats_plural(each) for each in arrays))

    def _refuse_other_domain(self, file: TreeFile) -> None:
        """An app reads one domain, and would not see texts under a second beside it."""
        wanted, held = (set(self._headers(each.root)) for each in (self.source, file))
        if (domains := file.root.members.get("locale_data")) and held and not held & wanted:
            names = ", ".join(map(str, domains.members))
            raise file.error(domains.start, f"the source has no domain {names}: give both one name")

    def _members(self, file: TreeFile) -> Iterator[tuple[KeyPath, Node]]:
        for *domain, _ in self._headers(file.root):
            node = file.root.find(tuple(domain))
            members = node.members.items() if node else ()
            yield from (((*domain, key), member) for key, member in members if key)


def _repeats_plural(array: Node) -> bool:
    first, *forms = (each.value for each in array.members.values())
    return len(forms) == 2 and forms[0] != first and forms[1] in (first, "") and bool(first)


class Nextcloud(Numbered):
    """Also ownCloud's. It picks a form by Symfony's rules, whatever `pluralForm` says."""

    @staticmethod
    def fits(root: Node) -> bool:
        messages = root.members.get("translations")
        return "pluralForm" in root.members and messages is not None and messages.is_collection

    def _headers(self, root: Node) -> Iterable[KeyPath]:
        return ()

    def messages(self, file: TreeFile) -> Iterator[Message]:
        messages = file.root.members.get("translations")
        for key in map(str, messages.members) if messages else ():
            singular, is_plural, plural = key[1:-1].partition("_::_")
            path = ("translations", key)
            defaults = {"one": singular, "other": plural} if is_plural else {"": if_words(key)}
            yield Message(key, path, self._places(file, path, bool(is_plural)), defaults)

    def syntax(self, guessed: str) -> str:
        return f"{guessed} {PERCENT_COUNT.name}"

    def header(self) -> Mapping[KeyPath, str]:
        path = ("pluralForm",)
        held = text_at(self.target.root, path) if self.target else ""
        is_right = held.startswith(f"nplurals={len(self._rule.forms)};")
        is_own = _HAS_COUNT.search(held) and not self._is_unset(path)
        return {} if is_right or is_own else {path: self._rule.text}

    @cached_property
    def _rule(self) -> PluralRule:
        return read_rule(symfony_rule(self.item.locale), self.item.locale)


class GettextParser(Numbered):
    """What gettext-parser makes of a catalog, as ttag and node-gettext read it."""

    @staticmethod
    def fits(root: Node) -> bool:
        contexts = root.members.get("translations")
        return (
            contexts is not None
            and "headers" in root.members
            and any(each.members for each in contexts.members.values())
            and all(
                "msgstr" in message.members
                for context in contexts.members.values()
                for message in context.members.values()
            )
        )

    def _headers(self, root: Node) -> Iterable[KeyPath]:
        return [("headers",)]

    def messages(self, file: TreeFile) -> Iterator[Message]:
        contexts = file.root.members.get("translations")
        for context, group in contexts.members.items() if contexts else ():
            for key, node in ((key, node) for key, node in group.members.items() if key):
                path, name = ("translations", context, key), str(key)
                plural = text_at(node, ("msgid_plural",))
                comment = text_at(node, ("comments", "extracted"))
                yield Message(
                    in_context(name, str(context)),
                    path,
                    self._places(file, (*path, "msgstr"), bool(plural)),
                    {"one": name, "other": plural} if plural else {"": name},
                    f"{context} {comment}".strip(),
                    is_draft="fuzzy" in text_at(node, ("comments", "flag")),
                )

    def header(self) -> Mapping[KeyPath, str]:
        """The message "" says the same once more."""
        found, path = dict(super().header()), ("translations", "", "", "msgstr", 0)
        if (text := text_at(self.source.root, path)) and self._is_unset(path):
            for (_, field), value in found.items():
                text = with_setting(text, str(field).title(), value)
            found[path] = text
        return found

    def beside(self, message: Message) -> Mapping[KeyPath, str]:
        path, plural = (*message.path, "comments", "flag"), (*message.path, "msgid_plural")
        found = {plural: text_at(self.source.root, plural)}
        flags = re.split(r"[,\s]+", text_at(self.target.root, path)) if self.target else []
        if "fuzzy" in flags:
            found[path] = ", ".join(flag for flag in flags if flag != "fuzzy")
        return found

    def source_only(self, message: Message) -> list[KeyPath]:
        return [(*message.path, "comments", "flag")] if message.is_draft else []
