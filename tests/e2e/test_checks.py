"""The checks of the runtime pass on healthy drivers, and each catches the silent faults that it is there for."""

import re
from collections import namedtuple

import pytest

from machine import ROOT, Machine, only

REPRODUCERS = ROOT / "kernels/reproducers"
MIB = 1 << 20
GROUPS = ["types", "timer", "queue", "memory", "double", "half", "execution", "atomics", "images"]
OURS = [f"{group}.*" for group in GROUPS] + [
    "program.cache",
    "program.link",
    "program.source",
    "program.spirv",
]


def redefine(name, parameters, body):
    return f"#undef {name}\n#define {name}({parameters}) {body}"


# `fault` names one of tests/fault_driver, or is OpenCL C to put ahead of every program, or is empty where the
# stock runtime has the bug. Most wrap rusticl, which starts and compiles fastest.
Case = namedtuple("Case", "test fault message wraps verdict", defaults=["rusticl", "broken"])

UNSAFE_ADD = """
#define UNSAFE(space) uint __attribute__((overloadable)) unsafe(volatile space uint* p, uint x) \\
  { uint old = *p; *p = old + x; return old; }
UNSAFE(__global) UNSAFE(__local)
#define AS_UINT(space) int __attribute__((overloadable)) unsafe(volatile space int* p, int x) { return atomic_add(p, x); }
AS_UINT(__global) AS_UINT(__local)
""" + redefine(
    "atomic_add", "p, x", "unsafe(p, x)"
)

