"""Dataclasses to and from `jsonb` columns."""

from typing import TypeVar, cast

from pydantic import JsonValue, TypeAdapter

_Value = TypeVar("_Value")

_ANYTHING: TypeAdapter[object] = TypeAdapter(object)
_ADAPTERS: dict[type, TypeAdapter[object]] = {}


def to_json(value: object) -> JsonValue:
    return _without_nul(_ANYTHING.dump_python(value, mode="json"))


def from_json(shape: type[_Value], stored: JsonValue) -> _Value:
    return adapter_for(shape).validate_python(stored)


def adapter_for(shape: type[_Value]) -> TypeAdapter[_Value]:
    """Making one takes far longer than using it."""
    if shape not in _ADAPTERS:
        _ADAPTERS[shape] = TypeAdapter(shape)
    return cast(TypeAdapter[_Value], _ADAPTERS[shape])


def _without_nul(value: JsonValue) -> JsonValue:
    """PostgreSQL refuses this one character, and a message may quote it."""
    if isinstance(value, str):
        return value.replace("\0", "\N{REPLACEMENT CHARACTER}")
    if isinstance(value, list):
        return [_without_nul(entry) for entry in value]
    if isinstance(value, dict):
        return {key: _without_nul(entry) for key, entry in value.items()}
    return value
