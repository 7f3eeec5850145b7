"""What reaches Pyroscope, against what the programs measured of themselves."""

import base64
import gzip
import json
import signal
import socket
import time

import pytest
from export_checks import stacks_in_pprof

from testbed.periods import records_in
from testbed.programs import MONO, NEWEST, RUNTIMES
from testbed.pyroscope import CPU, PUSH_PATH
from testbed.recording import Recording

SAMPLES = "process_cpu:samples:count:cpu:nanoseconds"
WALL = "wall:wall:nanoseconds:cpu:nanoseconds"
ALLOCATED = "memory:alloc_space:bytes:space:bytes"
IN_USE = "memory:inuse_space:bytes:space:bytes"
LOCK = "mutex:delay:nanoseconds:contentions:count"
THROWN = "exception:exception:count:cpu:nanoseconds"

PASSWORD = "pa55: wörd/@"
BASIC = base64.b64encode(f"123456:{PASSWORD}".encode()).decode()
ODD_TEXT = '[a,b]={"ç"}\r\nX-Scope-OrgID: other'
MILLISECOND = 1_000_000


@pytest.fixture(scope="module")
def events(bench):
    """Over TLS, with a shell before the program that shows what both were left of the environment."""
    program = NEWEST.symptom("Events")
    before_ns = time.time_ns()
    pushing = bench.push(
        server := bench.server(certificate=bench.certificate),
        *("--every", "500ms", "-e", "all", "--ca-file", bench.certificate.authority, "--tenant", "team-a"),
        *("--service", "shop/cart", "--label", "env=prod", "--label", f"k8s.note={ODD_TEXT}"),
        *(
            "--",
            "sh",
            "-c",
            'env; tr "\\0" "\\n" </proc/$PPID/environ; exec "$@"',
            "sh",
            *program.command,
            f"key={PASSWORD}",
        ),
        url=f"{server.url}/prefix/",
        variables={"PYROSCOPE_BASIC_AUTH_USER": "123456", "PYROSCOPE_BASIC_AUTH_PASSWORD": f"{PASSWORD}\n"},
    )
    truth = program.measurements(pushing.tool.succeed())["result"]
    return pushing, truth, range(before_ns, time.time_ns())


def by_site(stacks, owner, sites):
    return {site: stacks.through(f"Symptoms.{owner}.{site}(").total for site in sites}


def test_each_period_is_one_request_with_every_profile_type(events):
    pushing, _, _ = events
    assert len(pushing.server.requests) == len(pushing.server.accepted) == len(pushing.periods) > 1
    for request in pushing.server.requests:
        types = [each for profile in request.profiles for each in profile.stacks]
        assert types == [CPU, SAMPLES, WALL, ALLOCATED, IN_USE, LOCK, THROWN]
    assert f"Pushed {len(pushing.periods)} periods." in pushing.tool.stderr
    assert pushing.unsent == []


def test_the_sums_are_the_programs_own(bench, events):
    pushing, truth, _ = events
    stacks = pushing.server.stacks
    assert by_site(stacks(THROWN), "Throwing", truth["thrown"]) == truth["thrown"]
    assert by_site(stacks(ALLOCATED), "Allocating", truth["allocated"]) == pytest.approx(truth["allocated"], rel=0.1)
    # The program's stopwatch also counts spinning, which yields, and so is long on a busy machine.
    waits = by_site(stacks(LOCK), "Contending", truth["waited_ns"])
    assert all(0.7 < waits[site] / waited_ns < 1.05 for site, waited_ns in truth["waited_ns"].items()), waits
    assert waits == by_site(Recording(bench, pushing.folder).stacks(by="lock"), "Contending", waits)
    # Each of six threads also sleeps three times for 80 ms while it holds the lock.
    waited_ns = sum(truth["waited_ns"].values()) + 6 * 3 * 80 * MILLISECOND
    assert stacks(WALL).through("Symptoms.Contending.Hold").total == pytest.approx(waited_ns, rel=0.3)
    at_the_end = list(pushing.server.profiles(IN_USE))[-1].stacks[IN_USE]
    assert by_site(at_the_end, "Keeping", truth["kept"]) == pytest.approx(truth["kept"], rel=0.1)


