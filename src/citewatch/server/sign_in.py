"""Signing a browser in to `serve`'s server.

A link ends up in logs, in the browser's history and on its command line. So it holds no password, only a
ticket that gets the password once.
"""

import base64
import hashlib
import json
import secrets
import time
from pathlib import Path

from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from citewatch.server.shared import SharedServer
from citewatch.storage.private import create_file, make_folder

TICKET_SECONDS = 3600
_PATH = "/sign-in"
_NO_STORE = {"cache-control": "no-store"}
# Both of Prefect's UIs look in local storage, which belongs to one port. A cookie would go to them all.
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>Sign in to citewatch</title>
<p hidden>This link has been used, or is too old. For a new one, run: <code>citewatch ui</code></p>
<script type="module">
const key = "prefect-password";
addEventListener("hashchange", () => location.reload());
const reply = await fetch(location.pathname, {method: "POST", headers: {ticket: location.hash.slice(1)}});
if (reply.ok) localStorage.setItem(key, await reply.text());
const headers = {authorization: `Basic ${localStorage.getItem(key)}`};
if (reply.ok || (await fetch("/api/admin/version", {headers})).ok) location.replace(UI_PATH);
else document.querySelector("p").hidden = false;
</script>
</html>
"""


def new_link(server: SharedServer) -> str:
    """Returns an address that signs one browser in. The ticket is in the fragment, which no proxy logs."""
    ticket = secrets.token_urlsafe(24)
    make_folder(server.tickets)
    create_file(_file_of(ticket, server)).close()
    return f"{server.origin}{_PATH}#{ticket}"


def with_sign_in(app: ASGIApp, server: SharedServer, password: str, ui_path: str) -> ASGIApp:
    def reply(request: Request) -> Response:
        if request.method != "POST":
            return HTMLResponse(_PAGE.replace("UI_PATH", json.dumps(ui_path)), headers=_NO_STORE)
        if _redeem(request.headers.get("ticket", ""), server):
            return PlainTextResponse(base64.b64encode(password.encode()), headers=_NO_STORE)
        return Response(status_code=401)

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        is_ours = scope["type"] == "http" and scope["path"] == _PATH
        await (reply(Request(scope)) if is_ours else app)(scope, receive, send)

    return serve


def _redeem(ticket: str, server: SharedServer) -> bool:
    """Returns whether it was good. It is not from now on."""
    file = _file_of(ticket, server)
    try:
        age = time.time() - file.stat().st_mtime
        file.unlink()
    except FileNotFoundError:
        return False
    return age < TICKET_SECONDS


def _file_of(ticket: str, server: SharedServer) -> Path:
    return server.tickets / hashlib.sha256(ticket.encode()).hexdigest()