CASES = {
    "short-arguments": Case("types.layout", "swaps_short_arguments", "arguments of each size: element 0"),
    "packed-structs": Case("types.layout", "#pragma pack(1)", "on the device, expected"),
    "wide-argument": Case("types.arguments", "spoils_wide_arguments=128", "^argument 0 of 58", "intel"),
    "late-argument": Case("types.arguments", "spoils_late_arguments=32", "^argument 32 of 58", "intel"),
    "source-lengths": Case("program.source", "ignores_source_lengths", "^clBuildProgram failed"),
    "lost-task": Case("program.source", "drops_tasks", "one as a task.*never written", "intel"),
    "double-constant": Case(
        "double.support", "#undef M_PI\n#define M_PI M_PI_F", "constants .* element 5", "intel", "limited"
    ),
    "middling-write": Case("memory.large", "short_middling_write", "after clEnqueueWriteBuffer of"),
    "migration": Case("memory.copy", "migration_loses_data", "after clEnqueueMigrateMemObjects", "intel"),
    "svm-pointer": Case(
        "memory.svm", "svm_argument_sticks", "element 512 .*never written", "intel", "limited"
    ),
    "tall-grid": Case("execution.large-range", "short_grid", "x 66001 in groups", "intel"),
    "short-loop": Case("execution.long-loop", "", "^a loop of 100000 rounds"),
    "async-bytes": Case(
        "execution.local-memory",
        redefine(
            "async_work_group_copy", "a, b, n, e", "async_work_group_copy(a, b, (n) - (sizeof *(a) == 1), e)"
        ),
        "^asynchronous copies of vectors, of bytes",
        "intel",
    ),
    "atom-names": Case(
        "atomics.32-bit", redefine("atom_or", "p, x", "atom_xor(p, x)"), "^atom_or of uint", "intel"
    ),
    "sub-group-shuffle": Case(
        "execution.sub-groups",
        redefine("sub_group_shuffle", "x, i", "(x)"),
        "^sub_group_shuffle",
        "intel",
        "limited",
    ),
    "image-saturation": Case(
        "images.formats",
        redefine(
            "write_imageui",
            "i, p, x",
            "write_imageui(i, p, get_image_channel_data_type(i) == CLK_UNSIGNED_INT8 ? (x) & 255 : (x))",
        ),
        "^write_imageui of CL_RGBA, CL_UNSIGNED_INT8",
        "intel",
        "limited",
    ),
    "image-order": Case(
        "images.formats",
        redefine("get_image_channel_order", "i", "CLK_RGBA"),
        "^get_image_channel_order .* CL_BGRA",
        "intel",
        "limited",
    ),
    "image-version": Case("images.opencl-c-1-2", "", "clBuildProgram", "pocl7", "limited"),
    "image-pitch": Case("images.shapes", "", "^read_imagef of an array of 1D images", "oclgrind", "limited"),
    "image-layers": Case(
        "images.shapes",
        redefine("get_image_array_size", "i", "1"),
        "^the size that a kernel is told",
        "intel",
        "limited",
    ),
    "image-line": Case(
        "images.shapes",
        redefine("write_imagef", "i, p, x", "write_imagef(i, p, sizeof(p) == 4 ? (x).yxzw : (x))"),
        "^write_imagef of a 1D image",
        "intel",
        "limited",
    ),
    "image-buffer-width": Case("images.buffer-width", "", "SIGABRT", "pocl", "limited"),
    "declared-sampler": Case(
        "images.samplers",
        "#undef CLK_FILTER_LINEAR\n#define CLK_FILTER_LINEAR CLK_FILTER_NEAREST",
        "by a sampler in the source",
        "intel",
        "limited",
    ),
    "stamps-zero": Case("timer.clock", "stamps_zero", "stamp is zero", "pocl", "limited"),
    "stamps-unordered": Case("timer.clock", "stamps_unordered", "out of order", "intel", "limited"),
    "clock-42-fast": Case("timer.clock", "stamps_scaled=42", "too fast", "intel", "limited"),
    "clock-42-slow": Case(
        "timer.clock", "stamps_scaled=0.0238", r"4\d\.\d times too slow", "intel", "limited"
    ),
    "durations-doubled": Case("timer.clock", "durations_scaled=2", "too fast", "intel", "limited"),
    "durations-halved": Case(
        "timer.clock", "durations_scaled=0.5", r"2\.\d+ times too slow", "intel", "limited"
    ),
    "no-wait-list": Case("queue.shared", "kernels_wait_for=0", "two queues, ordered by events"),
    "short-wait-list": Case("queue.wait-lists", "kernels_wait_for=1", "Kernel completed before the second"),
    "copy-wait-list": Case("queue.wait-lists", "copy_ignores_wait_list", "^clEnqueueCopyBuffer completed"),
    "early-finish": Case("queue.waiting", "finish_only_flushes", "clFinish returned while", "intel"),
    "early-wait": Case("queue.waiting", "waits_for_first_event", "clWaitForEvents returned while"),
    "queue-barrier": Case("queue.out-of-order", "ignores_queue_barrier", "a barrier", "intel", "limited"),
    "buffer-size": Case("memory.shared", "rounded_buffer_size", "CL_MEM_SIZE is 16384"),
    "single-fma": Case(
        "double.support", redefine("fma", "a, b, c", "(float)fma(a, b, c)"), "^fma", "intel", "limited"
    ),
    "half-lanes": Case(
        "half.support", redefine("vload4", "i, p", "vload4(i, p).yxzw"), "vectors of 4", "intel", "limited"
    ),
    "pinned-unmap": Case("memory.pinned", "lost_unmap=1", "CL_MEM_ALLOC_HOST_PTR buffer, mapped"),
    "pointer-copied": Case("memory.pinned", "host_pointer_is_copied", "mapped somewhere other"),
    "pointer-kept": Case("memory.host-pointers", "host_pointer_is_kept", "CL_MEM_COPY_HOST_PTR", "intel"),
    "odd-write": Case("memory.read-write", "short_odd_write=1000", "after clEnqueueWriteBuffer of"),
    "copy-tail": Case("memory.copy", "short_copy=4097", "after clEnqueueCopyBuffer of"),
    "copy-offset": Case("memory.copy", "copy_ignores_source_offset", "after clEnqueueCopyBuffer of"),
    "fill-overrun": Case("memory.fill", "long_fill", "after clEnqueueFillBuffer of"),
    "rectangle-read": Case("memory.rectangles", "read_rectangle_drops_column", "^clEnqueueReadBufferRect"),
    "rectangle-write": Case("memory.rectangles", "write_rectangle_shifts_origin", "WriteBufferRect"),
    "rectangle-copy": Case("memory.rectangles", "copy_rectangle_drops_slice", "CopyBufferRect"),
    "map-offset": Case("memory.map", "map_ignores_offset", "clEnqueueMapBuffer of .* for reading"),
    "lost-unmap": Case("memory.map", "lost_unmap=5000", "and its unmapping"),
    "sub-buffer": Case("memory.sub-buffers", "sub_buffer_ignores_origin=1", "through sub-buffers"),
    "large-read": Case("memory.large", f"short_read={32 * MIB}", "clEnqueueReadBuffer of.*never written"),
    "large-copy": Case("memory.large", f"short_copy={32 * MIB}", "after clEnqueueCopyBuffer of"),
    "large-fill": Case("memory.large", f"short_fill={32 * MIB}", "after clEnqueueFillBuffer of"),
    "large-unmap": Case("memory.large", f"lost_unmap={32 * MIB}", "and its unmapping"),
    "far-sub-buffer": Case("memory.large", f"sub_buffer_ignores_origin={16 * MIB}", "through sub-buffers"),
    "stuck-bit": Case(
        "memory.patterns", f"stuck_bit={70 * MIB + 1}", "address 0x4600000 .* bit 13 wrong", "intel"
    ),
    "aliasing": Case("memory.patterns", f"offsets_wrap={64 * MIB}", "a kernel read .* at address", "intel"),
    "far-aliasing": Case("memory.largest", f"offsets_wrap={256 * MIB}", "address 0x", "intel", "limited"),
    "false-limit": Case("memory.largest", f"allocation_fails={256 * MIB}", "is given as", "pocl", "limited"),
    "global-offset": Case(
        "execution.work-items", "ignores_global_offset", r"never ran.*offset \(2000000000, 17\)"
    ),
    "last-group": Case("execution.work-items", "drops_last_group=1", "in a range of 259"),
    "local-id-z": Case(
        "execution.work-items",
        redefine("get_local_id", "d", "get_local_id((d) == 2 ? 1 : (d))"),
        r"^get_local_id\(2\) in work-item \(0, 1, 0\)",
    ),
    "groups-y": Case(
        "execution.work-items",
        redefine("get_num_groups", "d", "((d) == 1 ? 1 : get_num_groups(d))"),
        r"^get_num_groups\(1\)",
    ),
    "last-of-millions": Case(
        "execution.large-range", f"drops_last_group={16 * MIB}", "never written", "intel"
    ),
    "no-barrier": Case("execution.barriers", redefine("barrier", "flags", ""), "__local array", "pocl"),
    "no-global-barrier": Case(
        "execution.barriers",
        redefine("barrier", "f", "if ((f) != CLK_GLOBAL_MEM_FENCE) barrier(f)"),
        "barrier for global memory",
        "intel",
    ),
    "async-stride": Case(
        "execution.local-memory",
        redefine("async_work_group_strided_copy", "a, b, n, s, e", "async_work_group_copy(a, b, n, e)"),
        "async_work_group_copy",
        "intel",
    ),
    "inc-returns-new": Case(
        "atomics.32-bit",
        redefine("atomic_inc", "p", "(atomic_inc(p) + 1)"),
        "^atomic_inc of uint in global memory: on a cell",
    ),
    "min-is-max": Case(
        "atomics.32-bit", redefine("atomic_min", "p, x", "atomic_max(p, x)"), "^atomic_min of uint"
    ),
    "not-atomic": Case("atomics.32-bit", UNSAFE_ADD, "^atomic_add of uint .* not atomic"),
    "narrow-add": Case(
        "atomics.64-bit",
        redefine("atom_add", "p, x", "atom_add(p, (x) & 0xffffffff)"),
        "^atom_add of ulong",
        "intel",
        "limited",
    ),
    "c11-or": Case(
        "atomics.c11",
        redefine("atomic_fetch_or_explicit", "...", "atomic_fetch_xor_explicit(__VA_ARGS__)"),
        "^atomic_fetch_or_explicit",
        "intel",
        "limited",
    ),
    "sub-group-scan": Case(
        "execution.sub-groups",
        redefine("sub_group_scan_exclusive_add", "x", "sub_group_scan_inclusive_add(x)"),
        "^sub_group_scan_exclusive_add",
        "intel",
        "limited",
    ),
    "work-group-any": Case(
        "execution.collectives", redefine("work_group_any", "x", "(x)"), "^work_group_any", "intel", "limited"
    ),
    "image-row": Case(
        "images.transfers", "image_write_drops_row", "after clEnqueueWriteImage", "intel", "limited"
    ),
    "image-channels": Case(
        "images.formats",
        redefine("read_imageui", "i, s, p", "read_imageui(i, s, p).zyxw"),
        "^read_imageui of CL_RGBA",
        "intel",
        "limited",
    ),
    "image-filter": Case("images.samplers", "samplers_never_filter", "CL_FILTER_LINEAR", "intel", "limited"),
    "svm-fill": Case("memory.svm", "short_svm_fill", "clEnqueueSVMMemFill", "intel", "limited"),
    "spirv": Case("program.spirv", "spirv_subtracts", "a kernel from SPIR-V", "intel", "limited"),
    "spirv-unlisted": Case(
        "program.spirv", "property_bytes=0x105B:00", "lists no SPIR-V", "intel", "limited"
    ),
    "link": Case(
        "program.link",
        "#ifdef HAT_KEY\n#undef HAT_KEY\n#define HAT_KEY 1\n#endif",
        "linked with a library",
        "intel",
        "limited",
    ),
    "stale-binary": Case(
        "program.cache", "stale_binary", "program 2, loaded from its binary", "intel", "limited"
    ),
    "corrupt-binary": Case(
        "program.cache", "corrupt_binary", "clCreateProgramWithBinary|refuses a binary", "pocl", "limited"
    ),
    "stale-options": Case("program.cache", "stale_options", "program 2, built with", "rusticl", "limited"),
}