def test_periods_follow_one_another_within_the_run(events):
    pushing, _, run_ns = events
    profiles = list(pushing.server.profiles())
    ends_ns = [each.start_ns + each.duration_ns for each in profiles]
    assert profiles[0].start_ns in run_ns and ends_ns[-1] in run_ns
    assert [each.start_ns for each in profiles[1:]] == pytest.approx(ends_ns[:-1], abs=2 * MILLISECOND, rel=0)
    assert {each.period for each in profiles} == {10 * MILLISECOND}


def test_labels_and_headers_are_as_given(events):
    pushing, _, _ = events
    for request in pushing.server.requests:
        assert request.target == f"/prefix{PUSH_PATH}"
        assert (request.headers["authorization"], request.headers["x-scope-orgid"]) == (f"Basic {BASIC}", "team-a")
        for profile in request.profiles:
            assert {name: value for name, value in profile.labels.items() if not name.startswith("__")} == {
                "service_name": "shop/cart",
                "env": "prod",
                "k8s.note": ODD_TEXT,
                "process": "Symptoms",
                "hostname": socket.gethostname(),
                "pyroscope_spy": "clrscope",
            }


def test_no_environment_message_profile_or_recording_has_the_credentials(events):
    pushing, _, _ = events
    assert pushing.tool.stdout.count("no_proxy=*") == 2
    profiles = [gzip.decompress(each.pprof) for request in pushing.server.requests for each in request.profiles]
    recordings = [records_in(file) for file in pushing.periods]
    assert all(b"key=***" in each for each in recordings) and "key=***" in pushing.tool.stderr
    everything = (pushing.tool.stdout + pushing.tool.stderr).encode() + b"".join(profiles + recordings)
    assert PASSWORD.encode() not in everything and BASIC.encode() not in everything


def test_pprof_reads_the_same_stacks(bench, events):
    pushing, _, _ = events
    profile = max(pushing.server.profiles(ALLOCATED), key=lambda each: each.stacks[ALLOCATED].total)
    path = bench.new_path(".pb.gz")
    path.write_bytes(profile.pprof)
    assert stacks_in_pprof(bench, path, unit="B") == profile.stacks[ALLOCATED]


def test_a_signal_sends_the_partial_period_with_all_its_programs(bench):
    first, second = (RUNTIMES[0].scenario("steady", seconds=seconds) for seconds in (0.4, 0.6))
    on_mono = MONO.symptom("Events", only="thrown")
    commands = "; ".join(" ".join(map(str, each.command)) for each in (first, second, on_mono))
    pushing = bench.push(
        bench.server(),
        *("--every", "1h", "--rate", 1000, "-e", "cpu,exception", "--label", "hostname="),
        *("--", "sh", "-c", f"{commands}; echo done; exec cat"),
        variables={"PYROSCOPE_AUTH_TOKEN": "glc_t0ken=="},
    )
    pushing.tool.wait_for_line("done")
    pushing.tool.signal(signal.SIGTERM)
    pushing.tool.wait()
    [request] = pushing.server.accepted
    assert request.headers["authorization"] == "Bearer glc_t0ken==" and "x-scope-orgid" not in request.headers
    assert [each.labels["service_name"] for each in pushing.server.profiles()] == ["Scenarios", "Symptoms"]
    assert not any("hostname" in each.labels for each in request.profiles)
    *steady, thrower = (json.loads(line) for line in pushing.tool.stdout.splitlines() if line.startswith("{"))
    cpu_ns = sum(each["cpu_ns"] for each in steady)
    assert pushing.server.stacks().through("Scenarios.Steady.Work(").total == pytest.approx(cpu_ns, rel=0.05)
    thrown = thrower["result"]["thrown"]
    assert by_site(pushing.server.stacks(THROWN), "Throwing", thrown) == thrown
