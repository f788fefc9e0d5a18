"""Findings as workflow commands, which GitHub Actions shows beside the lines that they concern."""

import posixpath

from dragoman.model.failures import Finding

_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def annotation(finding: Finding, folder: str) -> str:
    """`folder` leads from the top of the checkout to the root that the finding's path is in."""
    properties = {
        "file": finding.path and posixpath.normpath(posixpath.join(folder, finding.path)),
        "line": str(finding.line or ""),
        "title": f"dragoman {finding.code}",
    }
    listed = ",".join(
        f"{name}={text.translate(_IN_PROPERTY)}" for name, text in properties.items() if text
    )
    level = "error" if finding.is_error else "warning"
    return f"::{level} {listed}::{finding.message.translate(_IN_MESSAGE)}"