CAUSES = {
    "timer.clock": "timer.wrong",
    "memory.patterns": "memory.errors",
    "memory.largest": "memory.limit-wrong",
}


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_a_silent_fault_is_caught(machine, case):
    if "#" in case.fault:
        machine.add_miscompiling(case.fault, case.wraps)
    elif case.fault:
        machine.add_faulty(case.fault, case.wraps)
    else:
        machine.add(case.wraps)
    folder = machine.folder / "reproducers"
    run = machine.hattest(*only(case.test), "--reproducers", folder)
    assert run.failed == [case.test], run
    assert re.search(case.message, run.results[case.test]["message"]), run
    assert (run.code, run.device["verdict"]) == (1, case.verdict), run
    if case.test in CAUSES:
        run.finding(CAUSES[case.test])
    # A race need not be lost twice.
    if (REPRODUCERS / f"{case.test}.cl").exists() and case.fault != UNSAFE_ADD:
        (written,) = folder.iterdir()
        assert written.read_text() == (REPRODUCERS / f"{case.test}.cl").read_text()


def test_a_reproducer_fails_by_itself_on_the_faulty_driver(machine):
    folder = machine.folder / "reproducers"
    machine.add_faulty("ignores_global_offset", "rusticl")
    machine.hattest(*only("execution.work-items"), "--reproducers", folder)
    run = machine.hattest("run", folder)
    assert (run.code, len(run.failed)) == (1, 1), run


