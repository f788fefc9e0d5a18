"""Which build gets new work."""

from collections.abc import Sequence


def elect(
    current: str | None, serving: Sequence[str], *, rolled_out: str | None, newcomer: str | None
) -> str | None:
    """`serving` are the builds whose workers take new work, oldest first.

    On Kubernetes a build takes over when it is `rolled_out`. Elsewhere it does as a `newcomer`,
    when its worker starts, unless it is older: that is an old worker restarting, not a release.
    """
    if rolled_out in serving:
        return rolled_out
    if current is None or current not in serving:
        return serving[-1] if serving else current
    if newcomer in serving[serving.index(current) :]:
        return newcomer
    return current
