"""Whether a translation has its source's numbers, separators and numeral systems aside."""

import re
import unicodedata
from collections import Counter

import regex

from dragoman.model.doubts import Doubt, DoubtKind
from dragoman.translation.meaning.prose import Pair

_DIGITS = re.compile(r"\d+")
_SEPARATOR = r"[.,٫٬'’ \u00a0\u202f\u2009]"
# Groups of three, or of two as in India, then decimals.
_NUMBER = regex.compile(
    rf"(?P<whole>\d{{1,3}}(?:(?:,\d\d)*(?:{_SEPARATOR}\d{{3}})+)(?!\d)|\d++)(?:[.,٫](?P<part>\d++))?"
)
# Chinese, Japanese and Korean count in ten thousands, India in lakhs, and anyone in "100 mil".
_SCALED = regex.compile(
    r"\d\s?(?:[万萬亿億千百만억천折割]|लाख|करोड़|हज़ार|lakh|crore|thousand|[mM]il(?:\b|l?i[oó]n|l[oó]n|h[ãõ]|yon)"
    r"|Mio\b|mln|tys|bin\b|тыс|тис\b|млн|ألف|آلاف|مليون|หมื่น|แสน|ล้าน)"
)
_HAN_DIGITS = {
    **{each: at for at, each in enumerate("零一二三四五六七八九")},
    "〇": 0,
    "两": 2,
    "兩": 2,
}
_HAN_UNITS = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "萬": 10**4, "亿": 10**8, "億": 10**8}
_HAN_NUMBER = regex.compile(f"[{''.join([*_HAN_DIGITS, *_HAN_UNITS])}]{{1,20}}")
_CLOCK = regex.compile(r"\b(\d\d?)(?:[:.]\d\d)?\s?([ap])\.?m\b", regex.IGNORECASE)
# Up to here, a language may spell a number out, or name a month by it.
_SMALL = 12


def numbers_in(text: str) -> Counter[str]:
    """Each in ASCII digits, with a point before its decimals."""
    found: Counter[str] = Counter()
    for match in _NUMBER.finditer(text) if _DIGITS.search(text) else ():
        whole, part = _digits(match["whole"]).lstrip("0") or "0", _digits(match["part"] or "")
        found[f"{whole}.{part}" if part.strip("0") else whole] += 1
    return found


def changed_numbers(pair: Pair) -> Doubt | None:
    source, translation = pair.source.text, pair.translation.text
    wanted, found = numbers_in(source), numbers_in(translation)
    # Dates, versions and lists are divided anew: "3/14" is "14.3.", and "1, 2" is "1,2".
    if wanted == found or _runs(source) == _runs(translation):
        return None
    lost, gained = set(wanted - found), set(found - wanted)
    for hour, half in _CLOCK.findall(source):
        if (of_24 := str(int(hour) % 12 + 12 * (half in "pP"))) in found:
            lost -= {str(int(hour))}
            gained -= {of_24, "0"}
    if _SCALED.search(f"{source} {translation}"):
        lost, gained = _unscaled(lost, gained), _unscaled(gained, lost)
    # A number that is only said once more, or once less, is no change.
    spelled = {_han_number(run) for run in _HAN_NUMBER.findall(translation)}
    missing = {number for number in lost - set(found) - spelled if not _is_small(number)}
    invented = {number for number in gained - set(wanted) if not _is_word(number)}
    invented -= {_han_number(run) for run in _HAN_NUMBER.findall(source)}
    if lost and gained:
        reason = f"it has {_listed(gained)} where the source has {_listed(lost)}"
    elif missing:
        reason = f"it lost the number {_listed(missing)}"
    elif invented:
        reason = f"it has the number {_listed(invented)}, which the source lacks"
    else:
        return None
    return Doubt(DoubtKind.NUMBERS, reason)


def _han_number(text: str) -> str:
    total = group = digits = 0
    for each in text:
        unit = _HAN_UNITS.get(each)
        if unit is None:
            digits = digits * 10 + _HAN_DIGITS[each]
        elif unit < 10**4:
            group, digits = group + (digits or 1) * unit, 0
        else:
            total, group, digits = total + (group + digits or 1) * unit, 0, 0
    return str(total + group + digits)


def _runs(text: str) -> Counter[str]:
    return Counter(_digits(run).lstrip("0") for run in _DIGITS.findall(text))


def _unscaled(numbers: set[str], others: set[str]) -> set[str]:
    """Without those that differ from one of the others only by a power of ten."""
    significant = {other.replace(".", "").strip("0") for other in others}
    return {number for number in numbers if number.replace(".", "").strip("0") not in significant}


def _is_small(number: str) -> bool:
    return len(number) <= 2 and int(number) <= _SMALL


def _is_word(number: str) -> bool:
    """Whether the source may have said it in a word, such as "May", "twenty" or "million"."""
    return _is_small(number) or (number.isdigit() and len(number.rstrip("0")) == 1)


def _digits(text: str) -> str:
    return "".join(str(unicodedata.digit(each, 0)) for each in text if each.isdigit())


def _listed(numbers: set[str]) -> str:
    return ", ".join(number[:20] for number in sorted(numbers)[:3])
