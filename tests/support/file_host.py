"""A file host on loopback. It can stand in for GitHub, Hugging Face, Drive and Dropbox too."""

import json
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from requests.adapters import HTTPAdapter
from requests_hardened.ip_filter_adapter import IPFilterAdapter


@dataclass
class Answer:
    # A callable body is sent piece by piece, with no Content-Length.
    body: bytes | Callable[[], Iterable[bytes]] = b""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)


@dataclass
class Request:
    url: str
    headers: dict[str, str]


class FileHost:
    """Serves what `add` was given. An address is a path here, or a public host's whole URL."""

    def __init__(self):
        self.requests: list[Request] = []
        self._answers: dict[str, list[Answer]] = {}
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.host = self
        self.origin = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *exc_info):
        self._server.shutdown()
        self._server.server_close()

    def add(self, address, body=b"", *, status=200, headers=None):
        """Returns the URL. Answers added for one address come in turn, and the last one stays."""
        url = self.origin + address if address.startswith("/") else address
        self._answers.setdefault(url, []).append(Answer(body, status, headers or {}))
        return url

    def add_redirect(self, address, location):
        return self.add(address, status=302, headers={"Location": location})

    def add_page(self, address, html):
        return self.add(address, html.encode(), headers={"Content-Type": "text/html"})

    def add_json(self, address, content, headers=None):
        return self.add(address, json.dumps(content).encode(), headers=headers)

    def add_download(self, address, name, body):
        disposition = f'attachment; filename="{name}"'.encode().decode("latin-1")
        return self.add(address, body, headers={"Content-Disposition": disposition})

    @property
    def urls(self):
        return [request.url for request in self.requests]

    def answer(self, request):
        self.requests.append(request)
        answers = self._answers.get(request.url, [Answer(status=404)])
        return answers.pop(0) if len(answers) > 1 else answers[0]


def sender_to(origin):
    """A replacement for `IPFilterAdapter.send` that takes public hosts' requests to a FileHost."""

    def send(adapter: IPFilterAdapter, request, **options):
        public = urlsplit(request.url)
        request.headers["X-Public-Origin"] = f"{public.scheme}://{public.netloc}"
        request.url = origin + request.path_url
        return HTTPAdapter().send(request, **options)

    return send


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        host = self.server.host
        url = self.headers.get("X-Public-Origin", host.origin) + self.path
        answer = host.answer(Request(url, dict(self.headers)))
        whole = isinstance(answer.body, bytes)
        headers = {"Content-Length": str(len(answer.body))} if whole else {}
        try:
            self.send_response(answer.status)
            for name, value in (headers | answer.headers).items():
                self.send_header(name, value)
            self.end_headers()
            for piece in [answer.body] if whole else answer.body():
                self.wfile.write(piece)
        except ConnectionError:
            pass  # The client met one of its caps.

    def log_message(self, *args):
        pass
