"""The providers and models that L10N.md may name."""

from dataclasses import dataclass
from importlib.util import find_spec
from typing import Literal

from dragoman.model.failures import ConfigError
from dragoman.model.locales import language_of

Api = Literal["openai", "anthropic", "gemini", "ollama", "deepl", "local", "pseudo"]

LOCAL_LANGUAGES = {"de": "German", "fr": "French", "ro": "Romanian"}
_LOCAL_PACKAGES = ("ctranslate2", "huggingface_hub", "safetensors", "sentencepiece")


@dataclass(frozen=True)
class Provider:
    name: str
    api: Api
    # Of several variables, the first that is set counts.
    key_variables: tuple[str, ...] = ()
    url_variables: tuple[str, ...] = ()
    base_url: str = ""
    needs_key: bool = True
    # Empty where the provider decides which names it knows.
    models: tuple[str, ...] = ()

    @property
    def is_chat(self) -> bool:
        return self.api in ("openai", "anthropic", "gemini", "ollama")

    @property
    def default_model(self) -> str:
        """Its name at this provider, or "" where there is none."""
        names = (model.partition("/") for model in DEFAULT_MODELS)
        return next((name for prefix, _, name in names if prefix == self.name), "")

    @property
    def is_remote(self) -> bool:
        return self.api not in ("local", "pseudo")


PROVIDERS = {
    provider.name: provider
    for provider in (
        Provider(
            "openai",
            "openai",
            ("OPENAI_API_KEY",),
            ("OPENAI_BASE_URL",),
            "https://api.openai.com/v1",
        ),
        Provider(
            "together",
            "openai",
            ("TOGETHER_API_KEY",),
            ("TOGETHER_BASE_URL",),
            "https://api.together.ai/v1",
        ),
        Provider(
            "openrouter",
            "openai",
            ("OPENROUTER_API_KEY",),
            ("OPENROUTER_BASE_URL",),
            "https://openrouter.ai/api/v1",
        ),
        Provider(
            "ollama",
            "ollama",
            ("OLLAMA_API_KEY",),
            ("OLLAMA_BASE_URL",),
            "http://localhost:11434/v1",
            needs_key=False,
        ),
        Provider(
            "azure", "openai", ("AZURE_OPENAI_API_KEY", "AZURE_API_KEY"), ("AZURE_OPENAI_ENDPOINT",)
        ),
        Provider(
            "anthropic",
            "anthropic",
            ("ANTHROPIC_API_KEY",),
            ("ANTHROPIC_BASE_URL",),
            "https://api.anthropic.com",
        ),
        Provider(
            "gemini",
            "gemini",
            ("GEMINI_API_KEY", "GOOGLE_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY"),
            ("GEMINI_BASE_URL", "GOOGLE_GEMINI_BASE_URL"),
            "https://generativelanguage.googleapis.com",
        ),
        Provider(
            "deepl",
            "deepl",
            ("DEEPL_API_KEY", "DEEPL_AUTH_KEY"),
            ("DEEPL_BASE_URL", "DEEPL_SERVER_URL"),
            "https://api.deepl.com",
            models=("default",),
        ),
        Provider("local", "local", needs_key=False, models=("t5-small",)),
        Provider("pseudo", "pseudo", needs_key=False, models=("accents",)),
    )
}
# For a user who has a key and has named no model, in order of preference. Providers retire
# models, so every message and form that suggests one takes its name from here.
DEFAULT_MODELS = (
    "openai/gpt-6-luna",
    "anthropic/claude-haiku-5-5",
    "gemini/gemini-3.5-flash-lite",
    "openrouter/openai/gpt-6-luna",
    "together/openai/gpt-oss-120b",
    "deepl/default",
)
# The names that models.dev gives them.
_ALIASES = {"togetherai": "together", "google": "gemini"}


def split_model(model: str) -> tuple[Provider, str]:
    """The provider, and the model's name there, which may hold further slashes."""
    prefix, _, name = model.partition("/")
    if not prefix or name.split() != [name] or not name.isprintable():
        raise ConfigError(f"The model {model!r} is not provider/model, as in {DEFAULT_MODELS[0]}.")
    provider = PROVIDERS.get(_ALIASES.get(prefix, prefix))
    if provider is None:
        known = ", ".join(sorted(PROVIDERS))
        raise ConfigError(f"The model {model!r} names an unknown provider. Use one of: {known}.")
    if provider.models and name not in provider.models:
        known = ", ".join(f"{prefix}/{name}" for name in provider.models)
        raise ConfigError(f"There is no model {model!r}. Use {known}.")
    # Google's own list of models spells each name with this prefix.
    return provider, name.removeprefix("models/") if provider.api == "gemini" else name


def check_model(model: str, source_locale: str, locale: str) -> None:
    """Refuses a model that is unknown, not installed, or unable to translate this pair."""
    provider, _ = split_model(model)
    if provider.api != "local":
        return
    if language_of(source_locale) != "en" or language_of(locale) not in LOCAL_LANGUAGES:
        raise ConfigError(
            f"{model} translates only English to German, French and Romanian (de, fr, ro), "
            f"not {source_locale} to {locale}. Choose another model for this locale."
        )
    if not all(find_spec(package) for package in _LOCAL_PACKAGES):
        raise ConfigError(f"{model} needs Dragoman's `local` extra: install 'dragoman[local]'.")
