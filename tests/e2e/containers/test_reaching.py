"""The tool reaches a program that has its own ids, files, network or user, and leaves nothing there."""

import json
import os
import signal
from pathlib import Path

import pytest
from container import NOEXEC, OWN_EVERYTHING, READ_ONLY, STRANGER, USER, Contained, joining, leaf_of
from container import as_user, contain, inside, launcher_for, record_from, record_steady, sidecar, started

from checks import WORK, needs_root
from error_checks import assert_error
from foreign import FOREIGN, run_foreign, said
from testbed import layout, procfs
from testbed.isolation import IsolatedWorkspace
from testbed.periods import Periods
from testbed.programs import MONO, NEWEST, Program
from testbed.recording import attach, start_recorder
from testbed.tracing import run_again, start_tracer
from testbed.waiting import wait_until
from testbed.watching import attach_watcher, calls_in_file

pytestmark = needs_root

STEADY = inside(NEWEST).scenario("steady")
IDLE = inside(NEWEST).scenario("steady", gated=1, seconds=0)


def assert_has_names_and_lines(recording, runtime_file="libcoreclr.so"):
    """Neither file has that path on the host."""
    assert recording.stacks().through(WORK).share_through(f"{runtime_file}!coreclr_execute_assembly") > 0.9
    lines = recording.json("report", "--lines", "Scenarios.Steady.Work")["lines"]
    assert {Path(each["file"]).name for each in lines if each["line"]} == {"Steady.cs"}


def test_from_the_host_into_a_read_only_root_where_no_file_can_run(workspace, runtime):
    target = contain(workspace, inside(runtime).scenario("steady"), tmp=NOEXEC)
    before = target.belongings()
    for _ in range(2):
        recording = record_steady(workspace, target.pid)
        assert target.belongings() == before
        target.assert_has_one_agent()
    assert_has_names_and_lines(recording)

    [process] = recording.json("info")["processes"]
    assert (process["pid"], process["parent_pid"]) == (target.pid, target.process.pid)
    assert recording.json("report", "--threads")["threads"][0]["id"] == target.pid
    assert process["own_pid"] == target.finish()["pid"] == 1
    assert target.process.stderr == ""


def test_a_late_period_has_the_hosts_ids_and_the_containers_names(workspace):
    target = contain(workspace, STEADY, tmp=NOEXEC)
    periods = Periods.start(workspace, "200ms", "-p", target.pid, "--max-definitions", 10).wait_for_more(3).stop()
    target.finish()
    late = periods.recordings()[2]
    assert_has_names_and_lines(late)
    assert [(each["pid"], each["own_pid"]) for each in late.json("info")["processes"]] == [(target.pid, 1)]
    assert late.json("report", "--threads")["threads"][0]["id"] == target.pid


def test_trace_watch_and_top(workspace):
    target = contain(workspace, inside(NEWEST).traced("Shapes").gated())
    before = target.belongings()
    tracer = start_tracer(workspace, "-p", target.pid, "--small")
    truth = run_again(target.process, "traced")
    calls = tracer.stop().calls()
    assert calls["Traced.Shapes.AfterThrow()"] == truth["counts"]["AfterThrow"] > 0

    path = workspace.new_path(".json")
    watcher = attach_watcher(workspace, target.pid, "Traced.Shapes.Run", "--locals", "--json", "-o", path)
    run_again(target.process, "now")
    watcher.signal(signal.SIGINT)
    assert "no matching portable PDB" not in watcher.succeed().stderr
    [call] = calls_in_file(path)
    assert (call["pid"], call["thread"]) == (target.pid, target.pid)

    assert f"Traced ({target.pid})" in workspace.clrscope("top", "-p", target.pid, "-d", "200ms").succeed().stdout
    assert target.belongings() == before
    target.assert_has_one_agent()
    target.finish()


def test_run_brings_a_profiler_and_says_what_it_lacks(workspace):
    target = contain(workspace, IDLE, tmp=NOEXEC)
    before = target.belongings()
    dependent = run_foreign(library=FOREIGN.with_name("libforeign-dependent.so"))
    assert_error(workspace.clrscope(*dependent, "-p", target.pid), "the dynamic linker says: libscenarios.so")
    workspace.clrscope(*run_foreign(), "--client-data", "A", "-p", target.pid).succeed()
    assert said(target.process, "initialised") == [(1, "- - data=41")]
    assert target.belongings() == before


