"""A stand-in for Pyroscope on the loopback interface, which can be told to misbehave."""

import json
import ssl
import threading
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit

from testbed.push_request import Profile, Refusal, read_push_request
from testbed.stacks import Stack, Stacks
from testbed.workspace import Workspace

PUSH_PATH = "/push.v1.PusherService/Push"
CPU = "process_cpu:cpu:nanoseconds:cpu:nanoseconds"
# A proxy of the machine's must not come between the tool and the stand-in.
DIRECT = {"no_proxy": "*"}


@dataclass(frozen=True)
class Answer:
    status: int
    body: str = ""
    headers: dict[str, str] = field(default_factory=dict)


ACCEPT, HANG_UP, HANG = Answer(200), Answer(0), Answer(-1)


@dataclass(frozen=True)
class Request:
    seconds: float
    target: str
    headers: dict[str, str]
    body: bytes
    answer: Answer
    profiles: list[Profile]


@dataclass(frozen=True)
class Certificate:
    authority: Path
    server: Path
    key: Path

    @staticmethod
    def make(workspace: Workspace, names: str = "IP:127.0.0.1") -> "Certificate":
        stem = workspace.new_path("")
        authority, authority_key, server, key = (stem.with_suffix(end) for end in (".ca", ".ca-key", ".pem", ".key"))
        new = ("openssl", "req", "-x509", "-noenc", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256")
        workspace.output_of(*new, "-subj", "/CN=authority", "-keyout", authority_key, "-out", authority)
        signed = ("-CA", authority, "-CAkey", authority_key, "-addext", f"subjectAltName={names}")
        workspace.output_of(*new, "-subj", "/CN=server", *signed, "-keyout", key, "-out", server)
        return Certificate(authority, server, key)


class Pyroscope(ThreadingHTTPServer):
    """It gives the `first` answers in turn, and `then` ever after. It accepts only what is valid."""

    def __init__(self, *first: Answer, then: Answer = ACCEPT, certificate: Certificate | None = None) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"{'https' if certificate else 'http'}://127.0.0.1:{self.server_port}"
        self.requests: list[Request] = []
        self.then = then
        self.closing = threading.Event()
        self._first = list(first)
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate.server, certificate.key)
            self.socket = context.wrap_socket(self.socket, server_side=True)
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.closing.set()
        self.shutdown()
        self.server_close()

    def receive(self, target: str, headers: dict[str, str], body: bytes) -> Answer:
        arrival = time.monotonic()
        answer = self._first.pop(0) if self._first else self.then
        profiles = []
        if urlsplit(target).path.removeprefix("/prefix") != PUSH_PATH:
            answer = Answer(404)
        elif headers.get("content-type") != "application/proto":
            answer = Answer(415)
        else:
            try:
                profiles = read_push_request(body)
            except Refusal as refusal:
                answer = Answer(400, json.dumps({"code": "invalid_argument", "message": str(refusal)}))
        self.requests.append(Request(arrival, target, headers, body, answer, profiles))
        return answer

    @property
    def accepted(self) -> list[Request]:
        return [request for request in self.requests if request.answer == ACCEPT]

    def profiles(self, profile_type: str = CPU) -> Iterator[Profile]:
        return (each for request in self.accepted for each in request.profiles if profile_type in each.stacks)

    def stacks(self, profile_type: str = CPU) -> Stacks:
        """Summed over all that it has accepted."""
        values: Counter[Stack] = Counter()
        for profile in self.profiles(profile_type):
            values.update(profile.stacks[profile_type].values)
        return Stacks(dict(values))


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Pyroscope

    def do_POST(self) -> None:
        headers = {name.lower(): value for name, value in self.headers.items()}
        answer = self.server.receive(self.path, headers, self.rfile.read(int(headers.get("content-length", 0))))
        if answer == HANG:
            self.server.closing.wait()
        if answer in (HANG, HANG_UP):
            self.close_connection = True
            return
        self.send_response(answer.status)
        for name, value in {**answer.headers, "Content-Length": str(len(answer.body.encode()))}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(answer.body.encode())

    # What a client that followed a redirect would send.
    do_GET = do_POST

    def log_message(self, format: str, *args: object) -> None:
        pass
