"""Load for the Kestrel service, over loopback."""

import json
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

from testbed.process import Process
from testbed.waiting import PATIENCE_SECONDS


def url_of(service: Process) -> str:
    return service.wait_for_line("ready").split()[1]


def fetch_quotes(service: Process, count: int) -> list[object]:
    quotes = []
    with closing(HTTPConnection(urlsplit(url_of(service)).netloc, timeout=PATIENCE_SECONDS)) as connection:
        for item in range(count):
            connection.request("GET", f"/quote/{item}")
            quotes.append(json.load(connection.getresponse()))
    return quotes
