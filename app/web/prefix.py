"""Serving under a path, such as /literature, behind a proxy."""

import os
import re
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from corpus.errors import LitLatticeError

_PATH = re.compile(r"(/[\w~-][\w.~-]*)+", re.ASCII)


def under_prefix(application: WSGIApplication) -> WSGIApplication:
    """The prefix is LITLATTICE_PREFIX or the proxy's X-Forwarded-Prefix. The proxy may strip it or leave it."""
    configured = os.environ.get("LITLATTICE_PREFIX", "").rstrip("/")
    if configured and not _PATH.fullmatch(configured):
        raise LitLatticeError(f"LITLATTICE_PREFIX: {configured!r} is not a path. Give one such as /literature.")

    def prefixed(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        prefix = configured or environ.get("HTTP_X_FORWARDED_PREFIX", "").rstrip("/")
        if _PATH.fullmatch(prefix) and not environ.get("SCRIPT_NAME"):
            path = environ.get("PATH_INFO", "")
            if path == prefix or path.startswith(f"{prefix}/"):
                environ["PATH_INFO"] = path.removeprefix(prefix) or "/"
            environ["SCRIPT_NAME"] = prefix
        return application(environ, start_response)

    return prefixed
