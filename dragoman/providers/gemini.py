"""Google's generateContent API."""

from urllib.parse import quote

from dragoman.model.failures import FailureKind
from dragoman.providers.hints import parse_duration
from dragoman.providers.http import Response, request_json
from dragoman.providers.questions import Completion, Question
from dragoman.providers.replies import ProviderError, Tokens, truncated, unusable


async def complete(question: Question) -> Completion:
    body = {
        "systemInstruction": {"parts": [{"text": question.instructions}]},
        "contents": [{"role": "user", "parts": [{"text": question.text}]}],
        "generationConfig": {
            "maxOutputTokens": question.output_limit,
            "responseMimeType": "application/json",
            "responseJsonSchema": question.schema,
        },
    }
    name = quote(question.model_name.removeprefix("models/"), safe="")
    url = f"{question.base_url.removesuffix('/v1beta')}/v1beta/models/{name}:generateContent"
    headers = {"x-goog-api-key": question.credential.key}
    response = await request_json(
        "POST", url, headers, body, question.credential, question.patience
    )
    if response.status != 200:
        raise _error(response)
    return _completion(response)


def _error(response: Response) -> ProviderError:
    details = response.body["error"]["details"].elements
    complaint = response.complaint.lower()
    if any(detail["reason"].text == "API_KEY_INVALID" for detail in details):
        return response.error(FailureKind.CREDENTIALS_REJECTED)
    quotas = [
        quota["quotaId"].text for detail in details for quota in detail["violations"].elements
    ]
    # Ordinary throttling mentions billing too, so that word tells nothing.
    if any("PerDay" in quota for quota in quotas) or "prepayment" in complaint:
        return response.error(FailureKind.CREDIT_EXHAUSTED)
    delay = next((detail["retryDelay"].text for detail in details if detail["retryDelay"]), "")
    overflow = response.status == 400 and "token count" in complaint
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
    if finish == "MAX_TOKENS":
        raise truncated(tokens)
    if not finish:
        raise unusable("the model did not finish its reply", tokens)
    if finish != "STOP":
        raise unusable(f"the model refused: {finish}", tokens)
    parts = candidate["content"]["parts"].elements
    return Completion("".join(part["text"].text for part in parts if not part["thought"]), tokens)
