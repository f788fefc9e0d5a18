"""Stand-ins for each hosted provider. Each refuses a request that the real service would."""

import json
import re
from typing import ClassVar
from xml.etree import ElementTree

from dragoman.providers.credentials import Credential
from tests.support import model as chat
from tests.support.model import Response, StandInModel, completion, error


class Service(StandInModel):
    """`faults` holds the service's own ways to fail, by what they mean."""

    faults: ClassVar[dict]

    @property
    def credential(self):
        return Credential(self.key, self.url)

    def answer(self, request):
        try:
            return self.reply_to(request, request.body)
        except (AssertionError, KeyError, ElementTree.ParseError) as breach:
            return error(400, "invalid_request", f"Breach of contract: {breach!r}")

    def translations(self, text):
        return json.dumps({"translations": list(map(self.translate, json.loads(text)["strings"]))})


def assert_strict(schema):
    assert schema["additionalProperties"] is False
    assert schema["required"] == list(schema["properties"])


def assert_no_lengths(schema):
    assert not re.search("m(in|ax)Items", json.dumps(schema))


class OpenAI(Service):
    name = "openai/gpt-6-luna"
    # As OpenAI announced them. A model stays on its list, with the date, until then.
    shutdown_dates: ClassVar = {"gpt-5-mini": "2026-12-11", "gpt-4o-mini": "2027-01-14"}
    path = "/v1/chat/completions"
    limit = "max_completion_tokens"
    faults: ClassVar = {
        "throttled": [
            chat.throttled(7),
            error(429, "slow_down", "Slow down.", {"retry-after-ms": "7000", "retry-after": "9"}),
            error(429, "rate_limit_exceeded", "Limit.", {"x-ratelimit-reset-tokens": "6s1000ms"}),
            error(429, "throttling_error", "Too many tokens, please wait.", {"retry-after": "7"}),
        ],
        "outage": [chat.outage(status) for status in (408, 409, 500, 503)],
        "credit": [chat.no_credit(), error(429, "project_spend_limit_exceeded", "Spent.")],
        "key": [chat.bad_key()],
        "truncated": [chat.truncated(), completion(None, "length")],
        "oversized": [
            error(400, "context_length_exceeded", "Reduce the length of the messages."),
            error(400, "exceed_context_size_error", "The request exceeds what is available."),
        ],
        "unknown_model": [
            chat.unknown_model(),
            error(404, "model_not_found", "The model `gpt-5-mini` has been deprecated."),
            error(403, "model_not_found", "Project `p` does not have access to model `m`"),
        ],
        "unusable": [
            chat.refused(),
            chat.malformed(),
            chat.wrong_length(),
            completion(None),
            completion("", "content_filter"),
            completion({"translations": [1, None]}),
            completion({"translations": "ab"}),
        ],
    }

    def reply_to(self, request, body):
        assert request.path == self.path
        self.assert_key(request)
        assert body["model"] == self.name.partition("/")[2]
        assert {"max_tokens", "max_completion_tokens"} & set(body) == {self.limit}
        assert not {"temperature", "stream"} & set(body)
        assert body["response_format"]["json_schema"]["strict"] is True
        assert_strict(body["response_format"]["json_schema"]["schema"])
        return completion(self.translations(body["messages"][-1]["content"]))

    def assert_key(self, request):
        assert request.headers["authorization"] == f"Bearer {self.key}"

    def list_models(self, request):
        self.assert_key(request)
        dates = self.shutdown_dates
        return Response({"data": [{"id": n, "shutdown_date": dates.get(n)} for n in self.offered]})


