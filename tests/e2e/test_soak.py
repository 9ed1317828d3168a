"""Many runs at once, on a busy or a starved machine."""

import os
import random
import resource
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from machine import Machine, wait_until

MIB = 1 << 20


@pytest.mark.slow
def test_two_hundred_crowded_runs_raise_no_false_alarm_and_leave_nothing(tmp_path):
    def one_run(number):
        chance = random.Random(number)
        machine = Machine(tmp_path / str(number)).add("pocl" if number % 10 < 2 else "intel")
        command = ["hattest", "--level", "quick"] if number % 2 else ["hatinfo"]
        if chance.random() < 0.2:
            with machine.start(*command) as tool:
                time.sleep(chance.uniform(0, 2))
                tool.send_signal(chance.choice([signal.SIGINT, signal.SIGTERM, signal.SIGKILL]))
                tool.communicate()
        else:
            run = machine.run(*command)
            assert (run.code, run.codes("error")) == (0, []), run
        wait_until(lambda: not machine.leftovers())

    with subprocess.Popen(["sha256sum", "/dev/zero"]) as load:
        try:
            with ThreadPoolExecutor(3 * os.cpu_count()) as pool:
                list(pool.map(one_run, range(200)))
        finally:
            load.kill()


@pytest.mark.parametrize("mebibytes", [100, 250, 330, 400, 550, 800])
def test_a_tight_memory_limit_is_never_blamed_on_the_driver(machine, mebibytes):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (mebibytes * MIB,) * 2)

    run = machine.add("pocl").hattest("--filter", "memory.pinned", preexec_fn=limit)
    assert run.codes("error") == ([] if run.code == 0 else ["host.out-of-memory"]), run
    assert all(device.get("verdict") in (None, "ready") for device in run.devices), run
