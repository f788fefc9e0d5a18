"""Container image references."""

import re

_DIGEST = re.compile(r"sha256:[0-9a-f]{64}")


def is_digest(build_id: str) -> bool:
    return _DIGEST.fullmatch(build_id) is not None


def digest_of(image: str) -> str | None:
    """None for an image named only by a tag, which can be moved to other content."""
    _, at, digest = image.rpartition("@")
    return digest if at and is_digest(digest) else None
