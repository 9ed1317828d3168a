"""The benchmarks give verified figures on real runtimes, and none on a faulty one."""

import pytest

WINDOWS = [f"{kind} {side}x{side}" for kind in ("float", "double") for side in (1, 2, 4, 8, 16)]
CASES = {
    "bench.compute": ["float", "double", "int"],
    "bench.bandwidth": ["global read", "global write", "global copy", "local read"],
    "bench.transfer": ["pageable write", "pageable read", "pinned write", "pinned read"],
    "bench.latency": ["launch", "queued launch"],
    "bench.vector-add": ["float", "double"],
    "bench.lookup": WINDOWS,
    "bench.fft": ["x1", "x2", "x4"],
}

CPU_TYPE = "property_bytes=0x1000:0200000000000000"
# CL_DEVICE_NATIVE_VECTOR_WIDTH_INT, FLOAT and DOUBLE
WIDE_VECTORS = "property_bytes=0x1038:08000000;property_bytes=0x103A:08000000;property_bytes=0x103B:04000000"


def figures(run, test):
    return {figure["case"]: figure for figure in run.results[test]["measurements"]}


def assert_complete(run, without=()):
    for test, cases in CASES.items():
        assert run.results[test]["status"] == "pass", run
        found = figures(run, test)
        assert {case for case in cases if not case.startswith(without)} <= found.keys(), run
        for figure in found.values():
            assert figure["value"] > 0 and figure["size"] and figure["repeats"] >= 3 and "spread" in figure


def test_pocl_gives_every_figure_and_its_rate_follows_from_its_size(machine):
    run = machine.add("pocl").hattest("--filter", "bench.*")
    assert_complete(run)
    assert run.code == 0

    add = figures(run, "bench.vector-add")["float"]
    buffers, _, size, unit = add["size"].split()
    moved = int(buffers) * int(size) * {"KiB": 2**10, "MiB": 2**20}[unit]
    assert add["value"] == pytest.approx(moved / add["seconds"] / 1e9)

    compute = figures(run, "bench.compute")["float"]
    items, _, chains, _, _, kind, length, _ = compute["size"].split()
    operations = 2 * int(items) * int(chains) * int(kind.strip("float,") or 1) * int(length)
    assert compute["value"] == pytest.approx(operations / compute["seconds"] / 1e9)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["intel", "pocl7"])
def test_other_cpu_runtimes_give_every_figure(machine, name):
    assert_complete(machine.add(name).hattest("--filter", "bench.*"))


def test_a_device_without_double_runs_the_other_cases(machine):
    run = machine.add("rusticl").hattest("--filter", "bench.*")
    assert_complete(run, without="double")
    assert "lacks double precision" in run.results["bench.vector-add"]["message"]


@pytest.mark.parametrize("pose", ["", f"{CPU_TYPE};{WIDE_VECTORS}"], ids=["gpu-shapes", "cpu-shapes"])
def test_the_kernels_have_no_race_and_no_stray_access(machine, pose):
    log = machine.folder / "oclgrind.log"
    machine.add_faulty(pose, "oclgrind", OCLGRIND_DATA_RACES="1", OCLGRIND_LOG=str(log))
    run = machine.hattest("--filter", "bench.*")
    assert_complete(run)
    assert ("float8" in figures(run, "bench.compute")["float"]["size"]) == bool(pose)
    assert log.read_text() == ""


def test_kernels_that_never_run_give_no_figure(machine):
    run = machine.add_faulty("skip_kernels", "rusticl").hattest("--filter", "bench.*")
    assert run.code == 1
    for test in CASES.keys() - {"bench.transfer"}:
        assert run.results[test]["status"] == "fail" and not run.results[test]["measurements"], run
    assert "never written" in run.results["bench.fft"]["message"]