class Together(OpenAI):
    name = "togetherai/meta-llama/Llama-3.3-70B-Instruct-Turbo"
    limit = "max_tokens"
    faults: ClassVar = {
        "throttled": [error(429, "rate_limit", "Too many.", {"x-ratelimit-reset": "7"})],
        "credit": [error(402, "credit_limit", "Spending limit reached.")],
        "oversized": [error(403, "invalid", "Input token count must be within the context length")],
        "unknown_model": [
            error(400, "model_not_available", "Unable to access non-serverless model")
        ],
    }

    def list_models(self, request):
        self.assert_key(request)
        listed = [{"id": name, "type": "chat"} for name in self.offered]
        return Response([*listed, {"id": "black-forest-labs/FLUX", "type": "image"}])

    def reply_to(self, request, body):
        response = super().reply_to(request, body)
        response.body["choices"][0]["finish_reason"] = "eos"
        return response


class OpenRouter(OpenAI):
    name = "openrouter/openai/gpt-6-luna"
    limit = "max_tokens"
    faults: ClassVar = {
        "throttled": [
            error(402, 402, "In-flight budget.", {"retry-after": "7"}),
            error(200, 429, "Rate limited upstream.", {"retry-after": "7"}),
        ],
        "outage": [error(200, 502, "Upstream failed."), completion("{", "error")],
        "credit": [error(402, 402, "Insufficient credits."), error(200, 402, "Insufficient.")],
        "unusable": [Response({"error": {"code": 403, "metadata": {"reasons": ["hate"]}}}, 403)],
        "unknown_model": [
            error(400, 400, "acme/gone is not a valid model ID"),
            error(404, 404, "No endpoints found for acme/gone."),
        ],
    }

    def reply_to(self, request, body):
        assert body["provider"] == {"require_parameters": True}
        return super().reply_to(request, body)


def ollama_chat(text, done_reason="stop"):
    message = {"role": "assistant", "content": text}
    counts = {"prompt_eval_count": 100, "eval_count": 20}
    return Response({"message": message, "done": True, "done_reason": done_reason, **counts})


class Ollama(Service):
    name = "ollama/qwen3:8b"
    key = ""
    version = "0.32.1"
    context_bytes = 16_000
    faults: ClassVar = {
        "outage": [Response({"error": "model runner has stopped"}, 500)],
        "oversized": [Response({"error": "the input length exceeds the context length"}, 400)],
        "unknown_model": [Response({"error": "model 'qwen' not found"}, 404)],
        "unusable": [ollama_chat(""), Response({"message": {"content": "{}"}, "done": False})],
    }

    def reply_to(self, request, body):
        assert "authorization" not in request.headers
        text = self.translations(body["messages"][-1]["content"])
        if request.path == "/v1/chat/completions":
            # It answers here however little of the prompt it has read.
            return Response(completion(text).body | {"system_fingerprint": "fp_ollama"})
        assert (request.path, body["model"]) == ("/api/chat", "qwen3:8b")
        assert body["stream"] is body["truncate"] is body["shift"] is False
        assert body["options"]["num_predict"] > 0
        assert_strict(body["format"])
        is_too_long = len(request.text) > self.context_bytes
        return self.faults["oversized"][0] if is_too_long else ollama_chat(text)

    def list_models(self, request):
        return Response({"models": [{"name": name} for name in self.offered]})

    def _serve(self, request):
        if request.path == "/api/version":
            return Response({"version": self.version})
        return self.list_models(request) if request.path == "/api/tags" else super()._serve(request)


class Azure(OpenAI):
    name = "azure/gpt-6-luna"
    path = "/openai/v1/chat/completions"
    faults: ClassVar = {
        "unusable": [error(400, "content_filter", "The prompt was filtered.")],
        "unknown_model": [error(404, "DeploymentNotFound", "The deployment does not exist.")],
    }

    def assert_key(self, request):
        assert request.headers["api-key"] == self.key


def anthropic_error(status, kind, message, headers=None, **more):
    body = {"type": "error", "error": {"type": kind, "message": message, **more}}
    return Response(body, status, headers or {})


def anthropic_message(text, stop_reason="end_turn"):
    content = [{"type": "thinking", "thinking": "{}"}, {"type": "text", "text": text}]
    usage = {
        "input_tokens": 10,
        "cache_read_input_tokens": 60,
        "cache_creation_input_tokens": 30,
        "output_tokens": 20,
    }
    return Response({"content": content, "stop_reason": stop_reason, "usage": usage})


