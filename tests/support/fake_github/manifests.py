"""The manifest flow: the page where a person confirms a new App, and the trade of its code."""

import json
import secrets
from urllib.parse import urlencode

from flask import abort, render_template_string, request

from tests.support.fake_github import shapes

_CONFIRM = (
    '<link rel="icon" href="data:,"><a href="{{ back }}">Create GitHub App for {{ owner }}</a>'
)


def add_routes(app, github):
    @app.post("/settings/apps/new")
    @app.post("/organizations/<organisation>/settings/apps/new")
    def confirm(organisation=None):
        manifest = json.loads(request.form["manifest"])
        if not (manifest.get("url") and manifest["hook_attributes"].get("url")):
            abort(422)
        if len(manifest["name"]) > 34:
            abort(422)
        code = secrets.token_hex(20)
        github.manifests[code] = (organisation, manifest)
        query = urlencode({"code": code, "state": request.args.get("state", "")})
        back = f"{manifest['redirect_url']}?{query}"
        return render_template_string(_CONFIRM, back=back, owner=organisation or "you")

    @app.post("/app-manifests/<code>/conversions")
    def convert(code):
        if fault := github.take_fault("POST", request.path):
            return {"message": fault.message}, fault.status
        _, manifest = github.manifests.pop(code, None) or abort(404)
        github.hook_url = manifest["hook_attributes"]["url"]
        github.app_permissions = manifest["default_permissions"]
        github.app_events = manifest["default_events"]
        github.webhook_secret = secrets.token_hex(20)
        return {
            **shapes.app(github),
            "html_url": f"{github.url}/apps/{github.app_slug}",
            "client_id": "Iv1.fake",
            "client_secret": secrets.token_hex(20),
            "webhook_secret": github.webhook_secret,
            "pem": github.private_key,
        }, 201
