"""A page with some of everything, and what the stand-in model makes of its parts."""

from tests.support.model import scramble

SOURCE, TARGET, LOCK = "en/a.md", "de/a.md", ".dragoman/de/a.md.lock"
PAGE = """\
---
title: Tuning
weight: 1
---

# Tuning

Begin with the lowest string.

Listen for the beats between two notes.

- Loosen the peg
- Turn it slowly

| Part | Wood | Metal |
|---|---|---|
| Neck | Yes | Yes |
| Peg | Yes | Yes |

```sh
# listen first
tune --low
```

## Afterwards

Check again after an hour.
"""
BEGIN = scramble("Begin with the lowest string.")
LISTEN = scramble("Listen for the beats between two notes.")
CHECK = scramble("Check again after an hour.")
LOOSEN, TURN = scramble("Loosen the peg"), scramble("Turn it slowly")
YES, NECK, PEG = scramble("Yes"), scramble("Neck"), scramble("Peg")
