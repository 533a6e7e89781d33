"""Gunicorn's settings, for `serve`."""

from typing import Any

from drugreviews.processes import end_with_parent

wsgi_app = "drugreviews.wsgi"
preload_app = True
threads = 8
# By default it drops an idle connection after two seconds, just as a quick coder sends the next review.
keepalive = 75
graceful_timeout = 3
control_socket_disable = True
loglevel = "warning"


def post_fork(server: Any, worker: Any) -> None:
    """Left to itself, the child of a killed server keeps the port for seconds, and a restart fails."""
    end_with_parent(server.pid)
