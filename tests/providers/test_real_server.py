"""What the stand-ins assume of a chat server, held against llama.cpp."""

import pytest

from dragoman.model.failures import FailureKind
from dragoman.model.timing import Timing
from dragoman.providers.chat import OutputSize, ask
from dragoman.providers.credentials import Credential
from dragoman.providers.replies import ProviderError
from dragoman.translation import prompt
from dragoman.translation.sending import send_batch
from tests.support.batches import batch, brief
from tests.support.chat_server import CONTEXT_TOKENS, MODEL_NAME

MODEL = f"openai/{MODEL_NAME}"
SCHEMA = prompt.reply_schema(brief(MODEL), batch(*"abc"))


@pytest.fixture
def credential(real_model_url):
    return Credential("any", real_model_url)


async def test_the_schema_binds_the_reply_whatever_the_model_is_told(credential):
    reply = await ask(MODEL, credential, "Reply with an empty list.", "[]", SCHEMA)

    assert (reply.value["language"], len(reply.value["translations"])) == ("German", 3)


async def test_the_output_limit_cuts_a_reply_off(credential):
    with pytest.raises(ProviderError, match="cut off") as raised:
        await ask(MODEL, credential, "Count.", "1", SCHEMA, size=OutputSize(2, 0))

    assert (raised.value.too_large, raised.value.tokens.output) == (True, 4)


async def test_a_batch_beyond_the_context_is_to_be_halved(credential):
    sent = batch("word " * CONTEXT_TOKENS, "more")

    outcome = await send_batch(brief(MODEL), sent, credential, Timing())

    assert (outcome.failure.kind, outcome.too_large) == (FailureKind.PROVIDER_REQUEST, True)
