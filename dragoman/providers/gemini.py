"""Google's generateContent API."""

from urllib.parse import quote

from dragoman.model.failures import FailureKind
from dragoman.providers.chat_request import ChatRequest, Completion, without_array_lengths
from dragoman.providers.hints import parse_duration
from dragoman.providers.http import Json, Response
from dragoman.providers.replies import ProviderError, Tokens, unusable

_ROLES = {"user": "user", "assistant": "model"}


async def complete(request: ChatRequest) -> Completion:
    body = {
        "systemInstruction": {"parts": [{"text": request.instructions}]},
        "contents": [
            {"role": _ROLES[message["role"]], "parts": [{"text": message["content"]}]}
            for message in request.messages
        ],
        "generationConfig": {
            "maxOutputTokens": request.output_limit,
            "responseMimeType": "application/json",
            # Gemini may refuse a schema with long arrays as too complex.
            "responseJsonSchema": without_array_lengths(request.schema),
        },
    }
    name = quote(request.model_name, safe="")
    response = await _call(request, f"models/{name}:generateContent", body)
    if response.status != 200:
        raise _error(response)
    return _completion(response)


async def list_models(request: ChatRequest) -> list[str]:
    response = await _call(request, "models?pageSize=1000")
    return [
        model["name"].text.removeprefix("models/")
        for model in response.body["models"].elements
        if Json("generateContent") in model["supportedGenerationMethods"].elements
    ]


async def _call(request: ChatRequest, path: str, body: object = None) -> Response:
    url = f"{request.base_url.removesuffix('/v1beta')}/v1beta/{path}"
    return await request.send(url, {"x-goog-api-key": request.credential.key}, body)


def _error(response: Response) -> ProviderError:
    if response.status == 404:
        return response.unknown_model()
    details = response.body["error"]["details"].elements
    error_text = response.error_text.lower()
    if any(detail["reason"].text == "API_KEY_INVALID" for detail in details):
        return response.error(FailureKind.CREDENTIALS_REJECTED)
    quotas = [
        quota["quotaId"].text for detail in details for quota in detail["violations"].elements
    ]
    # The word "billing" is no sign of used-up credit: ordinary throttling mentions it too.
    if any("PerDay" in quota for quota in quotas) or "prepayment" in error_text:
        return response.error(FailureKind.CREDIT_EXHAUSTED)
    delay = next((detail["retryDelay"].text for detail in details if detail["retryDelay"]), "")
    overflow = response.status == 400 and "token count" in error_text
    return response.error(too_large=overflow, hint=parse_duration(delay))


def _completion(response: Response) -> Completion:
    usage = response.body["usageMetadata"]
    tokens = Tokens(
        usage["promptTokenCount"].count,
        usage["candidatesTokenCount"].count + usage["thoughtsTokenCount"].count,
        usage["cachedContentTokenCount"].count,
    )
    candidate = response.body["candidates"][0]
    finish = (candidate["finishReason"] or response.body["promptFeedback"]["blockReason"]).text
    if not finish:
        raise unusable("the model did not finish its reply", tokens)
    if finish not in ("STOP", "MAX_TOKENS"):
        raise unusable(f"the model refused: {finish}", tokens)
    parts = candidate["content"]["parts"].elements
    text = "".join(part["text"].text for part in parts if not part["thought"])
    return Completion(text, tokens, is_truncated=finish == "MAX_TOKENS")
