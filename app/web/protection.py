"""Keeping other web sites away from a library that has no login."""

import ipaddress
import os
import re

from flask import Blueprint, Response, abort, request

blueprint = Blueprint("protection", __name__)

_YASGUI_STYLE = "'sha256-zCK2EVMoPc04mRF/g5CotUvxbJPWS+8V0b+s9ptqQIk='"  # the one fixed sheet that its table inserts
_POLICY = (
    f"default-src 'none'; script-src 'self'; style-src 'self' {_YASGUI_STYLE}; img-src 'self' data:; "
    "font-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",  # the address holds the user's question
}


@blueprint.before_app_request
def refuse_other_hosts() -> None:
    """A hostile page can point its own name at this machine and read the answers. It cannot with an address."""
    host = re.sub(r":\d*$", "", request.host).strip("[]").lower()
    allowed = {"localhost", *os.environ.get("LITLATTICE_HOSTS", "").lower().replace(",", " ").split()}
    if host not in allowed and not _is_address(host):
        abort(400, f"This server does not answer to the name {host!r}. Its owner can add that to LITLATTICE_HOSTS.")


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
