"""Awkward replies, for testing that an app's own library shows a translation as it was meant.

opened = catalog("strings.xml", source)
for reply, value in accepted(opened, unit, awkward_replies(["%1$s"], seed=1)):
    ...  # Write `value`, load it with the library, and expect `reply` with its arguments.
"""

from random import Random

from dragoman.formats.checks import check_phrase, fit_phrase

WORDS = ["eau", "Straße", "Bienvenid", "打开", "файл", "שלום", "ملف", "😀", "a", "1", "x y"]
SIGNS = [
    *"'\"’“@|%<>&#$*_`~\\/:;=?!.,-()[]{}",
    *["''", "l'", "%%", "100%", "&amp;", "]]>", "--", "\\n", "\\u0041", "<3", "@:", "1. "],
    # Spaces, line breaks, and the marks of right-to-left text.
    *[" ", "  ", "\t", "\n", "\n\n", "\u00a0", "\u200f", "\u200e", "\u202b", "\u2067"],
]


def awkward_replies(kept=(), *, seed, count=200, signs=SIGNS):
    """Texts with each of `kept`, such as a placeholder, once and in order.

    Every sign comes first, last and on both sides of each kept part. Then come random mixtures.
    """
    rng = Random(seed)

    def run():
        return "".join(rng.choice(rng.choice([WORDS, signs])) for _ in range(rng.randint(0, 3)))

    def word():
        return rng.choice(WORDS[:3])

    for sign in signs:
        yield f"{sign}{word()} {' '.join(kept)} {word()}{sign}"
        yield word() + "".join(f"{sign}{part}{sign}{word()}" for part in kept or [word()])
    for _ in range(count):
        yield run() + word() + "".join(run() + part + run() for part in kept) + run()


def accepted(opened, unit, replies, *, at_least=0.5):
    """Each reply that is not asked for again, with the value that a file gets for it.

    The unit has one phrase. Refusing is no way to pass, so most replies must be accepted.
    """
    (phrase,) = unit.phrases
    fitted = [fit_phrase(phrase, reply) for reply in replies]
    passed = [reply for reply in fitted if check_phrase(phrase, reply) is None]
    assert len(passed) >= at_least * len(fitted), f"only {len(passed)} of {len(fitted)} passed"
    pairs = [(reply, opened.compose(unit, [reply])) for reply in passed]
    for reply, value in pairs:
        errors = [finding.message for finding in opened.check(unit, value) if finding.is_error]
        assert not errors, (reply, value, errors)
    return pairs


def filled_in(reply, arguments):
    """What an app should show, given the text that takes the place of each placeholder."""
    for placeholder, text in arguments.items():
        reply = reply.replace(placeholder, text)
    return reply
