"""A stand-in for a service that tests cannot reach, over real HTTP on loopback."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

DROP = object()
"""Closes the connection with no reply."""


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    headers: Message
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class StandIn:
    """`respond` returns DROP, or (status, JSON body) with optional headers."""

    def __init__(self):
        self.requests = []
        stand_in = self

        class Handler(BaseHTTPRequestHandler):
            def answer(self):
                length = int(self.headers.get("content-length", 0))
                body = self.rfile.read(length)
                if len(body) < length:  # The sender died part-way.
                    return
                request = stand_in.understood(Request(self.command, self.path, self.headers, body))
                stand_in.requests.append(request)
                if (reply := stand_in.respond(request)) is not DROP:
                    with suppress(ConnectionError):
                        self.reply(*reply)

            def reply(self, status, document, headers=None):
                content = b"" if document is None else json.dumps(document).encode()
                self.send_response(status)
                usual = {"Content-Type": "application/json", "Content-Length": len(content)}
                for name, value in (usual | (headers or {})).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(content)

            do_GET = do_POST = do_PUT = do_DELETE = answer  # noqa: N815

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.socket.listen(1024)  # The usual backlog of 5 makes a burst wait a second.
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def understood(self, request):
        """What `requests` keeps, and `respond` is given."""
        return request

    def respond(self, request):
        raise NotImplementedError
