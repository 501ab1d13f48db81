import pytest

from bot.github import api, comments
from bot.github.client import GitHub
from bot.settings import Settings


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(api, "RETRY_PAUSES", (0, 0))
    monkeypatch.setattr(comments, "RETRY_PAUSES", (0, 0))


@pytest.fixture
def issue(github):
    return github.repository("acme/models").add_issue("Crash", "It fails.")


@pytest.fixture
def connect(github, issue):
    return lambda auth="token": GitHub(Settings(**github.settings(auth))).repository("acme/models")


@pytest.fixture
def repository(connect):
    return connect()
