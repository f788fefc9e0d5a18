"""The commands and routes, as data that can be frozen, and what a later commit broke of them."""

from typer.main import get_command

from api.app import create_app
from cli.application import _application

_LIMITS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "pattern", "default")
_LIMITS += ("minLength", "maxLength", "minItems", "maxItems")


def interface():
    """By its name, each command, option, route, parameter and field.

    A name is that of its whole, a space and one more word.
    """
    parts = dict(_command("dragoman", get_command(_application([]))))
    document = create_app(None).openapi()
    for path, operations in document["paths"].items():
        for verb, operation in operations.items():
            parts |= _route(f"{verb.upper()}:{path}", operation, document["components"]["schemas"])
    return parts


def breaches(then, now):
    """What a script that was written for `then` might not get from `now`."""
    for name, part in now.items():
        is_of_old_whole = name.rpartition(" ")[0] in then
        if part.get("is_demanded") and is_of_old_whole and name not in then:
            yield f"{name}: is new and required"
    for name, old in then.items():
        if name in now:
            yield from (f"{name}: {change}" for change in _changes(old, now[name]))
        elif " " not in name or name.rpartition(" ")[0] in now:
            yield f"{name}: is gone"


def _changes(old, new):
    before, after = set(old.get("forms", ())), set(new.get("forms", ()))
    if "is_promised" in old:
        yield from (f"may now be {form}" for form in sorted(after - before))
        if old["is_promised"] and not new["is_promised"]:
            yield "may now be missing"
        return
    yield from (f"no longer takes {form}" for form in sorted(before - after))
    if new.get("is_demanded") and not old.get("is_demanded"):
        yield "is now required"
    for limit in _LIMITS:
        if old.get(limit) != new.get(limit) and (limit in new or limit == "default"):
            yield f"{limit} was {old.get(limit)} and is {new.get(limit)}"


def _command(name, command):
    yield name, {}
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    for each in command.params:
        forms = list(map(str, getattr(each.type, "choices", ())))
        forms += ["no value" if getattr(each, "is_flag", False) else "a value"]
        forms += ["several"] * (each.multiple or each.nargs < 0)
        part = {"forms": forms, "is_demanded": each.required, "default": str(each.default)}
        own = [f"#{arguments.index(each) + 1}"] if each in arguments else each.opts
        yield from ((f"{name} {spelling}", part) for spelling in [*own, *each.secondary_opts])
    for word, inner in getattr(command, "commands", {}).items():
        yield from _command(f"{name} {word}", inner)


def _route(name, operation, schemas):
    def resolved(schema):
        """Its alternatives."""
        if "$ref" in schema:
            return resolved(schemas[schema["$ref"].rpartition("/")[2]])
        listed = schema.get("anyOf") or schema.get("oneOf")
        return [each for inner in listed for each in resolved(inner)] if listed else [schema]

    def value(name, schema, need, is_required):
        choices = resolved(schema)
        forms = [str(f) for each in choices for f in each.get("enum", [each.get("type", "any")])]
        limits = {k: each[k] for each in [*choices, schema] for k in _LIMITS if k in each}
        yield name, {"forms": forms, need: is_required} | limits
        for each in choices:
            for field, inner in each.get("properties", {}).items():
                yield from value(f"{name} {field}", inner, need, field in each.get("required", ()))
            if isinstance(inner := each.get("items") or each.get("additionalProperties"), dict):
                yield from value(f"{name} *", inner, need, False)

    yield name, {}
    for each in operation.get("parameters", ()):
        own = f"{name} {each['in']}:{each['name']}"
        yield from value(own, each["schema"], "is_demanded", each["required"])
    body = operation.get("requestBody", {})
    for kind, content in body.get("content", {}).items():
        own = f"{name} {kind}"
        yield from value(own, content.get("schema", {}), "is_demanded", body.get("required", False))
    for status, response in operation["responses"].items():
        yield f"{name} {status}", {}
        for kind, content in response.get("content", {}).items():
            own = f"{name} {status} {kind}"
            yield from value(own, content.get("schema", {}), "is_promised", True)