class Anthropic(Service):
    name = "anthropic/claude-haiku-5-5"
    faults: ClassVar = {
        "throttled": [anthropic_error(429, "rate_limit_error", "Limit.", {"retry-after": "7"})],
        "outage": [anthropic_error(529, "overloaded_error", "Overloaded")],
        "credit": [
            anthropic_error(402, "billing_error", "Pay."),
            anthropic_error(400, "invalid_request_error", "Your credit balance is too low."),
            anthropic_error(400, "invalid_request_error", "You reached your API usage limits."),
            anthropic_error(
                429, "rate_limit_error", "", details={"error_code": "enforced_spend_limit_reached"}
            ),
        ],
        "key": [anthropic_error(401, "authentication_error", "invalid x-api-key")],
        "truncated": [
            anthropic_message("{", "max_tokens"),
            anthropic_message("{", "model_context_window_exceeded"),
        ],
        "oversized": [anthropic_error(400, "invalid_request_error", "prompt is too long")],
        "unknown_model": [anthropic_error(404, "not_found_error", "model: claude-2")],
        "unusable": [
            anthropic_message("", "refusal"),
            anthropic_message(""),
            anthropic_message('{"translations": ["a", "b"]}', "schema_enforcement_failed"),
        ],
    }

    def reply_to(self, request, body):
        assert request.path == "/v1/messages"
        assert request.headers["x-api-key"] == self.key
        assert request.headers["anthropic-version"]
        assert body["max_tokens"] and body["system"] and "temperature" not in body
        roles = [message["role"] for message in body["messages"]]
        assert roles in (["user"], ["user", "assistant", "user"])
        assert_strict(body["output_config"]["format"]["schema"])
        assert_no_lengths(body["output_config"]["format"]["schema"])
        return anthropic_message(self.translations(body["messages"][-1]["content"]))

    def list_models(self, request):
        assert request.path.startswith("/v1/models") and request.headers["x-api-key"] == self.key
        return Response({"data": [{"type": "model", "id": name} for name in self.offered]})


def gemini_error(status, message, *details):
    return Response({"error": {"code": status, "message": message, "details": details}}, status)


def gemini_candidate(text, finish_reason="STOP"):
    parts = [{"text": "{}", "thought": True}, {"text": text}]
    usage = {"promptTokenCount": 100, "candidatesTokenCount": 15, "thoughtsTokenCount": 5}
    candidate = {"content": {"parts": parts}, "finishReason": finish_reason}
    return Response({"candidates": [candidate], "usageMetadata": usage})


RETRY_INFO = {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "7.0s"}


class Gemini(Service):
    name = "gemini/gemini-3.5-flash-lite"
    faults: ClassVar = {
        "throttled": [
            gemini_error(429, "You exceeded your quota. Check your billing details.", RETRY_INFO),
            Response([gemini_error(429, "In an array.", RETRY_INFO).body], 429),
        ],
        "outage": [gemini_error(503, "The model is overloaded.")],
        "credit": [
            gemini_error(
                429, "Quota.", {"violations": [{"quotaId": "RequestsPerDay"}]}, RETRY_INFO
            ),
            gemini_error(429, "Your prepayment credits are depleted."),
        ],
        "key": [gemini_error(400, "API key not valid.", {"reason": "API_KEY_INVALID"})],
        "truncated": [gemini_candidate("{", "MAX_TOKENS")],
        "oversized": [gemini_error(400, "The input token count exceeds the maximum.")],
        "unknown_model": [gemini_error(404, "models/gemini-1 is not found for API version v1beta")],
        "unusable": [
            gemini_candidate('{"translations": ["a", "b"]}', "RECITATION"),
            Response({"promptFeedback": {"blockReason": "SAFETY"}}),
            Response({"candidates": [{"finishReason": "STOP"}]}),
        ],
    }

    @property
    def url(self):
        return super().url.removesuffix("/v1")

    def reply_to(self, request, body):
        assert request.path == "/v1beta/models/gemini-3.5-flash-lite:generateContent"
        assert request.headers["x-goog-api-key"] == self.key
        assert body["systemInstruction"]["parts"][0]["text"]
        assert body["generationConfig"]["responseMimeType"] == "application/json"
        assert "responseSchema" not in body["generationConfig"]
        assert_strict(body["generationConfig"]["responseJsonSchema"])
        assert [each["role"] for each in body["contents"]] in (["user"], ["user", "model", "user"])
        return gemini_candidate(self.translations(body["contents"][-1]["parts"][0]["text"]))

    def list_models(self, request):
        assert request.path.startswith("/v1beta/models")
        assert request.headers["x-goog-api-key"] == self.key
        methods = dict.fromkeys(self.offered, "generateContent") | {"veo": "predictLongRunning"}
        listed = [
            {"name": f"models/{name}", "supportedGenerationMethods": [method]}
            for name, method in methods.items()
        ]
        return Response({"models": listed})


