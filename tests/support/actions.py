"""The environment that a GitHub Actions runner gives a step."""

import json

from tests.support.fake_github import shapes
from tests.support.service import environment


def event_of(issue, action="opened", comment=None):
    """The name and payload of an event. Unlike an App's, it names no installation."""
    payload = {
        "action": action,
        "issue": shapes.issue(issue),
        "repository": shapes.repository(issue.repository),
        "sender": shapes.user(issue.github, (comment or issue).author),
    }
    if comment:
        return "issue_comment", payload | {"comment": shapes.comment(comment)}
    return "issues", payload


def runner_environment(repository, folder, name, payload):
    (folder / "event.json").write_text(json.dumps(payload))
    (folder / "summary.md").write_text("")
    return environment(extra_download_origins=repository.github.url) | {
        "GITHUB_API_URL": repository.github.url,
        "GITHUB_EVENT_NAME": name,
        "GITHUB_EVENT_PATH": str(folder / "event.json"),
        "GITHUB_REPOSITORY": repository.name,
        "GITHUB_STEP_SUMMARY": str(folder / "summary.md"),
        "RUNNER_TEMP": str(folder),
    }
