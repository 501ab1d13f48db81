import pytest

from bot.web.app import create_app
from tests.support.operator_page import TOKEN, Operator
from tests.support.service import Service


@pytest.fixture
def installation(github, tmp_path):
    """A new one, with no credentials."""
    nothing = {"github_token": None, "webhook_secret": None}
    with Service(github, tmp_path, auth="token", operator_token=TOKEN, **nothing) as service:
        yield service


@pytest.fixture
def app(installation):
    return create_app(installation.settings)


@pytest.fixture
def operator(app):
    return Operator(app)


@pytest.fixture
def web_only(installation):
    return Operator(create_app(installation.settings, web_only=True))
