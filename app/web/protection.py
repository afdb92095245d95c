"""Keeping other web sites away from a library that has no login."""

import ipaddress
import os
from urllib.parse import urlsplit

from flask import Blueprint, Response, abort, request

blueprint = Blueprint("protection", __name__)

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; "
    "base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",  # the address holds the user's question
}


@blueprint.before_app_request
def refuse_other_hosts() -> None:
    """A hostile page can point its own name at this machine and read the answers. It cannot with an address."""
    host = urlsplit(f"//{request.host}").hostname or ""
    allowed = {"localhost", *os.environ.get("LITLATTICE_HOSTS", "").lower().replace(",", " ").split()}
    if host not in allowed and not _is_address(host):
        abort(
            400,
            f"This server does not answer to the name {host}. Its owner can add that to LITLATTICE_HOSTS.",
        )


@blueprint.after_app_request
def add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response


def _is_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True
