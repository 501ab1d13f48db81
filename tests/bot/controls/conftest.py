import pytest


@pytest.fixture
def opened(service, github):
    """Opens an issue, and waits for the bot."""

    def open_issue(body, repository=None, **fields):
        issue = (repository or github.repository()).open_issue("It fails", body, **fields)
        service.settle()
        return issue

    return open_issue


@pytest.fixture
def comment(service):
    """Comments as the reporter, or `by` someone else, and waits for the bot."""

    def post(issue, body, by=None):
        posted = issue.comment(body, by)
        service.settle()
        return posted

    return post
