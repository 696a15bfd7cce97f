"""The test run's Prefect server under a name that is not this machine's, through a proxy that keeps all it is sent."""

import re
import threading
from contextlib import suppress
from itertools import cycle
from socket import SHUT_RDWR, create_connection
from socketserver import StreamRequestHandler, ThreadingTCPServer
from urllib.parse import urlsplit

ORIGIN = "http://prefect.test"


class RemotePrefect(ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, api):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.real = urlsplit(api.url)
        self.received = []
        self.env = {
            "HTTP_PROXY": f"http://127.0.0.1:{self.server_address[1]}",
            "PREFECT_API_URL": f"{ORIGIN}/api",
            "PREFECT_API_AUTH_STRING": api.password,
        }
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def take(self):
        """Each request and WebSocket message since the last call."""
        taken, self.received = self.received, []
        return [message.decode(errors="replace") for message in taken]

    def close(self):
        self.shutdown()
        self.server_close()


class _Relay(StreamRequestHandler):
    def handle(self):
        real = self.server.real
        with suppress(OSError), create_connection((real.hostname, real.port)) as server:
            threading.Thread(target=self._pass_back, args=(server,), daemon=True).start()
            while head := self._head():
                if head.startswith("CONNECT"):
                    self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
                    continue
                length = re.search(r"(?im)^content-length: (\d+)", head)
                body = self.rfile.read(int(length[1]) if length else 0)
                self.server.received.append(head.encode() + body)
                head = re.sub(r"(?im)^host: [^\r]*", f"Host: {real.netloc}", head.replace(ORIGIN, "", 1))
                # Without extensions, messages are not compressed.
                server.sendall(re.sub(r"(?im)^sec-websocket-extensions: .*\n", "", head).encode() + body)
                if "upgrade: websocket" in head.lower():
                    self._pass_frames(server)
            server.shutdown(SHUT_RDWR)

    def _head(self):
        lines = []
        while (line := self.rfile.readline()).strip():
            lines.append(line)
        return b"".join([*lines, line]).decode()

    def _pass_frames(self, server):
        while start := self.rfile.read(2):
            size = start[1] & 127
            long_size = self.rfile.read({126: 2, 127: 8}.get(size, 0))
            mask = self.rfile.read(4)
            masked = self.rfile.read(int.from_bytes(long_size) or size)
            self.server.received.append(bytes(byte ^ key for byte, key in zip(masked, cycle(mask))))
            server.sendall(start + long_size + mask + masked)

    def _pass_back(self, server):
        with suppress(OSError):
            while data := server.recv(65536):
                self.connection.sendall(data)
            self.connection.shutdown(SHUT_RDWR)
