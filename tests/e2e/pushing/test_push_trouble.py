"""Servers that fail, hang, refuse or mislead. The runs mostly wait, so they all start together."""

import base64
import json
import time
from itertools import pairwise

import pytest
from error_checks import assert_error

from testbed.periods import records_in
from testbed.programs import NEWEST
from testbed.pyroscope import ACCEPT, HANG, HANG_UP, PUSH_PATH, Answer, Certificate
from testbed.waiting import wait_until

SECRET = "s3cr3t/+"
IN_URL = "me:s3cr3t%2F+@"
BASIC = base64.b64encode(f"me:{SECRET}".encode()).decode()
TOKEN = {"PYROSCOPE_AUTH_TOKEN": SECRET}

# It waits for its input to end.
IDLE = ("--every", "300ms", "--", *NEWEST.scenario("echo").command)
BRIEF = ("--", *NEWEST.scenario("exit").command)
BUSY = NEWEST.scenario("steady", seconds=1.5).gated()


@pytest.fixture(scope="module")
def runs(bench):
    serve, push, authority = bench.server, bench.push, bench.certificate.authority
    too_old = json.dumps({"code": "invalid_argument", "message": "outside of ingestion window\x1b[2J"})
    echo = json.dumps({"message": f"Basic {BASIC} is {SECRET}"}).replace("/", "\\/")
    elsewhere, other_name = serve(), Certificate.make(bench, "DNS:other.invalid")
    started = {
        "flaky": push(serve(HANG_UP, Answer(503), Answer(500)), *IDLE),
        "limiting": push(serve(Answer(429, headers={"Retry-After": "3"})), *IDLE),
        "refusing": push(serve(Answer(400, too_old), Answer(404)), *IDLE),
        "hanging": push(serve(then=HANG), *IDLE),
        "killed": push(serve(then=HANG), "--every", "300ms", "--label", "v=1", "--", *BUSY.command, variables=TOKEN),
        "echoing": push(echoing := serve(then=Answer(401, echo)), *BRIEF, url=echoing.url.replace("//", "//" + IN_URL)),
        "told": push(
            told := serve(), *BRIEF, "a=it's%2Fmine", "b=it's/mine", url=told.url.replace("//", "//me:it's%2Fmine@")
        ),
        "moved": push(serve(Answer(307, headers={"Location": elsewhere.url + PUSH_PATH})), *BRIEF, variables=TOKEN),
        "elsewhere": elsewhere,
        "page": push(serve(Answer(200, "<!doctype html>")), *BRIEF),
        "unknown authority": push(serve(certificate=bench.certificate), *BRIEF),
        "other name": push(serve(certificate=other_name), "--ca-file", other_name.authority, *BRIEF),
        "trusted": push(serve(certificate=bench.certificate), *BRIEF, variables={"SSL_CERT_FILE": str(authority)}),
        "proxied": push(
            proxy := serve(),
            *BRIEF,
            url=elsewhere.url,
            variables={"http_proxy": proxy.url, "no_proxy": "", "NO_PROXY": ""},
        ),
    }
    started["killed"].tool.send("go\n")
    return started


def end_after(pushing, accepted):
    wait_until(lambda: len(pushing.server.accepted) >= accepted, f"{accepted} periods")
    pushing.tool.close_input()
    return pushing.tool.wait()


def pauses(requests):
    return [later.seconds - earlier.seconds for earlier, later in pairwise(requests)]


def test_a_server_that_hangs_holds_up_neither_the_periods_nor_the_end(runs):
    pushing = runs["hanging"]
    wait_until(lambda: len(pushing.periods) > 4 and pushing.server.requests, "periods")
    pushing.tool.close_input()
    closed = time.monotonic()
    assert_error(pushing.tool, "periods did not reach Pyroscope")
    # It waits 5 s, and one try alone would take 15.
    assert time.monotonic() - closed < 11
    assert [path.suffix for path in pushing.unsent] == [".request"] * len(pushing.periods)


def test_lost_connections_and_5xx_are_retried_soon_and_then_later(runs):
    pushing = runs["flaky"]
    assert end_after(pushing, 3) == 0, pushing.tool
    tries = pushing.server.requests[:4]
    assert len({request.body for request in tries}) == 1 and tries[-1].answer == ACCEPT
    first, second, third = pauses(tries)
    assert 0.37 < first < 5 and second > 0.74 and third > 1.49
    starts = [profile.start_ns for profile in pushing.server.profiles()]
    assert starts == sorted(set(starts)) and len(starts) == len(pushing.periods)
    assert "it answers 503" in pushing.tool.stderr and "works again" in pushing.tool.stderr


def test_retry_after_is_obeyed(runs):
    pushing = runs["limiting"]
    assert end_after(pushing, 1) == 0, pushing.tool
    assert pauses(pushing.server.requests)[0] >= 3
    assert len(pushing.server.accepted) == len(pushing.periods)


