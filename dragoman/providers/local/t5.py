"""Runs t5-small with CTranslate2."""

import asyncio
import os
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

from dragoman.config.providers import LOCAL_LANGUAGES, check_model
from dragoman.model.batch import Batch, Brief
from dragoman.model.failures import ConfigError, FailureKind
from dragoman.model.locales import language_of
from dragoman.model.units import Phrase
from dragoman.providers.local.sentences import Kept, Sentence, cut, join
from dragoman.providers.local.weights import TOKENIZER, model_folder
from dragoman.providers.replies import ProviderError, Reply

# What the tokenizer writes for a character that it lacks, and what that most likely was.
_UNKNOWN = "⁇"
_REPAIRS = {
    "de": [(r" ⁇ (?=ff|ko|st|rt|l\b)", "Ö"), (r" ⁇ (?=[a-z])", "Ä")],
    "fr": [
        (r" ⁇ (?=u[vrdfx]|il)", "œ"),
        (r" ⁇ (?=te?s\b|tre)", "Ê"),
        (r"(?<=a) ⁇ (?=[a-z])", "ï"),
        (r"^ ⁇ (?= )", "À"),
    ],
    "ro": [(r" ⁇ (?=i\b|t)", "Ș"), (r" ⁇ (?=[ai][nr])", "Ț")],
}
_CANDIDATES = 2
_MOST_THREADS = 4

# One batch at a time has all the cores, and the model is loaded once.
_executor = ThreadPoolExecutor(max_workers=1, thread_name_prefix="t5")


async def translate(brief: Brief, batch: Batch) -> Reply:
    loop = asyncio.get_running_loop()
    return Reply(await loop.run_in_executor(_executor, _translate, brief, batch))


def _translate(brief: Brief, batch: Batch) -> list[str]:
    try:
        # Asked for any other language, the model answers in German.
        check_model(brief.model, brief.source_locale, brief.locale)
        model = _load(model_folder())
    except ConfigError as error:
        raise ProviderError(FailureKind.CONFIGURATION, str(error)) from error
    # The same search gives the same answer, so a phrase that is sent again gets a wider one.
    candidates = _CANDIDATES * 2**batch.resends
    phrases = [need.phrase for need in batch.needs]
    return model.translate(phrases, language_of(brief.locale), candidates)


@cache
def _load(folder: Path) -> "_Model":
    return _Model(folder)


class _Model:
    def __init__(self, folder: Path) -> None:
        from ctranslate2 import Translator
        from sentencepiece import SentencePieceProcessor

        threads = min(os.cpu_count() or 1, _MOST_THREADS)
        self._translator = Translator(
            str(folder), compute_type="int8", inter_threads=threads, intra_threads=1
        )
        self._tokenizer = SentencePieceProcessor(model_file=str(folder / TOKENIZER))

    def translate(self, phrases: Sequence[Phrase], language: str, candidates: int) -> list[str]:
        cuts = [cut(phrase, self._can_spell) for phrase in phrases]
        return [join(texts) for texts in self._translate_parts(cuts, language, candidates)]

    def _translate_parts(
        self, cuts: Sequence[Sequence[Sentence | Kept]], language: str, candidates: int
    ) -> list[list[str]]:
        sentences = [part for parts in cuts for part in parts if isinstance(part, Sentence)]
        answers = iter(self._search([s.masked for s in sentences], language, candidates))

        def finish(sentence: Sentence, found: Sequence[str]) -> str:
            if whole := next(filter(None, map(sentence.unmask, found)), None):
                return whole
            if len(sentence.pieces) == 1:
                # The checks reject this mark, rather than let English pass for a translation.
                return "\ufffd"
            return "".join(self._translate_parts([sentence.fragments()], language, candidates)[0])

        return [
            [part.text if isinstance(part, Kept) else finish(part, next(answers)) for part in parts]
            for parts in cuts
        ]

    def _search(self, texts: Sequence[str], language: str, candidates: int) -> list[list[str]]:
        """For each text, the complete and well-spelled translations found, the likeliest first."""
        task = f"translate English to {LOCAL_LANGUAGES[language]}: "
        sources = [[*self._tokenizer.encode(task + text, out_type=str), "</s>"] for text in texts]
        results = self._translator.translate_batch(
            sources,
            beam_size=candidates,
            num_hypotheses=candidates,
            max_batch_size=16,
            max_input_length=0,
            max_decoding_length=3 * max(map(len, sources), default=1),
            return_end_token=True,
        )
        found = []
        for result in results:
            ended = [tokens[:-1] for tokens in result.hypotheses if tokens[-1:] == ["</s>"]]
            mended = [_mend(self._tokenizer.decode(tokens), language) for tokens in ended]
            found.append([text for text in mended if _UNKNOWN not in text])
        return found

    def _can_spell(self, character: str) -> bool:
        return self._tokenizer.unk_id() not in self._tokenizer.encode(character)


def _mend(text: str, language: str) -> str:
    for pattern, letter in _REPAIRS[language]:
        text = re.sub(pattern, letter, text)
    return text.strip()
