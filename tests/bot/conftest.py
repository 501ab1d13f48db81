import pytest

from tests.support.fake_github import FakeGitHub
from tests.support.service import Service


@pytest.fixture(scope="session")
def service(tmp_path_factory):
    """`onnx-triage serve` as a GitHub App, shared by all tests.

    Each test takes a new repository from `service.github.repository()`.
    """
    with FakeGitHub() as github, Service(github, tmp_path_factory.mktemp("service")) as service:
        service.skip_daily_job()
        service.serve()
        yield service


@pytest.fixture
def github(request):
    """The fake GitHub: the service's in a test that uses the service, or else a new one."""
    if "service" not in request.fixturenames:
        with FakeGitHub() as github:
            yield github
        return
    github = request.getfixturevalue("service").github
    yield github
    github.faults.clear()
    github.page_size = 100
