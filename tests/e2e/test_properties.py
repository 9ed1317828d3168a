"""What platforms and devices say of themselves."""

import json
import re
import struct
import subprocess

import pytest

# The first needs a kernel. The others are measured anew by each process.
NOT_COMPARED = {"CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE", "CL_DEVICE_MAX_CLOCK_FREQUENCY"}


def in_our_form(pairs):
    """One object of clinfo's JSON. Its lists of versions repeat their keys."""
    members = {key.strip(): value for key, value in pairs}
    if "raw" in members:
        return next(value for key, value in members.items() if key != "raw")
    if not any(key.startswith("CL_") or key in ("platforms", "online") for key in members):
        return [{"name": name, "version": version} for name, version in pairs]
    return members


def assert_same(ours, theirs):
    compared = 0
    for name, value in theirs.items():
        failed = isinstance(value, list) and any("error" in str(item) for item in value)
        if name in NOT_COMPARED or failed:
            continue
        mine = ours["properties"].get(name, ours["query_errors"].get(name))
        if isinstance(value, str) and value.startswith("0x"):
            value = int(value, 16)
        if name.endswith(("UUID_KHR", "LUID_KHR")):
            assert re.fullmatch(r"<\w+-\d+>", mine), "identifiers are always masked"
            continue
        if name == "CL_DEVICE_TYPE":
            mine, value = sorted(mine), sorted(value)
        if name == "CL_DEVICE_DOUBLE_FP_CONFIG":
            # PoCL sets this bit, which clinfo names only for single precision.
            mine = [flag for flag in mine if flag != "CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT"]
        assert mine == value, name
        compared += 1
    return compared


@pytest.mark.parametrize(
    "name",
    ["pocl", "rusticl", "oclgrind", "intel"]
    + [pytest.param(n, marks=pytest.mark.slow) for n in ("clover", "pocl7")],
)
def test_values_agree_with_clinfo(machine, name):
    machine.add(name).env["POCL_MEMORY_LIMIT"] = "1"
    run = machine.hatinfo("--identify", "--all-properties")
    printed = subprocess.run(["clinfo", "--json"], env=machine.env, capture_output=True, text=True).stdout
    theirs = json.loads(printed, object_pairs_hook=in_our_form)
    assert assert_same(run.report["platforms"][0], theirs["platforms"][0]) >= 6
    assert assert_same(run.device, theirs["devices"][0]["online"][0]) >= 50

    for label in (
        "Type, Device version, Driver version, FP64, FP16, SPIR, SPIR-V, Global memory, Local memory, "
        "Largest allocation, Address bits, Compute units, Global cache, Clock, Largest work-group"
    ).split(", "):
        assert re.search(rf"^    {label}  +(?!unknown)\S", run.out, re.M), label
    assert re.search(r"Base address alignment +\d+ bits", run.out)
    if run.device["properties"]["CL_DEVICE_IMAGE_SUPPORT"]:
        # Every device with images must have this format.
        (entry,) = [
            e
            for e in run.device["image_formats"]
            if "CL_MEM_OBJECT_IMAGE2D" in e["types"] and "CL_MEM_READ_ONLY" in e["access"]
        ]
        assert "CL_UNORM_INT8" in entry["formats"]["CL_RGBA"]
        assert "Image formats" in run.out
    if name in ("pocl", "pocl7", "intel"):
        assert "0 GPUs, 1 CPU, 0 accelerators" in run.out
        assert not {"driver.experimental", "driver.known-issue"} & set(run.codes())


def answers(values):
    return ";".join(f"property_bytes={number:#x}:{value.hex()}" for number, value in values.items())


def test_a_bad_answer_spoils_only_its_own_value(machine):
    faults = [
        "property_error=0x101E:-5",
        f"property_size=0x102C:{2**62}",
        answers({0x102D: b"unterminated", 0x100C: b"\1\2\3", 0x1005: b"\1" * 9}),
    ]
    run = machine.add_faulty(";".join(faults), "oclgrind").hatinfo()
    assert run.device["query_errors"] == {
        "CL_DEVICE_GLOBAL_MEM_CACHE_SIZE": "CL_OUT_OF_RESOURCES",
        "CL_DEVICE_VENDOR": f"an answer of the impossible size {2**62}",
        "CL_DEVICE_MAX_CLOCK_FREQUENCY": "an answer of the impossible size 3",
        "CL_DEVICE_MAX_WORK_ITEM_SIZES": "an answer of the impossible size 9",
    }
    assert run.device["properties"]["CL_DRIVER_VERSION"] == "unterminated"
    assert run.device["properties"]["CL_DEVICE_LOCAL_MEM_SIZE"] == 32768
    assert re.search(r"Global cache +unknown: CL_OUT_OF_RESOURCES", run.out)


def test_a_crash_names_the_property(machine):
    run = machine.add_faulty("crash_on_property=0x1025", "oclgrind").hatinfo()
    assert run.device["name"] == "Oclgrind Simulator"
    assert "clGetDeviceInfo (CL_DEVICE_PROFILING_TIMER_RESOLUTION)" in str(run.finding("driver.crash"))


def test_queries_follow_the_version_and_whole_extension_names(machine):
    # A query for the UUID, or for SVM, which needs 2.0, would be fatal.
    fatal = "crash_on_property=0x106A;crash_on_property=0x1053;"
    extensions = b"cl_khr_device_uuid_2 cl_nv_device_attribute_query cl_khr_pci_bus_info\0"
    values = {0x1030: extensions, 0x4000: struct.pack("I", 9), 0x410F: struct.pack("4I", 0, 0xC1, 0, 1)}
    run = machine.add_faulty(fatal + answers(values), "oclgrind").hatinfo()
    assert run.device["verdict"] == "ready", run
    assert run.device["properties"]["CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV"] == 9
    assert run.device["properties"]["CL_DEVICE_PCI_BUS_INFO_KHR"] == "0000:c1:00.1"
    assert "yes, but cl_khr_fp64 is not among its extensions" in run.out
