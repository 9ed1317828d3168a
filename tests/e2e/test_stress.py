"""hattest stress."""

import json
import signal

import pytest

STUCK = "memory[vector] = pattern_at(next, vector)"


def test_a_healthy_device_passes_with_throughput_over_time(machine):
    run = machine.add("rusticl").hattest("stress", "--duration", "2.5 Sec", "--memory", "4M")
    assert run.code == 0 and run.device["verdict"] == "ready", run
    result = run.results["stress"]
    details = result["details"]
    assert details["seconds"] >= 2.5 and 0 < details["memory"] <= 4 << 20 and details["errors"] == []
    assert {figure["unit"] for figure in result["measurements"]} == {"GFLOP/s", "GB/s"}
    assert run.err.count("GFLOP/s") == len(details["timeline"]) > 0


def test_a_stuck_bit_is_reported_as_it_happens_with_its_address(machine):
    stuck = f"{STUCK} | (uint4)(0, vector == 300 ? 32 : 0, 0, 0)"
    machine.add_faulty("replace", "rusticl", HAT_FAULT_FROM=STUCK, HAT_FAULT_TO=stuck)
    run = machine.hattest("stress", "--duration", "1s", "--memory", "1M")
    assert run.code == 1 and run.device["verdict"] == "broken" and "memory.errors" in run.codes("error"), run
    result = run.results["stress"]
    assert {(e["address"], e["bits"]) for e in result["details"]["errors"]} == {(300 * 16 + 4, 32)}
    assert "ERROR" in run.err and "0x12c4" in run.err and "bit 5" in run.err
    assert not result["measurements"]


def test_kernels_that_never_run_fail_both_loads_and_end_the_run_early(machine):
    run = machine.add_faulty("skip_kernels", "oclgrind").hattest(
        "stress", "--duration", "1h", "--memory", "1M"
    )
    errors = run.results["stress"]["details"]["errors"]
    assert run.code == 1 and len(errors) == 100, run
    assert {error["cause"] for error in errors} == {"result.wrong", "memory.errors"}


def test_ctrl_c_reports_what_there_is(machine):
    machine.add("rusticl")
    with machine.start("hattest", "stress", "--duration", "30s", "--memory", "1M", "--json") as process:
        while "GFLOP/s" not in (line := process.stderr.readline()):
            assert line
        process.send_signal(signal.SIGINT)
        report = json.loads(process.communicate(timeout=120)[0])
    assert process.returncode == 130 and report["tool"]["interrupted"]
    device = report["platforms"][0]["devices"][0]
    (result,) = (test for test in device["tests"] if test["id"] == "stress")
    assert result["status"] == "skip" and "verdict" not in device
    assert result["measurements"] and result["details"]["timeline"]
    assert list(machine.tmp.iterdir()) == []


@pytest.mark.parametrize(
    "option, value, named",
    [("--duration", "10:00", "H:MM:SS"), ("--duration", "0", "1 ms"), ("--memory", "512", "512M")],
)
def test_a_bad_option_says_what_would_be_right(machine, option, value, named):
    run = machine.hattest("stress", option, value)
    assert run.code == 2 and named in run.err, run
