"""Trying a request again when the network or the server fails for a moment."""

from collections.abc import Callable
from http import HTTPStatus
from typing import TypeVar

import tenacity

T = TypeVar("T")

ATTEMPTS = 4
FIRST_WAIT = 1.0  # seconds; it doubles each time


class PassingError(Exception):
    """A failure that may be gone in a moment. The message is its cause."""


def may_pass(status: int) -> bool:
    return status >= 500 or status in (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)


def patiently(request: Callable[[], T]) -> T:
    return tenacity.Retrying(
        retry=tenacity.retry_if_exception_type(PassingError),
        stop=tenacity.stop_after_attempt(ATTEMPTS),
        wait=tenacity.wait_exponential(FIRST_WAIT),
        reraise=True,
    )(request)
