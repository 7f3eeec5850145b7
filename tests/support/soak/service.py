"""The service under soak, and clients that check every answer that it gives."""

import itertools
import json
import threading
from collections.abc import Callable
from contextlib import closing
from functools import cache
from http.client import HTTPConnection, HTTPException
from typing import Any, TypeVar
from urllib.parse import urlsplit

from soak.fault import Fault
from testbed import layout, procfs
from testbed.programs import Program, Runtime
from testbed.service import url_of
from testbed.waiting import wait_until
from testbed.workspace import Workspace

CLIENTS = 3
QUOTED_ITEMS = 3

Found = TypeVar("Found")


@cache
def price_of(item: int) -> int:
    """Service.Pricing.QuoteFor, worked out apart from the service."""
    price = item
    for _ in range(100_000):
        price = ((price * 6364136223846793005 + 1) ^ (price >> 29)) % 2**64
        price -= price >> 63 << 64
    return price & 0xFFFF


def request(number: int) -> tuple[str, Any]:
    """A path, and its right answer."""
    turn, kind = divmod(number, 3)
    if kind == 0:
        item = turn % QUOTED_ITEMS
        return f"/quote/{item}", {"item": item, "price": price_of(item), "tags": ["in stock", "ships today"]}
    if kind == 1:
        return f"/trouble/{turn}", 2 * turn
    same = {"placed": "1970-01-01T00:00:00Z", "items": ["tea", "scones"]}
    orders = [{"number": n, "customer": f"Customer {n}", "total": n * 9.5, **same} for n in range(1, turn % 20 + 1)]
    return f"/orders/{len(orders)}", orders


class Service:
    """`patience` is the time after which anything counts as hung. The ledger is kept of the library `ledger_of`."""

    def __init__(
        self,
        workspace: Workspace,
        runtime: Runtime,
        patience: float,
        server_gc: bool = False,
        ledger_of: str = "libclrscope-agent",
    ) -> None:
        self.patience = patience
        self.answers = 0
        self._program = Program((*runtime.service().command, "soak"), runtime.major_version)
        variables = {
            "LD_PRELOAD": str(layout.PROGRAMS / "libledger.so"),
            "LEDGER_OF": ledger_of,
            "DOTNET_gcServer": str(int(server_gc)),
        }
        self.process = self._program.under("prlimit", "--core=0").start(workspace, variables)
        self._address = urlsplit(url_of(self.process)).netloc
        self._asking = self._connect()
        self._fault: Fault | None = None
        self._stopping = threading.Event()
        self._clients: list[threading.Thread] = []

    def load(self, requests_a_second: float) -> None:
        self._fault = None
        self._stopping.clear()
        numbers, pause = itertools.count(), CLIENTS / requests_a_second
        self._clients = [
            threading.Thread(target=self._keep_asking, args=(numbers, pause), daemon=True) for _ in range(CLIENTS)
        ]
        for client in self._clients:
            client.start()

    def ask(self, path: str) -> Any:
        return self._get(self._asking, path)

    def check(self) -> None:
        if not self.process.running:
            raise Fault(f"crash: the service ended: {self.process!r}")
        if self._fault:
            raise self._fault

    def wait_until(self, find: Callable[[], Found | None], what: str, check: str = "hang") -> Found:
        def found() -> Found | None:
            self.check()
            return find()

        try:
            return wait_until(found, what, self.patience)
        except TimeoutError as late:
            raise Fault(f"{check}: {late}") from None

    def serve_some(self) -> None:
        """Returns when every kind of request has begun and ended since the call."""
        goal = self.answers + 3 * CLIENTS + 6
        self.wait_until(lambda: self.answers >= goal, "answers")

    def wait_until_left_alone(self) -> None:
        pid = self.process.pid
        self.wait_until(lambda: not procfs.sampling_traces(pid), "the agent's threads and timers to go", "leftovers")
        self.wait_until(lambda: not self.ask("/probed"), "the probes to go", "leftovers")

    def stop_load(self) -> None:
        self._stopping.set()
        for client in self._clients:
            client.join()
        self._asking.close()

    def finish(self) -> None:
        self.stop_load()
        self.check()
        self.process.close_input()
        try:
            wait_until(lambda: not self.process.running, "the service to exit", self.patience)
        except TimeoutError as late:
            raise Fault(f"hang: {late}") from None
        if self.process.wait() != 0 or self.process.stderr:
            raise Fault(f"crash: the service did not end well: {self.process!r}")
        self._program.measurements(self.process)

    def _connect(self) -> HTTPConnection:
        return HTTPConnection(self._address, timeout=self.patience)

    def _get(self, connection: HTTPConnection, path: str) -> Any:
        try:
            connection.request("GET", path)
            response = connection.getresponse()
            body = response.read()
            if response.status == 200:
                return json.loads(body)
            raise Fault(f"failed request: {path} gave {response.status}")
        except TimeoutError:
            raise Fault(f"hang: {path} had no answer in {self.patience:g} s") from None
        except (OSError, HTTPException, ValueError) as error:
            raise Fault(f"failed request: {path}: {error!r}: {self.process!r}") from None

    def _keep_asking(self, numbers: "itertools.count[int]", pause: float) -> None:
        with closing(self._connect()) as connection:
            try:
                while not self._stopping.wait(pause):
                    path, right = request(next(numbers))
                    if (answer := self._get(connection, path)) != right:
                        raise Fault(f"wrong answer: {path} gave {answer}, not {right}")
                    self.answers += 1
            except Fault as fault:
                self._fault = fault