def test_each_wrong_image_format_gets_a_line_and_a_reproducer(machine):
    folder = machine.folder / "reproducers"
    result = (
        machine.add("pocl")
        .hattest(*only("images.formats"), "--reproducers", folder)
        .results["images.formats"]
    )
    assert result["feature"] == "images of one or two channels"
    assert len(result["details"]["wrong"]) == len(list(folder.iterdir())) > 1
    healthy = Machine(machine.folder / "healthy").add("intel")
    for runtime, status in ((machine, "fail"), (healthy, "pass")):
        run = runtime.hattest("run", *folder.glob("*-R-HALF_FLOAT.cl"), *folder.glob("*-R-SIGNED_INT8.cl"))
        assert [test["status"] for test in run.results.values()] == [status] * 2, run


def test_a_reproducer_that_misses_the_fault_is_left_out(machine):
    run = machine.add_faulty("drops_last_group=1000", "intel").hattest(*only("execution.work-items"))
    assert run.failed == ["execution.work-items"], run
    assert "reproducers" not in run.results["execution.work-items"]


def test_every_reproducer_passes_on_a_healthy_driver(machine):
    run = machine.add("intel").hattest("run", REPRODUCERS)
    statuses = [test["status"] for test in run.device["tests"] if test.get("file")]
    assert statuses == ["pass"] * len(list(REPRODUCERS.iterdir())), run


