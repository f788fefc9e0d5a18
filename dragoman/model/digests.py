"""Short, stable names for content."""

import hashlib


def digest(*parts: str | bytes, length: int = 16) -> str:
    """Hexadecimal, and different for different splits of the same text into parts."""
    hashed = hashlib.sha256()
    for part in parts:
        data = part.encode("utf-8", "surrogatepass") if isinstance(part, str) else part
        hashed.update(len(data).to_bytes(8))
        hashed.update(data)
    return hashed.hexdigest()[:length]
