"""A scripted web server on loopback."""

import json
import threading
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Request:
    method: str
    target: str
    headers: Message
    body: bytes

    @property
    def path(self):
        return urlsplit(self.target).path

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.target).query))

    @property
    def json(self):
        return json.loads(self.body)


@dataclass
class Reply:
    """`body` is bytes, text, a dict or list (sent as JSON), or an iterator of bytes (sent as it yields)."""

    body: object = b""
    status: int = 200
    type: str | None = None
    headers: dict = field(default_factory=dict)


def article(title, *paragraphs):
    text = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    return f"<!doctype html><html><head><title>{title}</title></head><body><article><h1>{title}</h1>{text}</article></body></html>"  # noqa: E501


def redirect(location, status=302):
    return Reply(status=status, headers={"Location": location})


class Site:
    """`site["/path"] = reply`: a Reply, the body of one, or a function from a Request to either."""

    def __init__(self, host="127.0.0.1"):
        self.routes = {}
        self.requests = []
        self._server = _Server((host, 0), _Handler)
        self._server.site = self
        self.origin = f"http://{host}:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def __setitem__(self, path, reply):
        self.routes[path] = reply

    def url(self, path):
        return self.origin + path

    def hits(self, path):
        return sum(request.path == path for request in self.requests)

    def close(self):
        self._server.shutdown()
        self._server.server_close()


class _Server(ThreadingHTTPServer):
    request_queue_size = 256

    def handle_error(self, request, client_address):
        """Clients hang up on purpose in these tests."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.command, self.path, self.headers, body)
        self.server.site.requests.append(request)
        reply = self.server.site.routes.get(request.path, Reply("Not found", 404))
        reply = reply(request) if callable(reply) else reply
        self._send(reply if isinstance(reply, Reply) else Reply(reply))

    do_POST = do_GET

    def _send(self, reply):
        body, media_type = reply.body, "text/html; charset=utf-8"
        if isinstance(body, dict | list):
            body, media_type = json.dumps(body), "application/json"
        if isinstance(body, str):
            body = body.encode()
        whole = isinstance(body, bytes)
        framing = {"Content-Length": len(body)} if whole else {"Connection": "close"}
        self.send_response(reply.status)
        for name, value in {"Content-Type": reply.type or media_type, **framing, **reply.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        for chunk in [body] if whole else body:
            self.wfile.write(chunk)

    def log_message(self, *args):
        pass
