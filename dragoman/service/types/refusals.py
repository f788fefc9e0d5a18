"""Why the service turns a request down. Each has its own HTTP status."""

from dragoman.model.failures import DragomanError


class UnauthenticatedError(DragomanError):
    """The token or signature is missing or wrong."""


class ForbiddenError(DragomanError):
    """The caller is known, but may not do this."""


class NotFoundError(DragomanError):
    """There is no such thing, or it belongs to another account."""


class ConflictError(DragomanError):
    """The request does not fit the present state of things."""


class InvalidError(DragomanError):
    """The request is wrong in itself."""
