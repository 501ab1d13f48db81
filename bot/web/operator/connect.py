"""Connect: creates the GitHub App, and stores what the service needs to act as it."""

import json
import logging
import secrets
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

from flask import Blueprint, flash, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import BadGateway, Conflict, Forbidden, InternalServerError

from bot.downloads.links import is_local
from bot.github.errors import GitHubError, RefusedError
from bot.settings import PREFIX, Settings, with_stored_app
from bot.stored_app import FILE_NAME, StoredApp, read_app, write_app
from bot.web.operator import manifest
from bot.web.operator.access import allow_form_to, is_same_secret

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Connection:
    settings: Settings
    app: StoredApp | None  # Only if it is the one in use.
    file: str
    github: str
    address: str  # A guess at the public address.


def describe(settings: Settings) -> Connection:
    settings = with_stored_app(settings)
    app = None
    with suppress(OSError, ValueError):  # Then the environment's credentials are in use.
        app = read_app(settings.data_dir)
    host = urlsplit(request.host_url).hostname or ""
    return Connection(
        settings=settings,
        app=app if app and app.app_id == settings.app_id else None,
        file=str(settings.data_dir / FILE_NAME),
        github=manifest.web_origin(settings.github_api_url),
        address="" if is_local(host) else f"https://{request.host}",
    )


def routes(settings: Settings, web_only: bool, show_home: Callable[..., str]) -> Blueprint:
    routes = Blueprint("connect", __name__, url_prefix="/operator/connect")
    api_url = settings.github_api_url

    @routes.before_request
    def require_need() -> None:
        if web_only:
            raise Conflict("This process is the web role alone: no worker would get the App's key.")
        if with_stored_app(settings).has_credentials:
            raise Conflict("The service has GitHub credentials already.")

    @routes.post("")
    def start() -> ResponseReturnValue:
        state = secrets.token_urlsafe(24)
        organisation = request.form.get("organisation", "").strip().removeprefix("@")
        try:
            address = manifest.public_address(request.form.get("address", ""), api_url)
            action = manifest.creation_url(api_url, organisation, state)
            _require_writable(settings)
        except manifest.FormError as error:
            return show_home(connect_form=request.form, connect_error=str(error)), 400
        session["state"] = state
        # Behind a proxy, only the browser knows the address under which it holds its cookie.
        origin = request.origin if request.origin not in (None, "null") else request.host_url
        back = f"{str(origin).rstrip('/')}{url_for('.finish')}"
        allow_form_to(manifest.web_origin(api_url))
        description = manifest.describe_app(address, organisation, back)
        return render_template("to_github.html", action=action, manifest=json.dumps(description))

    @routes.get("/finish")
    def finish() -> ResponseReturnValue:
        expected = session.get("state")
        if not (expected and is_same_secret(request.args.get("state", ""), expected)):
            raise Forbidden("This browser did not start creating that App, so it was not stored.")
        try:
            app = manifest.redeem(api_url, request.args.get("code", ""))
        except GitHubError as error:
            remedy = "Reload this page to try again."
            if isinstance(error, RefusedError):
                remedy = "A code works once, for an hour. Delete the App on GitHub and start again."
            raise BadGateway(f"{str(error).rstrip('.')}. {remedy}") from None
        try:
            write_app(settings.data_dir, app)
        except OSError as error:
            raise InternalServerError(
                f"The App's key could not be stored: {error.strerror}. "
                f"Delete the App {app.slug} on GitHub and start again."
            ) from None
        del session["state"]
        log.info("Connected as the GitHub App %s.", app.slug)
        flash(f"The App {app.slug} is created. Now install it on a repository.")
        return redirect(url_for("operator.home", _anchor="connect"), 303)

    return routes


def _require_writable(settings: Settings) -> None:
    """Find out now, as GitHub hands out the key only once."""
    try:
        settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=settings.data_dir).close()
    except OSError as error:
        raise manifest.FormError(
            f"The App's key could not be stored: {error.strerror}. Check {PREFIX}DATA_DIR."
        ) from error
