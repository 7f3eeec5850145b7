"""The tool as a sidecar runs it: it follows a name, pushes, and has no folder of the user's."""

import os
import signal

from checks import assert_saw_steady_work, needs_namespaces
from testbed import procfs
from testbed.isolation import IsolatedWorkspace
from testbed.programs import NEWEST
from testbed.pyroscope import DIRECT, Pyroscope
from testbed.waiting import wait_until


@needs_namespaces
def test_the_busy_periods_of_each_restart_arrive_and_nothing_stays_on_disk():
    program = NEWEST.scenario("steady", seconds=0.3).gated()
    with IsolatedWorkspace(shares_network=True) as pod, Pyroscope() as server:
        options = ("--name=Scenarios", "--every=200ms", "--when=cpu>3", f"--push={server.url}", "--service=shop")
        tool = pod.clrscope("record", *options, variables=DIRECT)
        cpu_ns = 0
        for _ in range(2):
            target = program.start(pod, {"DOTNET_TieredCompilation": "0"})
            [pid] = target.descendants()
            wait_until(lambda: procfs.timers(pid), "the recording to start")
            target.send("go\n")
            cpu_ns += program.finish(target)["cpu_ns"]
        assert (pod.folder / "Scenarios-periods/unsent").is_dir()
        os.kill(*tool.descendants(), signal.SIGTERM)
        messages = tool.succeed().stderr
        assert not (pod.folder / "Scenarios-periods").exists()
    assert_saw_steady_work(server.stacks(), cpu_ns)
    profiles = list(server.profiles())
    assert {profile.labels["service_name"] for profile in profiles} == {"shop"}
    assert f"Pushed {len(profiles)} periods." in messages
