"""What tokens cost, by the price list that genai-prices bundles. It is never fetched."""

from dragoman.config.providers import split_model
from dragoman.providers.replies import Tokens

_FREE = ("local", "pseudo", "ollama")
_PRICE_LIST_NAMES = {"gemini": "google"}


def cost_of(model: str, tokens: Tokens) -> float | None:
    """In US dollars, or None where the model's price is unknown."""
    provider, name = split_model(model)
    if provider.name in _FREE:
        return 0.0
    if not provider.is_chat:
        return None
    # Slow to import, and most commands never need a price.
    import genai_prices

    cache_read = min(tokens.cache_read, tokens.input)
    usage = genai_prices.Usage(
        input_tokens=tokens.input,
        output_tokens=tokens.output,
        cache_read_tokens=cache_read,
        cache_write_tokens=min(tokens.cache_write, tokens.input - cache_read),
    )
    provider_id = _PRICE_LIST_NAMES.get(provider.name, provider.name)
    try:
        return float(genai_prices.calc_price(usage, name, provider_id=provider_id).total_price)
    except LookupError:
        return None


def has_price(model: str) -> bool:
    """Whether a budget can be held to with this model."""
    return cost_of(model, Tokens()) is not None


def count_tokens(text: str) -> int:
    """A rough count. Across scripts, bytes predict tokens better than characters do."""
    return -(-len(text.encode(errors="replace")) // 4)