def test_every_check_has_a_fault_that_fails_it(machine):
    listed = machine.add("pocl").hattest("--list", *only(*OURS), report=False).out
    ids = set(re.findall(r"^\s*([a-z]+\.[\w-]+)\s", listed, re.MULTILINE))
    assert ids == {case.test for case in CASES.values()}


@pytest.mark.parametrize(
    "name, lacks, bugs",
    [
        (
            "pocl",
            {"half.support", "execution.sub-groups", "execution.collectives", "program.spirv"},
            ["images.formats", "images.buffer-width", "images.samplers"],
        ),
        ("intel", set(), []),
    ],
)
def test_a_stock_runtime_passes_all_that_it_offers_but_for_known_bugs(machine, name, lacks, bugs):
    run = machine.add(name).hattest(*only(*OURS))
    assert run.failed == bugs, run
    assert {i for i, test in run.results.items() if test["status"] == "skip"} == lacks, run
    source, binary, speed_up = run.results["program.cache"]["measurements"]
    assert [figure["case"] for figure in (source, binary, speed_up)] == [
        "from source",
        "from binary",
        "speed-up",
    ]
    assert speed_up["value"] == pytest.approx(source["value"] / binary["value"])
    assert not list(machine.tmp.iterdir())


def test_memory_that_another_program_holds_is_not_blamed_on_a_gpu(machine):
    run = machine.add_faulty(f"poses_as_gpu;allocation_fails={20 * MIB}", "intel").hattest(
        *only("memory.largest", "memory.patterns")
    )
    assert (run.code, run.device["verdict"]) == (0, "ready"), run
    assert "no more is free" in run.results["memory.largest"]["message"]
    assert run.results["memory.patterns"]["message"].endswith("18 MiB")


def test_the_kernels_have_no_race_and_no_stray_access(machine):
    log = machine.folder / "oclgrind.log"
    machine.add("oclgrind").env.update(OCLGRIND_DATA_RACES="1", OCLGRIND_LOG=str(log))
    ids = {case.test for case in CASES.values()}
    # Oclgrind 21.10 is not thread-safe, filters wrongly under CL_ADDRESS_NONE, and ignores an image's pitches.
    run = machine.hattest(*only(*ids - {"queue.shared"}))
    assert set(run.failed) <= {"images.samplers", "images.shapes"}, run
    assert log.read_text() == ""


@pytest.mark.slow
def test_the_full_level_caches_128_programs(machine):
    run = machine.add("intel").hattest("--level", "full", *only("program.cache"))
    assert run.results["program.cache"]["measurements"][0]["size"] == "128 programs", run
