"""Registrations in a real registry. Where a fix has commands, they are run, and must work."""

import pytest
from wine import DISPLAY_CLASS, VENDORS, VENDORS_32_BIT


def as_32_bit(content):
    return content.replace(b"PE\0\0\x64\x86", b"PE\0\0\x4c\x01", 1)


def test_a_healthy_driver_in_any_folder_has_no_finding_and_shows_its_version(windows):
    driver = windows.driver("pilote 試/healthy.dll")
    windows.register(VENDORS, {driver: 0})
    windows.register(VENDORS_32_BIT, {windows.driver("healthy32.dll", as_32_bit): 0})
    result = windows.report("hatinfo")
    assert (result.code, result.codes, result.report["platforms"][0]["library"]) == (0, set(), driver)
    files = result.report["installation"]["drivers"][0]["files"]
    assert {file["path"]: file.get("version") for file in files}[driver] == "31.0.101.2125"


def test_only_32_bit_drivers(windows):
    windows.register(VENDORS_32_BIT, {windows.driver("old.dll", as_32_bit): 0})
    result = windows.report("hatinfo")
    assert result.code == 3 and "old.dll" in result.finding("icd.none")["evidence"]


def test_a_stale_entry(windows):
    windows.register(VENDORS, {r"C:\Program Files (x86)\Gone\gone.dll": 0})
    finding = windows.report("hatinfo").finding("icd.library-missing")
    assert "gone.dll does not exist" in finding["summary"]
    windows.apply(finding)
    assert windows.report("hatinfo").codes == {"icd.none"}


@pytest.mark.parametrize(
    "edit, code, words",
    [
        (as_32_bit, "icd.not-a-driver", "32-bit x86"),
        (lambda content: content[:4096], "icd.not-a-driver", "truncated"),
        (
            lambda content: content.replace(b"msvcrt.dll", b"absent.dll"),
            "icd.dependency-missing",
            "absent.dll",
        ),
    ],
    ids=["width", "truncated", "dependency"],
)
def test_a_dll_that_cannot_load(windows, edit, code, words):
    windows.register(VENDORS, {windows.driver("damaged.dll", edit): 0})
    result = windows.report("hatinfo")
    assert result.code == 3 and words in result.finding(code)["summary"]


@pytest.mark.parametrize(
    "key, value, code, words",
    [
        (VENDORS, 1, "icd.unregistered", "turned off"),
        (VENDORS, "0", "icd.malformed", "REG_SZ"),
        (VENDORS_32_BIT, 0, "icd.unregistered", "32-bit programs"),
    ],
    ids=["disabled", "type", "view"],
)
def test_a_working_driver_that_the_loader_skips(windows, key, value, code, words):
    windows.register(key, {windows.driver("healthy.dll"): value})
    result = windows.report("hatinfo")
    finding = result.finding(code)
    assert result.code == 3 and words in finding["summary"] and "Loaded alone" in finding["evidence"]
    windows.apply(finding)
    assert windows.report("hatinfo", "--list").code == 0


def test_a_cpu_runtime_beside_the_graphics_drivers_copy(windows):
    windows.driver("store/intelocl64.dll")
    windows.add_adapter("igfx", {"OpenCLDriverName": windows.driver("store/IntelOpenCL64.dll")})
    windows.register(VENDORS, {windows.driver("alone/intelocl64.dll"): 0})
    result = windows.report("hatinfo")
    assert result.code == 0 and "31.0.101.2125" in [
        gpu.get("driver_version") for gpu in result.report["host"]["gpus"]
    ]
    evidence = result.finding("icd.duplicate")["evidence"]
    for folder in ("alone", "store"):
        assert folder + r"\intelocl64.dll, version 31.0.101.2125" in evidence


def test_a_loader_that_is_too_old_for_the_adapters_key(windows):
    windows.test_loader.write_bytes(windows.test_loader.read_bytes().replace(b"DriverName", b"NeverHeard"))
    windows.add_adapter("igfx", {"OpenCLDriverName": windows.driver("igdrcl64.dll")})
    result = windows.report("hatinfo")
    finding = result.finding("loader.shadowed")
    assert result.code == 3 and "too old" in finding["summary"] and DISPLAY_CLASS in finding["evidence"]


def test_a_gpu_with_only_the_basic_driver(windows):
    windows.add_adapter("BasicDisplay", {})
    assert "basic display driver" in windows.report("hatinfo").finding("device.no-runtime")["summary"]
