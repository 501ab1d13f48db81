"""A GitHub on loopback: the REST API, attachments and webhook deliveries.

    with FakeGitHub() as github:
        issue = github.repository("acme/models").open_issue("Crash", github.attach("m.zip", data))
        issue.comment("/triage rerun", by="maintainer")
        github.fail("POST", "/comments$", status=502, after=True)

What people do is a method call; what the bot does comes over HTTP. Both send webhooks once
`hook_url` is set.
"""

from tests.support.fake_github.server import FakeGitHub

__all__ = ["FakeGitHub"]
