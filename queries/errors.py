"""Failures of a query that the site tells apart."""

from corpus.errors import RequestError


class NotFoundError(RequestError):
    """The request is well formed, but the library does not hold what it names."""