def test_a_4xx_blocks_no_later_period_and_drops_only_one_that_is_at_fault(runs):
    pushing = runs["refusing"]
    end_after(pushing, 3)
    assert_error(pushing.tool, "1 period did not reach Pyroscope")
    invalid, misdirected, third, *later = (request.body for request in pushing.server.requests)
    assert len({invalid, misdirected, third}) == 3 and misdirected in later and invalid not in later
    assert len(pushing.server.accepted) == len(pushing.periods) - 1 and pushing.unsent == []
    assert "it answers 400, outside of ingestion window\\x1b[2J" in pushing.tool.stderr


def test_the_next_run_sends_what_a_killed_one_kept_to_the_same_tenant_only(bench, runs):
    killed = runs["killed"]
    cpu_ns = BUSY.measurements(killed.tool)["cpu_ns"]
    kept = len(killed.periods)
    wait_until(lambda: len(killed.unsent) > kept + 1, "the period in which the work ended")
    killed.tool.end()
    assert not any(SECRET.encode() in path.read_bytes() for path in killed.unsent)

    other_tenant = bench.push(bench.server(), "--tenant", "other", *BRIEF, folder=killed.folder)
    assert other_tenant.tool.succeed() and len(other_tenant.server.requests) == 1
    restarted = bench.push(bench.server(), "--label", "v=2", *BRIEF, folder=killed.folder)
    restarted.tool.succeed()
    *earlier, last = (profile.labels["v"] for profile in restarted.server.profiles())
    assert earlier[:kept] == ["1"] * kept and last == "2"
    assert restarted.server.stacks().through("Scenarios.Steady.Work(").total == pytest.approx(cpu_ns, rel=0.1)
    assert restarted.unsent == []


def test_credentials_in_the_url_are_sent_and_never_shown(runs):
    pushing = runs["echoing"]
    assert_error(pushing.tool, "1 period did not reach Pyroscope")
    [request] = pushing.server.requests
    assert request.headers["authorization"] == f"Basic {BASIC}"
    assert f"cannot push to {pushing.server.url}: it answers 401, Basic *** is ***\n" in pushing.tool.stderr
    assert "s3cr3t" not in pushing.tool.stderr and len(pushing.unsent) == 1


def test_a_password_on_the_programs_command_line_is_hidden_however_it_is_spelt(runs):
    pushing = runs["told"]
    pushing.tool.succeed()
    [period] = pushing.periods
    for text in (pushing.tool.stderr, records_in(period).decode("latin-1")):
        assert "a=***" in text and "b=***" in text and "mine" not in text


@pytest.mark.parametrize(
    "name, note, requests",
    [
        ("moved", "redirects are not followed", 1),
        ("page", "it answers 200, a web page", 1),
        ("unknown authority", "--ca-file", 0),
        ("other name", "--ca-file", 0),
    ],
)
def test_a_period_waits_when_the_server_is_not_the_right_one(runs, name, note, requests):
    pushing = runs[name]
    assert_error(pushing.tool, "1 period did not reach Pyroscope")
    assert note in pushing.tool.stderr
    assert (len(pushing.server.requests), len(pushing.unsent), runs["elsewhere"].requests) == (requests, 1, [])


def test_the_environment_names_the_authorities_and_a_proxy(runs):
    for name in ("trusted", "proxied"):
        runs[name].tool.succeed()
    assert [request.target for request in runs["trusted"].server.accepted] == [PUSH_PATH]
    assert [request.target for request in runs["proxied"].server.accepted] == [runs["elsewhere"].url + PUSH_PATH]


@pytest.mark.parametrize(
    "arguments, variables, cause",
    [
        ("record --push ftp://me:s3cr3t@HOST", {}, "does not start with http://"),
        ("record --push http://me:s3cr3t/x@HOST", {}, "before an @"),
        ("record --push http://me:s3cr3t", {}, "is not a host"),
        ("record --push http://HOST/?key=s3cr3t", {}, "is not a host"),
        ("trace --push=http://me:s3cr3t@HOST", {}, "http://***@"),
        ("record --push http://me:x@HOST", TOKEN, "more than one set"),
        ("record --push http://HOST", {"PYROSCOPE_BASIC_AUTH_PASSWORD": SECRET}, "only one of"),
        ("record --push http://HOST", {"PYROSCOPE_AUTH_TOKEN": "s3cr3t\r\nHost:x"}, "a header cannot hold"),
        ("record --push http://HOST", {"PYROSCOPE_TENANT_ID": "a\r\nHost:x"}, "cannot be a tenant id"),
        ("record --push http://HOST --label env", {}, "has no value"),
        ("record --push http://HOST --label __name__=x", {}, "cannot be a label's key"),
        ("record --push http://HOST --label a.b=1 --label a_b=2", {}, "given twice"),
        ("record --push http://HOST --label long=LONG", {}, "at most 2048 bytes"),
        ("record --push http://HOST --ca-file ca.pem", {}, "https://"),
        ("record --label env=prod", {}, "requires --push"),
    ],
)
def test_wrong_options_are_refused_before_the_launch(bench, runs, arguments, variables, cause):
    words = arguments.replace("HOST", f"127.0.0.1:{runs['elsewhere'].server_port}").replace("LONG", "x" * 2049).split()
    tool = bench.clrscope(*words, "--", "echo", "launched", variables=variables)
    assert_error(tool, cause, 2)
    assert tool.stdout == "" and "s3cr3t" not in tool.stderr
