import pytest

from dragoman.config.providers import PROVIDERS, check_model, split_model
from dragoman.model.failures import ConfigError
from dragoman.providers.credentials import Credential, credential_from_environment


@pytest.fixture(autouse=True)
def set_variables(monkeypatch):
    for provider in PROVIDERS.values():
        for name in (*provider.key_variables, *provider.url_variables, "AZURE_RESOURCE_NAME"):
            monkeypatch.delenv(name, raising=False)
    return lambda variables: [monkeypatch.setenv(*pair) for pair in variables.items()]


def test_a_model_is_split_at_the_first_slash():
    provider, name = split_model("togetherai/zai-org/GLM-5.2")

    assert (provider.name, name) == ("together", "zai-org/GLM-5.2")


@pytest.mark.parametrize(
    ("model", "source", "target", "cause"),
    [
        ("gpt-5", "en", "de", "not provider/model"),
        ("openai/", "en", "de", "not provider/model"),
        ("openai/gpt 5", "en", "de", "not provider/model"),
        ("acme/gpt-5", "en", "de", "unknown provider"),
        ("local/t5-large", "en", "de", "Use local/t5-small"),
        ("local/t5-small", "en", "es", "only English to German, French and Romanian"),
        ("local/t5-small", "fr", "de", "not fr to de"),
    ],
)
def test_an_unsupported_model_is_refused(model, source, target, cause):
    with pytest.raises(ConfigError, match=cause):
        check_model(model, source, target)


@pytest.mark.parametrize(
    ("model", "variables", "credential"),
    [
        ("openai/m", {"OPENAI_API_KEY": " k\r\n"}, Credential("k")),
        ("google/m", {"GEMINI_API_KEY": "", "GOOGLE_API_KEY": "k"}, Credential("k")),
        ("ollama/m", {"OLLAMA_BASE_URL": "http://box:1/v1/"}, Credential("", "http://box:1/v1")),
        ("pseudo/accents", {"OPENAI_API_KEY": "k"}, Credential()),
        (
            "azure/m",
            {"AZURE_API_KEY": "k", "AZURE_RESOURCE_NAME": "acme"},
            Credential("k", "https://acme.openai.azure.com"),
        ),
    ],
)
def test_reads_a_credential(set_variables, model, variables, credential):
    set_variables(variables)

    assert credential_from_environment(model) == credential


@pytest.mark.parametrize(
    ("model", "variables", "cause"),
    [
        ("anthropic/m", {"OPENAI_API_KEY": "SECRET"}, "set ANTHROPIC_API_KEY"),
        ("openai/m", {"OPENAI_BASE_URL": "http://box/v1"}, "OPENAI_API_KEY.*any value will do"),
        ("openai/m", {"OPENAI_API_KEY": "SECRET\nline"}, "OPENAI_API_KEY holds a line break"),
        ("openai/m", {"OPENAI_API_KEY": "k", "OPENAI_BASE_URL": "SECRET:80"}, "OPENAI_BASE_URL"),
        ("azure/m", {"AZURE_API_KEY": "SECRET"}, "set AZURE_OPENAI_ENDPOINT"),
    ],
)
def test_names_the_variable_that_is_wrong_but_not_its_value(set_variables, model, variables, cause):
    set_variables(variables)

    with pytest.raises(ConfigError, match=cause) as raised:
        credential_from_environment(model)

    assert "SECRET" not in str(raised.value)


def test_a_fingerprint_depends_on_key_address_and_model():
    credentials = [Credential("a"), Credential("b"), Credential("a", "http://box")]

    assert len({each.fingerprint(model) for each in credentials for model in "xy"}) == 6


def test_a_one_letter_key_does_not_garble_a_message():
    assert Credential("x").redact("context of key x") == "context of key [key]"
