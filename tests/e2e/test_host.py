"""The hardware topology, on this machine and on recorded ones."""

import os
import re
import resource
import shutil
import subprocess

import pytest

from machine import FAULT_DRIVER, ROOT

COUNTS = ("systems", "numa_nodes", "packages", "cores", "processing_units")


def boxes(node, kind):
    return [node] * (node["type"] == kind) + [box for child in node["children"] for box in boxes(child, kind)]


def replay(machine, name):
    machine.env["HWLOC_XMLFILE"] = str(shutil.copy(ROOT / "tests/data/host" / name, machine.folder))
    run = machine.hatinfo()
    assert re.search(rf"Not this machine +HWLOC_XMLFILE=.*{name}", run.out)
    return run, run.report["host"], run.report["host"]["topology"]


def test_this_machine(machine):
    run = machine.hatinfo()
    host = run.report["host"]
    assert host["topology"]["processing_units"] == os.cpu_count()
    assert (host["kernel"], host["architecture"]) == (os.uname().release, os.uname().machine)
    assert host["memory_bytes"] == pytest.approx(
        os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"), 0.1
    )
    assert host["substitutions"] == {}
    widths = {t["name"]: t["bits"] for t in host["types"]}
    assert len(widths) == 11 and (widths["char"], widths["double"], widths["long long"]) == (8, 64, 64)
    assert re.search(r"32 bits +int, .*float", run.out)


def test_two_sockets(machine):
    run, host, topology = replay(machine, "two-socket.xml")
    assert [topology[count] for count in COUNTS] == [1, 4, 2, 12, 24]
    assert (host["cpu"], host["memory_bytes"], topology["core_kinds"]) == (
        "Synthetic server CPU",
        256 << 30,
        [],
    )
    assert re.search(r"L3 cache +4 x 32 MiB", run.out)
    for package in boxes(topology["tree"], "Package"):
        assert [node["bytes"] for node in boxes(package, "NUMANode")] == [64 << 30] * 2
        assert [len(boxes(core, "PU")) for core in boxes(package, "Core")] == [2] * 6


def test_hybrid_cores(machine):
    run, _, topology = replay(machine, "hybrid.xml")
    assert [topology[count] for count in COUNTS] == [1, 1, 1, 6, 8]
    assert [core["kind"] for core in boxes(topology["tree"], "Core")] == ["performance"] * 2 + [
        "efficiency"
    ] * 4
    assert re.search(r"Cores: performance +2 with 4 processing units, up to 4700 MHz", run.out)
    assert re.search(r"Cores: efficiency +4 with 4 processing units, up to 3300 MHz", run.out)
    assert re.search(r"L2 cache +2 x 1.2\d? MiB, 1 x 2 MiB", run.out)


def test_a_broken_recording_still_gives_a_report(machine):
    (machine.folder / "cut.xml").write_text((ROOT / "tests/data/host/hybrid.xml").read_text()[:900])
    machine.add("oclgrind").env["HWLOC_XMLFILE"] = "cut.xml"
    run = machine.hatinfo()
    assert run.code == 0 and "hwloc could not read it" in run.out, run


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two processing units")
def test_limits_show_where_they_bind(machine):
    def confine():
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
        resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))

    run = machine.hatinfo(preexec_fn=confine)
    assert re.search(r"CPU affinity +1 processing unit", run.out)
    assert re.search(r"Address space limit +4 GiB", run.out)
    assert run.report["host"]["topology"]["processing_units"] == os.cpu_count()


def test_no_hwloc_plugin_is_opened(machine):
    plugins = machine.folder / "plugins"
    plugins.mkdir()
    shutil.copy(FAULT_DRIVER, plugins / "hwloc_canary.so")
    machine.env.update(HWLOC_PLUGINS_PATH=str(plugins), LD_DEBUG="files")
    control = subprocess.run(["hwloc-info"], env=machine.env, capture_output=True, text=True)
    if "hwloc_canary.so" not in control.stderr:
        pytest.skip("this hwloc was built without plugins")
    opened = machine.hatinfo().err
    assert "libhwloc" in opened and not re.search(r"/hwloc_\w+\.so", opened)