# Each changes one kernel a little: a test, what in its source is replaced and by what, and the failure.
LAST = "(get_global_id(0) + 1 == get_global_size(0))"
MISCOMPILATIONS = [
    ("bench.vector-add", "a[i] + b[i]", f"a[i] + b[i] + (SCALAR){LAST}", "the float sums"),
    (
        "bench.compute",
        "chain < CHAINS; ++chain) end",
        "chain + 1 < CHAINS; ++chain) end",
        "the float multiply-adds",
    ),
    ("bench.compute", "? last_addend :", "? addend :", "the float multiply-adds: element 0"),
    ("bench.compute", "x[((chain) + 1) % CHAINS]", "0", "the uint multiply-adds"),
    ("bench.bandwidth", "k < depth", f"k < depth - {LAST}", "global read"),
    ("bench.bandwidth", "i % WRITE_PERIOD", "i % 256", "global write"),
    ("bench.bandwidth", "output + i, input[i]", "output + i, input[i & ~512]", "global copy"),
    ("bench.bandwidth", "(item + round) % SPAN", "item", "local read"),
    ("bench.latency", "*state * 5", "*state * 1", "the count of launches"),
    ("bench.lookup", "x < window", "x < min(window, 15)", "float 16x16"),
    ("bench.lookup", "+ cos(u)", "+ cos(u) * (SCALAR)1.0001f", "float 1x1"),
    ("bench.fft", "0.707106781f", "0.707f", "a batch of 1"),
    ("bench.fft", "(first_signal + get_group_id(1))", "(get_group_id(1) % 2)", "a batch of 4"),
]


@pytest.mark.parametrize("test, original, wrong, named", MISCOMPILATIONS, ids=[m[3] for m in MISCOMPILATIONS])
def test_a_miscompiled_kernel_fails_with_no_figure(machine, test, original, wrong, named):
    machine.add_faulty("replace", "oclgrind", HAT_FAULT_FROM=original, HAT_FAULT_TO=wrong)
    run = machine.hattest("--filter", test)
    assert run.failed == [test] and run.device["verdict"] == "broken", run
    result = run.results[test]
    assert named in result["message"] and "expected" in result["message"] and not result["measurements"]


def test_double_that_is_computed_in_single_precision_only_limits_the_device(machine):
    narrowed = "JOIN(convert_, VECTOR)(JOIN(convert_float, LANES)(a[i])) + b[i]"
    machine.add_faulty("replace", "oclgrind", HAT_FAULT_FROM="a[i] + b[i]", HAT_FAULT_TO=narrowed)
    run = machine.hattest("--filter", "bench.vector-add")
    assert run.results["bench.vector-add"]["feature"] == "double precision", run
    assert run.device["verdict"] == "limited"


def test_a_transfer_that_loses_its_end_fails_with_no_figure(machine):
    run = machine.add_faulty(f"short_read={1 << 20}", "oclgrind").hattest("--filter", "bench.transfer")
    result = run.results["bench.transfer"]
    assert run.failed == ["bench.transfer"] and "(1 of " in result["message"], run
    assert not result["measurements"]


def test_memory_that_others_hold_shrinks_a_benchmark(machine):
    machine.add_faulty(f"allocation_fails={16 << 20}")
    run = machine.hattest("--filter", "bench.transfer", "--filter", "bench.vector-add")
    assert run.code == 0, run
    assert list(figures(run, "bench.vector-add")) == ["float", "double"]


@pytest.mark.parametrize(
    "limit", ["0x1004:0100000000000000", "0x1023:0004000000000000"], ids=["group", "local"]
)
def test_the_smallest_limits_that_opencl_allows_are_enough(machine, limit):
    machine.add_faulty(f"property_bytes={limit}", "oclgrind")
    run = machine.hattest("--filter", "bench.fft", "--filter", "bench.bandwidth")
    assert run.code == 0 and figures(run, "bench.fft"), run


@pytest.mark.slow
def test_a_gpus_fft_is_right_at_full_size_and_in_a_pipeline(machine):
    run = machine.add_faulty("poses_as_gpu", "intel").hattest("--level", "full", "--filter", "bench.fft")
    assert run.code == 0, run
    assert figures(run, "bench.fft")["x128"]["size"].startswith("128 x 524288 points")


@pytest.mark.slow
def test_the_full_level_has_the_stated_sizes_and_the_ceiling_of_lookup(machine):
    run = machine.add("pocl").hattest("--level", "full", "--filter", "bench.*")
    assert_complete(run)
    assert [f["size"] for f in figures(run, "bench.vector-add").values()] == ["3 x 256 MiB", "3 x 512 MiB"]
    assert figures(run, "bench.fft")["x128"]["size"] == "128 x 524288 points"
    assert {"float terms alone", "double terms alone"} <= figures(run, "bench.lookup").keys()
