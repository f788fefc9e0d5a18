"""What to tell a user whose model is misspelled or has been retired."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from dragoman.config.providers import split_model

_SUGGESTED = 5
# The names come from a server, and go on to terminals and pull requests.
_PLAIN_NAME = re.compile(r"[\w./:@+-]{1,100}", re.ASCII)
# Most lists do not say what a model is for.
_NOT_FOR_TEXT = re.compile(
    r"embed|rerank|moderation|image|dall-e|sora|audio|tts|whisper|transcribe|realtime|-live|:batch"
)


def advice_on_unknown_model(model: str, offered: Sequence[str], origin: str) -> str:
    """`offered` is the provider's own list, and `origin` the file and line that name the model."""
    provider, name = split_model(model)
    usable = {each for each in offered if _PLAIN_NAME.fullmatch(each) and each != name}
    ranked = sorted(
        (each for each in usable if not _NOT_FOR_TEXT.search(each)),
        key=lambda each: (
            each != provider.default_model,
            -SequenceMatcher(None, name, each).ratio(),
            each,
        ),
    )
    suggested = [f"{provider.name}/{each}" for each in ranked[:_SUGGESTED]]
    place = f"`model: {model}` at {origin}"
    if not origin:
        place = f"{model} where it is set (--model, the project's `model`, or L10N.md)"
    if suggested:
        return f"Change {place} to a model that the provider offers: {', '.join(suggested)}."
    if provider.name == "azure":
        return f"Check the address, or change {place} to azure/ and a deployment's name."
    return f"The provider lists no other model. Check its address, or change {place}."
