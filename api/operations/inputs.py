"""What every request body has in common."""

import re
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, field_validator

from dragoman.config.providers import split_model
from dragoman.model.failures import ConfigError
from dragoman.model.locales import is_locale
from dragoman.repository.remotes import is_translation_branch
from dragoman.service.store.paging import LARGEST_ID

# Of an account or a project. Such names become parts of addresses and paths.
NAME_PATTERN = "[A-Za-z0-9][A-Za-z0-9._-]{0,62}"
NAME_RULE = (
    "up to 63 letters, digits, dots, hyphens or underscores, starting with a letter or digit"
)

Id = Annotated[int, Field(ge=1, le=LARGEST_ID)]


class Input(BaseModel):
    """Refuses fields that it does not know, and text that the database cannot hold."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)

    @field_validator("*")
    @classmethod
    def _storable(cls, value: object) -> object:
        _check_text(value)
        return value


def _check_text(value: object) -> None:
    match value:
        case str() if b"\0" in value.encode():
            raise ValueError("text may not contain a NUL character")
        case dict():
            _check_text([*value, *value.values()])
        case list():
            for element in value:
                _check_text(element)


def matching(pattern: str, rule: str) -> AfterValidator:
    """Refuses with the rule in words, where Pydantic would quote the pattern."""

    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(rule)
        return text

    return AfterValidator(check)


def _check_locale(code: str) -> str:
    if not is_locale(code):
        raise ValueError("must be a language code, such as de or pt-BR")
    return code


def _check_branch(name: str) -> str:
    if is_translation_branch(name):
        raise ValueError("is a branch that translations are pushed to")
    return name


def _check_model(model: str) -> str:
    try:
        split_model(model)
    except ConfigError as error:
        raise ValueError(str(error)) from None
    return model


Name = Annotated[str, matching(NAME_PATTERN, f"must be {NAME_RULE}")]
Locale = Annotated[str, Field(max_length=50), AfterValidator(_check_locale)]
Locales = Annotated[list[Locale], Field(max_length=500)]
Model = Annotated[str, Field(max_length=200), AfterValidator(_check_model)]
Branch = Annotated[
    str,
    Field(max_length=250),
    matching(r"[^\x00-\x20\x7f~^:?*\[\\]+", "must be a branch's name, which has no space, ~ or *"),
    AfterValidator(_check_branch),
]
Dollars = Annotated[float, Field(ge=0, le=1e9)]
