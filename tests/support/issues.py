"""Issue texts with known answers, and what the bot has done about them on the fake GitHub."""

from tests.support.models import CASES
from tests.support.reporting import zipped

LOADING_ERROR = (
    "[ONNXRuntimeError] : 1 : FAIL : Load model from model.onnx failed: "
    "Unsupported model IR version: 11, max supported IR version: 10"
)
SETUP_ERROR = (
    "Failed to load library libonnxruntime_providers_cuda.so with error: "
    "libcudnn.so.9: cannot open shared object file: No such file or directory"
)
UNKNOWN_ERROR = "[ONNXRuntimeError] : 1 : FAIL : Something odd happened"  # It gets a question.


def zipped_model(case):
    return zipped(CASES[case].build().SerializeToString())


def configured(github, settings):
    """A new repository with this `.github/onnx-triage.yml`."""
    repository = github.repository()
    repository.files[".github/onnx-triage.yml"] = settings
    return repository


def said(issue):
    """The bot's comments, without their markers."""
    return [comment.body.partition("\n")[2] for comment in issue.bot_comments]


def reactions(comment):
    return [
        content for login, content in comment.reactions if login in comment.issue.github.bot_logins
    ]


def writes(repository):
    prefix = f"/repos/{repository.name}/"
    requests = repository.github.requests
    return [r for r in requests if r.method != "GET" and r.path.startswith(prefix)]


def downloads(github, link):
    """How often an attachment was asked for."""
    return sum(f"{request.path})" in link for request in github.requests)
