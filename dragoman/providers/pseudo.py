"""Pseudo-localization: readable text that shows which strings an app never translates."""

from string import ascii_letters

from dragoman.model.units import Phrase
from dragoman.providers.masking import split_protected

_ACCENTS = str.maketrans(ascii_letters, "áƀçðéƒĝĥíĵķļɱñóþǫŕšţúṽŵẋýžÁƁÇÐÉƑĜĤÍĴĶĻṀÑÓÞǪŔŠŢÚṼŴẊÝŽ")


def accent(phrase: Phrase) -> str:
    pieces = split_protected(phrase)
    pieces[::2] = [prose.translate(_ACCENTS) for prose in pieces[::2]]
    return "".join(pieces)
