"""The stand-in model, with a record of what was bought from it."""

import codecs
import time
from collections import deque
from dataclasses import dataclass

from tests.support.model import StandInModel, completion

LATENCY = 0.3


def translation(locale, text):
    """In ASCII, which every format writes as it is."""
    return f"{locale} {codecs.encode(text, 'rot13')}"


@dataclass
class Purchase:
    file: str
    locale: str
    strings: list[str]
    # By time.time(), which the database's clock follows too.
    arrived: float
    answered: float
    is_spoiled: bool
    # For each string, the person's text that the model is to update, if any.
    human: list[str | None]


class Model(StandInModel):
    def __init__(self, corrections=()):
        super().__init__()
        self._fitting = {(one.locale, one.source, one.value) for one in corrections}
        self.purchases = []
        # Each is the fate of one coming request: a response, or a function that gives one.
        self.spoilers = deque()
        self.fault = self._reply

    def _reply(self, request):
        previous = request.message.get("previous_human", {})
        human = [previous.get(str(number)) for number in range(len(request.strings))]
        with self._changed:
            spoiler = self.spoilers.popleft() if self.spoilers else None
            now, file = time.time(), request.message["file"]
            self.purchases.append(
                Purchase(
                    file, request.locale, request.strings, now, now + LATENCY, bool(spoiler), human
                )
            )
        time.sleep(LATENCY)
        translations = [
            self._answer_for(request.locale, text, own)
            for text, own in zip(request.strings, human, strict=True)
        ]
        return spoiler or completion({"translations": translations}, request=request)

    def _answer_for(self, locale, text, human):
        """As a model is told to, it leaves a person's text alone if that fits the source."""
        return human if (locale, text, human) in self._fitting else translation(locale, text)
