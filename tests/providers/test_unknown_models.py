"""Providers retire models. The defaults must be living ones, and the error must lead to one."""

import re
from pathlib import Path

import pytest

from dragoman.config.providers import DEFAULT_MODELS, split_model
from dragoman.model.timing import Timing
from dragoman.providers.prices import has_price
from dragoman.translation.sending import send_batch
from tests.support.batches import batch, brief
from tests.support.model import Response, unknown_model
from tests.support.services import CHAT_SERVICES, Azure, OpenAI

CHECKOUT = Path(__file__).parents[2]


async def message_from(service, name=None, **fields):
    sent = brief(name or service.name, **fields)
    return (await send_batch(sent, batch("Hello"), service.credential, Timing())).failure.message


@pytest.mark.parametrize("stand_in", [each for each in CHAT_SERVICES if each is not Azure])
async def test_the_error_names_the_line_and_what_the_provider_offers(stand_in):
    with stand_in() as service:
        service.offered = ["living-1"]
        for fault in service.faults["unknown_model"]:
            service.script(fault)

            assert (await message_from(service, model_origin="docs/L10N.md:4")).endswith(
                f". Change `model: {service.name}` at docs/L10N.md:4 to a model that the provider "
                f"offers: {split_model(service.name)[0].name}/living-1."
            )


async def test_the_default_and_near_names_come_first_and_unfit_ones_not_at_all():
    with OpenAI() as service:
        service.fault = Response({"error": {"message": "Gone. " * 200}}, 404)
        unfit = ["gpt-5-mini", "gpt-4o-mini", "gpt-5-mini-tts", "`@all`\x1b", service.key]
        service.offered = [*unfit, *(f"o{n}" for n in range(99)), "gpt-5.4-mini", "gpt-6-luna"]

        message = await message_from(service, "openai/gpt-5-mini")

    assert "where it is set (--model," in message
    suggested = message.rpartition("offers: ")[2].split(", ")
    assert suggested[:2] == ["openai/gpt-6-luna", "openai/gpt-5.4-mini"]
    assert [name[:8] for name in suggested[2:]] == ["openai/o"] * 3


@pytest.mark.parametrize(("stand_in", "advice"), [(OpenAI, "its address"), (Azure, "deployment")])
async def test_without_a_list_the_error_still_names_the_line(stand_in, advice):
    with stand_in() as service:
        service.fault = unknown_model()
        service.list_models = lambda _: Response(b"Not found", 404)

        message = await message_from(service, model_origin="L10N.md:2")

    assert advice in message and "at L10N.md:2" in message


def test_no_default_has_a_shutdown_date_and_each_can_be_held_to_a_budget():
    for model in DEFAULT_MODELS:
        assert model.rpartition("/")[2] not in OpenAI.shutdown_dates
        assert has_price(model) or model == "deepl/default"


def test_only_default_models_are_named_to_users():
    hosted = re.compile(
        r"\b(?:openai|anthropic|gemini|openrouter)/[\w/]*(?:gpt|claude|gemini)-[\w.-]*\w"
    )
    folders = ("api", "cli", "deploy", "docs", "dragoman", "examples")
    files = [path for folder in folders for path in (CHECKOUT / folder).rglob("*.*")]
    named = {
        name
        for path in [CHECKOUT / "README.md", *files]
        if path.suffix in (".py", ".md", ".html", ".yaml")
        for name in hosted.findall(path.read_text())
    }
    assert {
        name for name in named if not any(each.endswith(name) for each in DEFAULT_MODELS)
    } == set()