def test_a_single_file_app(workspace):
    target = contain(workspace, Program(("/app/SingleFileJit/Scenarios", "steady"), NEWEST.major_version))
    recording = record_steady(workspace, target.pid)
    assert recording.json("report", "--lines", "Scenarios.Steady.Work")["lines"][0]["file"].endswith("Steady.cs")


@pytest.mark.parametrize("own_id", [0, 65534], ids=["root", "nobody"])
def test_a_user_namespace_where_the_hosts_root_is_a_stranger(workspace, own_id):
    program = STEADY.under("unshare", "--user", f"--map-user={own_id}", f"--map-group={own_id}")
    target = contain(workspace, program)
    assert_has_names_and_lines(record_steady(workspace, target.pid))


def test_a_container_without_root_is_reached_by_its_owner(plain_workspace, public_runtimes, installed):
    hide_tool = f'mount -t tmpfs none "{installed}" && exec "$@"'
    rootless = ("unshare", "--map-root-user", "--pid", "--fork", "--net", "--mount-proc", "sh", "-c", hide_tool, "sh")
    target = started(plain_workspace, public_runtimes[NEWEST].scenario("steady").under(*rootless))
    for _ in range(2):
        record_steady(plain_workspace, target.pid)
    target.assert_has_one_agent()
    assert not list(plain_workspace.folder.glob(".clrscope*"))


LAUNCHERS = {
    # What systemd's PrivateTmp does, but to the folder that this workspace has for /tmp.
    "private-tmp": ("unshare", "--mount", "sh", "-c", 'mount -t tmpfs none "$TMPDIR" && exec "$@"', "sh"),
    "relative-tmpdir": ("sh", "-c", 'mkdir "a folder" && TMPDIR="a folder" exec "$@"', "sh"),
    "hosts-proc": ("unshare", "--pid", "--fork"),
    "own-clock": ("unshare", "--time", "--boottime", 1000, "--fork"),
}


@pytest.mark.parametrize("launcher", LAUNCHERS)
def test_the_socket_is_found_wherever_it_is(workspace, launcher):
    target = started(workspace, NEWEST.scenario("steady").under(*LAUNCHERS[launcher]))
    recording = record_steady(workspace, target.pid)
    assert recording.json("report", "--threads")["threads"][0]["id"] == target.pid
    assert target.agent_files() == [str(layout.AGENT)]


def test_a_dormant_module_in_mono(workspace):
    own = ("unshare", "--pid", "--fork", "--net", "--mount-proc")
    target = started(workspace, MONO.traced("Shapes", dormant="").gated().under(*own))
    recording = start_recorder(workspace, "-p", target.pid, "-d", "100ms").finish()
    assert [(each["pid"], each["runtime"]) for each in recording.json("info")["processes"]] == [(target.pid, "Mono")]


def test_ps_and_names_give_the_hosts_ids():
    with IsolatedWorkspace() as host:
        own = ("unshare", "--pid", "--fork", "--net", "--mount-proc")
        target = started(host, NEWEST.scenario("steady").under(*own))
        ids = Path(f"/proc/{target.pid}/status").read_text().partition("NSpid:")[2].splitlines()[0].split()
        [row] = json.loads(host.clrscope("ps", "--json").succeed().stdout)
        assert (row["pid"], row["own_pid"], row["name"], row["obstacle"]) == (int(ids[-2]), 1, "Scenarios", None)
        heading, line = host.clrscope("ps").succeed().stdout.splitlines()
        assert (heading.split()[:2], line.split()[:2]) == (["PID", "Inside"], ids[-2:])
        recording = start_recorder(host, "-n", "Scenarios", "-d", "100ms").finish()
        assert recording.json("info")["processes"][0]["pid"] == row["pid"]
        assert row["version"] == target.finish()["runtime"]


def test_a_sidecar_of_the_same_user_needs_no_capability_and_writes_nothing(workspace):
    target = contain(workspace, STEADY, tmp=NOEXEC)
    tool = sidecar(workspace, target)
    changed_at = os.stat(f"/proc/{target.pid}/root/tmp").st_mtime_ns
    [row] = json.loads(workspace.output_of(*tool, "ps", "--json"))
    assert (row["pid"], row["name"], row["obstacle"]) == (1, "Scenarios", None)
    assert os.stat(f"/proc/{target.pid}/root/tmp").st_mtime_ns == changed_at
    assert_has_names_and_lines(record_from(workspace, tool, "-n", "Scenarios"))
    assert target.agent_files()[0].endswith("/clrscope/linux-x64/libclrscope-agent.so")

    # The host finds that agent, and learns who holds it by the host's id.
    holder = workspace.start(*tool, "record", "-p", 1, "-o", "/out/held.clrscope")
    wait_until(lambda: procfs.timers(target.pid), "the sidecar to record")
    [holder_pid] = holder.descendants()
    assert_error(start_recorder(workspace, "-p", target.pid).process, f"kill {holder_pid}")
    target.assert_has_one_agent()


