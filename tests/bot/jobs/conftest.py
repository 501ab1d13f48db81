import pytest

from tests.support.fake_github import FakeGitHub
from tests.support.postgres import DATABASES, database_url
from tests.support.service import Service


@pytest.fixture(scope="module", params=DATABASES)
def installation(request, tmp_path_factory):
    """Settings, a fake GitHub and a database of each kind, with nothing running yet."""
    folder = tmp_path_factory.mktemp(request.param)
    with (
        FakeGitHub() as github,
        database_url(request.param) as url,
        Service(github, folder, database_url=url, lease_seconds=2) as service,
    ):
        yield service