class DeepL(Service):
    name = "deepl/default"
    # Parts of DeepL's table of languages.
    with_tag_handling = re.compile(
        "DE|EN(-GB|-US)?|ES(-419)?|FR|JA|NB|NL|PT(-BR|-PT)?|ZH(-HAN[ST])?"
    )
    without_tag_handling = re.compile("DE-CH|FR-CA|GOM|HE|KMR|PRS|SR|TH|TL|UZ")
    with_instructions = re.compile("(DE|EN|ES|FR|IT|JA|KO|ZH)(-.*)?")
    faults: ClassVar = {
        "throttled": [Response({}, status, {"retry-after": "7"}) for status in (429, 529)],
        "outage": [Response({"message": "Try again."}, 503)],
        "credit": [Response({"message": "Quota exceeded"}, 456)],
        "key": [Response({"message": "Forbidden"}, 403)],
        "unusable": [Response({"translations": [{"text": "only one"}]})],
    }

    @property
    def url(self):
        return super().url.removesuffix("/v1")

    def reply_to(self, request, body):
        assert request.path == "/v2/translate"
        assert request.headers["authorization"] == f"DeepL-Auth-Key {self.key}"
        assert 0 < len(body["text"]) <= 50
        assert re.fullmatch("[A-Z]{2,3}", body["source_lang"])
        source, target = body["source_lang"], body["target_lang"]
        assert self.with_tag_handling.fullmatch(target) or self.without_tag_handling.fullmatch(
            target
        )
        assert body.get("formality", "prefer_more") in ("prefer_more", "prefer_less")
        if instructions := body.get("custom_instructions"):
            assert self.with_instructions.fullmatch(target)
            assert len(instructions) <= 10 and max(map(len, instructions)) <= 300
        if source == target.partition("-")[0]:
            texts = body["text"]
        elif "tag_handling" in body:
            assert (body["tag_handling"], body["tag_handling_version"]) == ("xml", "v2")
            assert all(map(self.with_tag_handling.fullmatch, (source, target)))
            texts = [self._translate_xml(text, body["ignore_tags"]) for text in body["text"]]
        else:
            texts = list(map(self.translate, body["text"]))
        return Response({"translations": [{"text": text} for text in texts]})

    def _translate_xml(self, text, ignored):
        root = ElementTree.fromstring(f"<root>{text}</root>")
        for element in root.iter():
            if element.tag not in ignored:
                element.text = self.translate(element.text or "")
            element.tail = self.translate(element.tail or "")
        return ElementTree.tostring(root, "unicode").removeprefix("<root>").removesuffix("</root>")


CHAT_SERVICES = [OpenAI, Together, OpenRouter, Ollama, Azure, Anthropic, Gemini]
SERVICES = [*CHAT_SERVICES, DeepL]
