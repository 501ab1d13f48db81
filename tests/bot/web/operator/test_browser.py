"""A new operator's first five minutes, in headless Chromium, against `onnx-triage serve`."""

import shutil

import onnxruntime
import pytest
from playwright.sync_api import sync_playwright

from diagnostics.lab.sandbox import SandboxUnavailable, find_sandbox
from tests.support.reporting import ERROR

QUIET = "gpu quic background-networking component-update sync"
DROP = """(text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "error.log"));
    document.dispatchEvent(new DragEvent("drop", {dataTransfer}));
}"""


@pytest.fixture
def page():
    chromium = next(filter(None, map(shutil.which, ["chromium", "google-chrome"])), None)
    if not chromium:
        pytest.skip("No chromium is on the PATH")
    try:
        find_sandbox()
    except SandboxUnavailable as error:
        pytest.skip(f"No sandbox: {error}")
    flags = ["--no-first-run", *(f"--disable-{feature}" for feature in QUIET.split())]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=flags)
        page = browser.new_page(viewport={"width": 360, "height": 740})
        page.set_default_timeout(90_000)
        yield page
        browser.close()


def test_try_connect_and_rerun(page, installation, github):
    process = installation.serve(operator_token=None)
    link, token = process.wait_to_say(r"page: (\S+token=(\S+))").groups()
    complaints, addresses = [], []
    page.on("console", lambda line: line.type == "error" and complaints.append(line.text))
    page.on("pageerror", complaints.append)
    page.on("request", lambda request: addresses.append(request.url))

    def press(name):
        page.get_by_role("button", name=name, exact=True).click()

    def see(text):
        page.get_by_text(text).first.wait_for()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360

    page.goto(link)
    assert page.url == f"{installation.url}/"
    page.evaluate(DROP, ERROR)
    see("error.log")
    press("Diagnose")
    see("would comment")
    page.get_by_role("link", name="Try another").click()
    press("Try an example")
    see("would comment")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download model.fixed.onnx").click()
    onnxruntime.InferenceSession(download.value.path().read_bytes())
    assert all(address.startswith(installation.url) for address in addresses)

    page.get_by_role("link", name="Connect").click()
    page.get_by_label("Public address").fill(installation.url)
    press("Create GitHub App")
    page.get_by_role("link", name="Create GitHub App for you").click()
    see("Install on repositories")

    issue = github.repository("acme/models").open_issue(body=ERROR)
    installation.wait_for(lambda: issue.comments)
    assert issue.comments[0].author == "onnx-triage[bot]"
    installation.settle()
    page.reload()
    press("Rerun acme/models#1")
    see("operator.rerun")
    page.get_by_role("link", name="See the reply on acme/models#1").last.click()
    see("Open on GitHub")

    assert complaints == []
    page.close()
    assert process.stop() == 0
    assert process.output.count(token) == 1
    assert github.webhook_secret not in process.output
    assert not list(installation.settings.trials_dir.iterdir())
