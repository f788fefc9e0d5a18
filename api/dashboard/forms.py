"""Reading what a form sent, once it is known to come from one of our own pages."""

import hmac
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import Annotated, TypeVar

from fastapi import Depends, Request
from pydantic import BaseModel, ValidationError
from starlette.datastructures import FormData

from api.dashboard.cookies import SignIn, read_cookie
from api.dashboard.labels import describe_fault, with_labels
from dragoman.model.failures import ConfigError
from dragoman.service.types.refusals import ForbiddenError, InvalidError

Model = TypeVar("Model", bound=BaseModel)


@dataclass(frozen=True)
class Fields:
    sent: FormData

    def all(self, name: str) -> list[str]:
        """Browsers send every line break as CRLF, whatever was typed."""
        texts = (value for value in self.sent.getlist(name) if isinstance(value, str))
        return [text.replace("\r\n", "\n") for text in texts]

    def text(self, name: str) -> str:
        return next(iter(self.all(name)), "").strip()

    def filled(self, *names: str) -> dict[str, str]:
        return {name: text for name in names if (text := self.text(name))}

    def ticked(self, *names: str) -> dict[str, bool]:
        return {name: name in self.sent for name in names}

    @property
    def version(self) -> str:
        """What the page showed. Without the field, the form has seen nothing."""
        return self.text("version")

    def forms(self) -> dict[str, str]:
        """A translation, by plural category."""
        return dict(zip(self.all("category"), self.all("text"), strict=False))


async def _fields(request: Request) -> Fields:
    if request.method != "POST":
        return Fields(FormData())
    fields = Fields(await request.form())
    sign_in = read_cookie(request, SignIn)
    is_ours = sign_in and hmac.compare_digest(fields.text("csrf").encode(), sign_in.csrf.encode())
    if not is_ours or request.headers.get("sec-fetch-site") in ("cross-site", "same-site"):
        raise ForbiddenError(
            "this form has expired, or came from another site: load the page again, "
            "and allow cookies"
        )
    return fields


Sent = Annotated[Fields, Depends(_fields)]


def parse(model: type[Model], values: Mapping[str, object]) -> Model:
    """The error names the field, and never repeats its value, which may be a secret."""
    try:
        return model.model_validate(values)
    except ValidationError as error:
        raise InvalidError(describe_fault(error.errors()[0])) from None


@contextmanager
def naming_fields() -> Iterator[None]:
    """For refusals that name the API's fields, where the form has labels."""
    try:
        yield
    except (InvalidError, ConfigError) as error:
        raise InvalidError(with_labels(str(error))) from None


def midnight(day: str, days_later: int) -> datetime | None:
    if not day:
        return None
    try:
        return datetime.combine(date.fromisoformat(day) + timedelta(days_later), time(), UTC)
    except (ValueError, OverflowError):
        raise InvalidError("Give a day as year, month and day, such as 2026-03-31.") from None
