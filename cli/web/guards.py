"""What every request has to pass, and who has sent it."""

import ipaddress
import re
import secrets
from contextlib import suppress
from urllib.parse import urlsplit

from flask import Response, abort, current_app, g, request

from .classroom import Classroom

COOKIE = "twentyone"
COOKIE_SECONDS = 365 * 24 * 3600
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self';"
        " connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def classroom() -> Classroom:
    found: Classroom = current_app.config["CLASSROOM"]
    return found


def is_same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode("utf-8", "replace"), secret.encode())


def _is_known_host() -> bool:
    """A name that someone else has pointed at this machine would give their pages our answers."""
    with suppress(ValueError):
        name = urlsplit(f"//{request.host}").hostname or ""
        is_ours = name in ("localhost", current_app.config["HOST"].lower())
        return is_ours or bool(ipaddress.ip_address(name))
    return False


def admit() -> None:
    """Sets `g.owner`, which says whose games these are, and `g.form_token` for their forms."""
    if not _is_known_host():
        abort(403, "This table does not go by that name. Use the link that it printed.")
    sent = request.cookies.get(COOKIE, "")
    g.cookie = sent if re.fullmatch("[0-9a-f]{32}", sent) else secrets.token_hex(16)
    g.owner, g.form_token = (
        classroom().store.sign(use, g.cookie).hex() for use in ("owner", "form")
    )
    if request.method != "POST":
        return
    origin, site = request.headers.get("Origin"), request.headers.get("Sec-Fetch-Site")
    has_other_origin = origin and origin.partition("://")[2] != request.host
    if site in ("cross-site", "same-site") or has_other_origin:
        abort(403, "That form came from another site, so nothing was played.")
    if not is_same(request.form.get("token", ""), g.form_token):
        abort(403, "That form is not from this browser's page. Allow cookies, and start again.")


def finish(response: Response) -> Response:
    response.headers.update(HEADERS)
    if request.endpoint != "static":
        response.headers["Cache-Control"] = "no-store"
        if "cookie" in g and g.cookie != request.cookies.get(COOKIE):
            response.set_cookie(COOKIE, g.cookie, COOKIE_SECONDS, httponly=True, samesite="Lax")
    return response
