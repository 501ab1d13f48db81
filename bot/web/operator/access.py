"""Who may use the page. No address is trusted: a tunnel makes every visitor look local."""

import hmac
import secrets
from collections.abc import Mapping
from datetime import timedelta

from flask import Flask, Response, g, redirect, render_template, request, session, url_for
from flask.sessions import SecureCookieSessionInterface
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import Forbidden

SESSION_LIFETIME = timedelta(hours=12)

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; frame-ancestors 'none'; form-action {}"
)
_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "strict-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}
_FORGED = "This form is out of date, or came from another site. Reload the page and try again."


class _Sessions(SecureCookieSessionInterface):
    def get_cookie_secure(self, app: Flask) -> bool:
        # Forging the header can only make one's own cookie stricter.
        return request.headers.get("X-Forwarded-Proto", request.scheme).startswith("https")


class Gate:
    """Trades the operator token for a signed cookie. A new token ends every session."""

    def __init__(self, app: Flask, token: str) -> None:
        self._token = token
        app.secret_key = hmac.digest(token.encode(), b"session", "sha256")
        app.session_interface = _Sessions()
        # Browsers share cookies between ports, so each service on a host needs its own name.
        suffix = hmac.digest(token.encode(), b"cookie", "sha256").hex()[:4]
        app.config.update(
            SESSION_COOKIE_NAME=f"onnx-triage-{suffix}",
            SESSION_COOKIE_SAMESITE="Lax",  # Not Strict: GitHub sends the browser back here.
            PERMANENT_SESSION_LIFETIME=SESSION_LIFETIME,
        )

    def admit(self) -> ResponseReturnValue | None:
        """None lets the request through."""
        if request.endpoint in ("operator.static", "operator.sign_in"):
            return None
        if request.endpoint == "operator.home" and "token" in request.args:
            return self.sign_in(request.args["token"])
        if "csrf" not in session:
            return render_template("sign_in.html", is_wrong=False), 401
        if request.method == "POST":
            if request.headers.get("Sec-Fetch-Site", "same-origin") != "same-origin":
                raise Forbidden(_FORGED)
            if request.endpoint != "operator.try.start":  # It streams its form, then checks it.
                require_own_form(request.form)
        return None

    def sign_in(self, token: str) -> ResponseReturnValue:
        if not is_same_secret(token.strip(), self._token):
            return render_template("sign_in.html", is_wrong=True), 401
        session.setdefault("csrf", secrets.token_urlsafe(24))
        return redirect(url_for("operator.home"), 303)  # The token leaves the address bar.


def require_own_form(form: Mapping[str, str]) -> None:
    if not is_same_secret(form.get("csrf", ""), session["csrf"]):
        raise Forbidden(_FORGED)


def is_same_secret(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), expected.encode())


def allow_form_to(origin: str) -> None:
    """Let a form in this one response be sent to another site."""
    g.form_origin = origin


def protect(response: Response) -> Response:
    targets = f"'self' {g.get('form_origin', '')}".strip()
    response.headers["Content-Security-Policy"] = _POLICY.format(targets)
    response.headers.update(_HEADERS)
    if request.endpoint != "operator.static":
        response.headers["Cache-Control"] = "no-store"
    return response
