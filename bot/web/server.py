"""The web app under gunicorn."""

import logging
import socket

from flask import Flask
from gunicorn.app.base import BaseApplication
from gunicorn.glogging import Logger

from bot.settings import Settings
from bot.web.app import create_app


class _RootLogger(Logger):  # type: ignore[misc]
    def setup(self, config: object) -> None:
        """Leave gunicorn's lines to the service's own handler."""
        self.loglevel = logging.WARNING
        self.error_log.propagate = True


class WebServer(BaseApplication):  # type: ignore[misc]
    def __init__(self, settings: Settings, listener: socket.socket, web_only: bool) -> None:
        self._settings = settings
        self._listener = listener
        self._web_only = web_only
        super().__init__()

    def load_config(self) -> None:
        options = {
            "bind": f"fd://{self._listener.detach()}",
            # One process: a request only waits for the database, and the metrics stay whole.
            "workers": 1,
            "worker_class": "gthread",
            "threads": 16,
            "graceful_timeout": 10,
            "control_socket_disable": True,
            "logger_class": _RootLogger,
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> Flask:
        return create_app(self._settings, self._web_only)
