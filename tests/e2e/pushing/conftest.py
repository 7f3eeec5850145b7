"""Starts tools that push, each to a stand-in of its own."""

from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import pytest

from testbed.process import Process
from testbed.pyroscope import DIRECT, Certificate, Pyroscope
from testbed.workspace import Workspace


@dataclass(frozen=True)
class Pushing:
    server: Pyroscope
    tool: Process
    folder: Path

    @property
    def periods(self):
        return sorted(self.folder.glob("*.clrscope"))

    @property
    def unsent(self):
        return sorted(self.folder.glob("unsent*/*"))


class Bench(Workspace):
    def __init__(self, servers):
        super().__init__()
        self.environment = {name: value for name, value in self.environment.items() if "PYROSCOPE" not in name} | DIRECT
        self.certificate = Certificate.make(self)
        self._servers = servers

    def server(self, *answers, **options):
        return self._servers.enter_context(Pyroscope(*answers, **options))

    def push(self, server, *arguments, url=None, folder=None, variables=None):
        folder = folder or self.new_path("")
        tool = self.clrscope("record", "-o", folder, "--push", url or server.url, *arguments, variables=variables)
        return Pushing(server, tool, folder)


@pytest.fixture(scope="module")
def bench():
    with ExitStack() as servers, Bench(servers) as opened:
        yield opened
