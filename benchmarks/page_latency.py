"""How fast the webhook answers while the operator's page takes a model and diagnoses it.

    .venv/bin/python -m benchmarks.page_latency MODEL

One sender posts a delivery every 20 ms: before the upload, during it, and during the trial.
"""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from benchmarks.service_latency import send_all, signed_requests
from tests.support.fake_github import FakeGitHub
from tests.support.operator_page import TOKEN, field
from tests.support.service import Service


def measure(name, service, goes_on):
    acks = []
    while goes_on(len(acks)):
        acks += send_all(service.url, list(signed_requests(service.github, 1)))
        time.sleep(0.02)
    median, worst = 1000 * statistics.median(acks), 1000 * max(acks)
    print(f"{name}: median {median:.0f} ms, worst {worst:.0f} ms, of {len(acks)}", flush=True)


def run(service, model):
    process = service.serve(github_token=None)  # With no worker, only the trial competes.
    csrf = field(service.get(f"/?token={TOKEN}").text, "csrf")
    web = process.child("web").children()[0]
    measure("idle", service, lambda sent: sent < 100)
    before = web.memory_info().rss

    (cookie,) = service.http.cookies
    argv = ["curl", "--silent", "--noproxy", "*", "--cookie", f"{cookie.name}={cookie.value}"]
    argv += ["--form", f"csrf={csrf}", "--form", f"files=@{model}", "--output", os.devnull]
    argv += ["--write-out", "%{redirect_url}", f"{service.url}/operator/trials"]
    with subprocess.Popen(argv, stdout=subprocess.PIPE, text=True) as upload:
        measure("upload", service, lambda sent: not sent or upload.poll() is None)
        trial = upload.stdout.read().removeprefix(service.url)
    measure(
        "trial",
        service,
        lambda sent: not sent or sent % 10 or "data-live" in service.get(trial).text,
    )
    assert "Done in" in service.get(trial).text
    print(f"web process: {before / 1e6:.0f} MB before, {web.memory_info().rss / 1e6:.0f} MB after")
    print(f"model: {model.stat().st_size / 1e6:.0f} MB; load average: {os.getloadavg()[0]:.1f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("model", type=Path)
    model = parser.parse_args().model
    with (
        tempfile.TemporaryDirectory() as folder,
        FakeGitHub() as github,
        Service(github, Path(folder), auth="token", operator_token=TOKEN) as service,
    ):
        run(service, model)


if __name__ == "__main__":
    main()
