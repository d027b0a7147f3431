"""The web server. It answers only this machine, only its own page, and only at an address that holds its token.

The token is the first part of every path. A cookie would also go to whatever else listens on this machine.
"""

import logging
import secrets
import socket
import threading
import time
from collections.abc import Callable, Mapping
from typing import Any, Self

import msgspec
import waitress
from flask import Flask, Response, abort, request
from pydantic import ValidationError, validate_call
from waitress import wasyncore
from werkzeug.exceptions import HTTPException

from kbbuilder.errors import InputError, KbError, ServerError, UsageError

log = logging.getLogger(__name__)

Handlers = Mapping[str, Callable[..., object]]
"""By name. A request's fields are a handler's arguments, checked against its annotations."""

LOOPBACK = "127.0.0.1"
THREADS = 8
MAX_REQUEST_BYTES = 1_000_000


def application(token: str, page: str, policy: str, reads: Handlers, changes: Handlers) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["TRUSTED_HOSTS"] = [LOOPBACK, "localhost"]
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
    reads, changes = ({name: validate_call(call) for name, call in own.items()} for own in (reads, changes))

    @app.before_request
    def guard() -> None:
        is_foreign = request.origin not in (None, f"http://{request.host}")
        is_fetched_elsewhere = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
        if is_foreign or (is_fetched_elsewhere and request.endpoint != "front"):
            abort(403, "Only kbbuilder's own page may use this server.")
        if not secrets.compare_digest(request.path.split("/")[1].encode(), token.encode()):
            abort(403, "Open the whole address that `kbbuilder serve` printed. It is new each time the server starts.")

    @app.get("/<_>/")
    def front(_: str) -> str:
        return page

    @app.get("/<_>/get/<name>")
    def read(_: str, name: str) -> Response:
        return _json(reads.get(name, _unknown)(**request.args.to_dict()))

    @app.post("/<_>/do/<name>")
    def change(_: str, name: str) -> Response:
        if not isinstance(fields := request.get_json(), dict):
            abort(400, "The request must be a JSON object.")
        return _json(changes.get(name, _unknown)(**fields))

    @app.errorhandler(Exception)
    def explain(error: Exception) -> Response:
        status, message = _explained(error)
        if request.endpoint in ("read", "change"):
            return _json({"error": message}, status)
        return Response(message, status, mimetype="text/plain")

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = f"{policy}; frame-ancestors 'none'"
        response.headers["Cross-Origin-Resource-Policy"] = "same-origin"
        response.headers["Referrer-Policy"] = "same-origin"
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Cache-Control"] = "no-store"
        return response

    return app


def _unknown(**_: object) -> None:
    abort(404)


def _json(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, mimetype="application/json")


def _explained(error: Exception) -> tuple[int, str]:
    if isinstance(error, HTTPException):
        return error.code or 500, str(error.description)
    if isinstance(error, ValidationError):
        return 400, "; ".join(f"{'.'.join(map(ascii, each['loc']))}: {each['msg']}" for each in error.errors())
    if isinstance(error, KbError):
        words = str(error).encode(errors="replace").decode()
        return 400 if isinstance(error, InputError | UsageError) else 503, words[:1].upper() + words[1:]
    log.error("A request failed: %r", error, exc_info=error)
    return 500, f"kbbuilder failed on this: {error!a}"


class Site:
    """A running `serve`, at `url`. It stops at `close`, at the end of a `with` block, or with the process."""

    def __init__(self, make_application: Callable[[str], Flask], port: int, on_close: Callable[[], None]) -> None:
        if not 0 <= port < 2**16:
            raise UsageError(f"there is no port {port}; give one up to 65535, or 0 for any that is free")
        token = secrets.token_urlsafe(24)
        self._sockets: dict[int, Any] = {}
        self._on_close = on_close
        try:
            listener = socket.create_server((LOOPBACK, port))
        except OSError as error:
            raise ServerError(f"cannot listen on port {port}: {error.strerror}; choose another, or none") from error
        self.url = f"http://{LOOPBACK}:{listener.getsockname()[1]}/{token}/"
        limits = {"threads": THREADS, "max_request_body_size": MAX_REQUEST_BYTES}
        self._server = waitress.create_server(make_application(token), self._sockets, sockets=[listener], **limits)
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        self._thread = threading.Thread(target=self._server.run, daemon=True)
        self._thread.start()

    def __repr__(self) -> str:
        return f"Site({self.url!r})"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def wait(self) -> None:
        """Block until it is closed, or until Ctrl-C."""
        while self._thread.is_alive():
            time.sleep(0.5)

    def close(self) -> None:
        if self._thread.is_alive():
            self._server.task_dispatcher.shutdown()
            self._server.trigger.pull_trigger(lambda: wasyncore.close_all(self._sockets))
            self._thread.join()
            self._on_close()