def test_run_and_top_from_a_sidecar_that_shares_only_process_ids_and_a_powerless_root(workspace):
    target = contain(workspace, STEADY, user=0)
    tool = sidecar(workspace, target, f"{layout.PROGRAMS}:/profilers:ro", rights=as_user(0), shared=["--pid"])
    before = target.belongings()

    def use(*arguments):
        return workspace.start(*tool, *arguments, "-p", 1).succeed()

    use(*run_foreign(library=f"/profilers/{FOREIGN.name}"))
    assert said(target.process, "initialised")
    assert "Scenarios.Steady.Work" in use("top", "-d", "300ms").stdout
    assert target.belongings() == before


def test_a_sidecar_follows_a_container_that_restarts(workspace):
    holder = workspace.start("unshare", *OWN_EVERYTHING, "sh", "-c", "echo ready; exec cat")
    holder.wait_for_line("ready")
    pod = Contained(STEADY, holder, leaf_of(holder))
    tool = workspace.start(*sidecar(workspace, pod), "record", "--every", "200ms", "-n", "Scenarios", "-o", "/out")
    periods = Periods(workspace, tool, workspace.folder / "out").wait_for_message("Waiting for")
    pids = []
    for _ in range(2):
        program = STEADY.under(*launcher_for(workspace, STEADY, namespaces=())).under(*joining(pod))
        process = program.start(workspace)
        periods.wait_for_more(3)
        pids.append(program.finish(process)["pid"])
    os.kill(leaf_of(tool), signal.SIGTERM)
    periods.finish()
    for pid in pids:
        own = [each for each in periods.recordings() if each.path.stem.endswith(f"-{pid}")]
        # The first may hold only the runtime's start.
        assert_has_names_and_lines(next(each for each in own if each.stacks().through(WORK).total))


def test_a_sidecar_of_another_user_is_told_what_it_needs(workspace):
    def root_with(*capabilities):
        return sidecar(workspace, target, rights=("setpriv", "--bounding-set=-all,+" + ",+".join(capabilities)))

    def refusal(tool):
        return workspace.start(*tool, "record", "-p", 1, "-o", "/dev/null")

    target = contain(workspace, STEADY)
    usual = ("setuid", "setgid", "dac_override")
    assert_error(refusal(sidecar(workspace, target, rights=as_user(STRANGER))), f"belongs to another user, {USER}")
    assert_error(refusal(root_with(*usual)), "SYS_PTRACE")
    assert_has_names_and_lines(record_from(workspace, root_with(*usual, "sys_ptrace"), "-p", 1))


def test_tools_that_come_at_once_load_one_agent(workspace):
    target = contain(workspace, IDLE)
    tools = [start_recorder(workspace, "-p", target.pid, "-d", "50ms").process for _ in range(4)]
    assert 0 in [tool.wait() for tool in tools]
    assert [tool for tool in tools if tool.wait() != 0 and "already being recorded" not in tool.stderr] == []
    target.assert_has_one_agent()


def test_a_tool_that_is_killed_as_it_attaches_leaves_nothing(workspace):
    target = contain(workspace, IDLE, tmp=NOEXEC)
    before = target.belongings()
    os.kill(target.pid, signal.SIGSTOP)
    tool = start_recorder(workspace, "-p", target.pid).process
    wait_until(lambda: target.belongings()[1] != before[1], "the agent's mount")
    os.killpg(tool.pid, signal.SIGKILL)
    wait_until(lambda: target.belongings() == before, "the mount and its folder to go")
    os.kill(target.pid, signal.SIGCONT)
    attach(workspace, target.pid).stop()
    target.assert_has_one_agent()


def test_an_agent_loaded_at_the_start_needs_nothing_writable(workspace):
    agent = f"{layout.AGENT.parent}:/agent:ro"
    lines = workspace.clrscope("env", "record").succeed().stdout.replace(str(layout.AGENT.parent), "/agent")
    dormant = dict(line.split("=", 1) for line in lines.splitlines() if line.startswith("CORECLR_"))
    program = STEADY.under(*launcher_for(workspace, STEADY, agent, tmp=READ_ONLY))
    target = started(workspace, program, dormant)
    record_steady(workspace, target.pid)
