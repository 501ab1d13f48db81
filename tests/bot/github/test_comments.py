import pytest

from bot.github.comments import REPLY, keep_comment, own_comments


@pytest.mark.parametrize("auth", ["token", "app", "actions"])
def test_the_reply_is_posted_once_then_edited_only_when_it_differs(github, connect, issue, auth):
    changes = [keep_comment(connect(auth), 1, REPLY, text)[0] for text in ("A", "A\r\n", "B")]
    assert changes == ["posted", "unchanged", "edited"]
    assert [comment.body for comment in issue.comments] == ["<!-- onnx-triage:reply -->\nB"]
    assert sum(request.method == "PATCH" for request in github.requests) == 1


@pytest.mark.parametrize("after", [False, True])
@pytest.mark.parametrize("status", [0, 502])
def test_a_failed_post_leaves_exactly_one_reply(github, repository, issue, status, after):
    github.fail("POST", "/comments", status=status, after=after)
    keep_comment(repository, 1, REPLY, "A")
    assert len(issue.comments) == 1


@pytest.mark.parametrize("author", ["reporter", "another[bot]"])
def test_a_pasted_marker_does_not_make_a_comment_the_bots(repository, issue, author):
    pasted = issue.comment("<!-- onnx-triage:reply -->\nMine", by=author)
    assert keep_comment(repository, 1, REPLY, "A")[0] == "posted"
    assert pasted.body.endswith("Mine")


def test_the_owner_of_the_token_can_quote_the_reply(github, repository, issue):
    issue.comment("> <!-- onnx-triage:reply -->\nI disagree.", by=github.token_login)
    assert own_comments(repository, repository.comments(1)) == []


def test_the_reply_is_found_on_a_later_page(github, repository, issue):
    github.page_size = 2
    for _ in range(5):
        issue.comment("Me too", by="bystander")
    keep_comment(repository, 1, REPLY, "A")
    assert keep_comment(repository, 1, REPLY, "A")[0] == "unchanged"


def test_a_copy_from_a_late_post_is_removed(github, repository, issue):
    first, _ = (issue.comment("<!-- onnx-triage:reply -->\nA", github.token_login) for _ in "12")
    keep_comment(repository, 1, REPLY, "A")
    assert issue.comments == [first]


def test_state_comes_back_whole_and_cannot_end_the_marker(repository, issue):
    state = {"label": "a --> b\n} --!> ü", "runs": [1, 2]}
    keep_comment(repository, 1, "note-7", "Text", state)
    [own] = own_comments(repository, repository.comments(1))
    assert (own.state, own.text) == (state, "Text")
    assert issue.comments[0].body.count(">") == 1
