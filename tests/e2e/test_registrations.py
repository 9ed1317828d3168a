"""The loader and the registrations. Oclgrind is the usual healthy driver, as it starts fastest."""

import os
import shutil

import pytest

from damage import LOADER, compile_library, copy_library, cured, diagnosed, patch, replace, truncate
from machine import LIBRARIES, PREFIXES, runtime


@pytest.fixture
def oclgrind():
    return runtime("oclgrind")[0]


@pytest.fixture
def khronos(machine):
    """A build of the Khronos loader, which no package of Debian or conda-forge has."""
    if not (PREFIXES / "khronos/lib/libOpenCL.so.1").exists():
        pytest.skip("the Khronos loader is not installed")
    machine.env["LD_LIBRARY_PATH"] = str(PREFIXES / "khronos/lib")
    return machine


@pytest.mark.parametrize(
    "content, flaw",
    [
        (lambda name: f"{name}\r\n".encode(), "Windows line ends"),
        (lambda name: f"\ufeff{name}\n".encode(), "byte-order mark"),
        (lambda name: f"{name}\n".encode("utf-16"), "UTF-16"),
        (lambda name: f" {name} \n".encode(), "blanks"),
        (lambda name: f'"{name}"\n'.encode(), "quotes"),
        (lambda name: f"# mine\n{name}\n".encode(), "first line"),
    ],
)
def test_a_misread_registration_is_named_and_rewritten(machine, oclgrind, content, flaw):
    (machine.vendors / "it's mine.icd").write_bytes(content(oclgrind))
    finding = diagnosed(machine, "icd.malformed", 3, flaw, "it's mine.icd")
    assert not finding["beside"]
    cured(machine, finding)


def test_an_empty_registration_leaves_its_neighbour_usable(machine):
    (machine.add("oclgrind").vendors / "empty.icd").touch()
    cured(machine, diagnosed(machine, "icd.malformed", 0, "is empty"))


def test_a_registration_with_the_wrong_ending(machine, oclgrind):
    (machine.vendors / "oclgrind.icd.txt").write_text(f"{oclgrind}\n")
    cured(machine, diagnosed(machine, "icd.malformed", 3, "does not end in .icd"))


def test_a_link_to_the_library_is_not_overwritten_by_the_fix(machine):
    library = copy_library(machine, "oclgrind", register=False)
    (machine.vendors / "oclgrind.icd").symlink_to(library)
    cured(machine, diagnosed(machine, "icd.malformed", 3, "is the library itself"))


def test_nothing_registered_while_a_variable_hides_the_system(machine):
    run = machine.hatinfo()
    assert run.code == 3 and "icd.none" in run.codes("error")
    if any(os.scandir("/etc/OpenCL/vendors")):
        assert "OCL_ICD_VENDORS" in run.finding("loader.shadowed")["summary"]
        cured(machine, run.finding("loader.shadowed"))


def test_a_library_that_an_update_renamed(machine):
    library = copy_library(machine, "oclgrind", register=False)
    machine.register("old", f"{library}.20.1")
    finding = diagnosed(machine, "icd.library-missing", 3, "old.icd", "seen to work")
    assert not finding["beside"]
    cured(machine, finding)


def test_a_missing_library_leaves_its_neighbour_usable(machine):
    machine.add("oclgrind").register("gone", "libgone.so.1")
    cured(machine, diagnosed(machine, "icd.library-missing", 0, "libgone.so.1", "gone.icd"))


def test_every_missing_dependency_is_named(machine):
    library = copy_library(machine, "rusticl")
    patch(library, b"libzstd.so.1", b"libzstd.so.0")
    patch(library, b"libexpat.so.1", b"libexpat.so.0")
    diagnosed(machine, "icd.dependency-missing", 3, "libzstd.so.0, ", "libexpat.so.0")


def test_a_dependency_that_lies_beside_the_driver(machine):
    library = copy_library(machine, "oclgrind")
    patch(library, b"liboclgrind-21", b"liboclgrind-99")
    (original,) = LIBRARIES.glob("liboclgrind-21*.so")
    (library.parent / original.name.replace("21", "99")).symlink_to(original)
    cured(machine, diagnosed(machine, "icd.dependency-missing", 3, "LD_LIBRARY_PATH"))


def test_a_truncated_dependency_on_the_library_path(machine):
    (original,) = LIBRARIES.glob("liboclgrind-21*.so")
    truncate(shutil.copy(original, machine.folder / original.name), 100_000)
    machine.add("oclgrind").env["LD_LIBRARY_PATH"] = str(machine.folder)
    cured(machine, diagnosed(machine, "icd.dependency-missing", 3, "LD_LIBRARY_PATH", original.name))


@pytest.mark.parametrize(
    "damage, words",
    [
        (lambda library: replace(library, b""), "is empty"),
        (lambda library: replace(library, b"<html>404</html>"), "not a shared library"),
        (lambda library: patch(library, b"\x7fELF\x02", b"\x7fELF\x01"), "32-bit"),
        (lambda library: replace(library, (LIBRARIES / "libz.so.1").read_bytes()), "no OpenCL driver"),
    ],
)
def test_a_library_that_is_no_driver(machine, damage, words):
    damage(copy_library(machine, "oclgrind"))
    assert not diagnosed(machine, "icd.not-a-driver", 3, words)["beside"]


def test_a_32_bit_twin_is_only_a_note(machine):
    patch(copy_library(machine, "oclgrind"), b"\x7fELF\x02", b"\x7fELF\x01")
    machine.register("native", runtime("oclgrind")[0])
    assert diagnosed(machine, "icd.not-a-driver", 0)["severity"] == "note"


def test_a_truncated_driver_takes_down_a_healthy_one(machine):
    truncate(copy_library(machine, "clover"), 200_000)
    finding = diagnosed(
        machine.add("oclgrind"), "icd.not-a-driver", 1, "truncated", "every OpenCL application"
    )
    assert not finding["beside"]
    cured(machine, finding)


def test_a_registration_that_names_the_loader(machine):
    machine.register("loader", LOADER)
    diagnosed(machine, "icd.not-a-driver", 3, "is an OpenCL loader", arguments=["--timeout", 10])


def test_a_driver_that_nothing_registers(machine):
    library = copy_library(machine, "oclgrind", register=False)
    machine.env["LD_LIBRARY_PATH"] = str(library.parent)
    cured(machine, diagnosed(machine, "icd.unregistered", 3, "oclgrind.icd"))


def test_ocl_icd_ignores_the_variable_that_names_a_driver(machine, oclgrind):
    machine.env["OCL_ICD_FILENAMES"] = str(oclgrind)
    cured(machine, diagnosed(machine, "icd.unregistered", 3, "OCL_ICD_FILENAMES"))


@pytest.mark.parametrize("spell", [os.symlink, os.link, shutil.copy])
def test_a_driver_registered_twice(machine, spell):
    library = copy_library(machine, "oclgrind")
    spell(library, machine.folder / "libagain.so")
    machine.register("second", machine.folder / "libagain.so")
    finding = diagnosed(machine, "icd.duplicate", 0, "second.icd", "oclgrind.icd")
    assert finding["severity"] == "warning"
    assert len(cured(machine, finding).report["platforms"]) == 1


@pytest.mark.parametrize("size", [0, 5000])
def test_a_corrupt_loader(machine, size):
    (machine.folder / "libOpenCL.so.1").write_bytes(LOADER.read_bytes()[:size])
    machine.add("oclgrind").env["LD_LIBRARY_PATH"] = str(machine.folder)
    cured(machine, diagnosed(machine, "loader.missing", 3, machine.folder, LOADER))


def test_a_stub_in_the_place_of_the_loader(machine):
    source = "int clGetPlatformIDs() { return -1001; }"
    stub = compile_library(machine.folder / "stub/libOpenCL.so.1", source)
    machine.add("oclgrind").env["LD_LIBRARY_PATH"] = str(stub.parent)
    cured(machine, diagnosed(machine, "loader.shadowed", 3, stub, LOADER))


def test_a_loader_that_is_older_than_the_driver(machine):
    old = shutil.copy(LOADER, machine.folder / "libOpenCL.so.1")
    patch(old, b"clCreateBufferWithProperties\0", b"clCreateBufferWithPropertiez\0")
    machine.add("rusticl").env["LD_LIBRARY_PATH"] = str(machine.folder)
    cured(machine, diagnosed(machine, "loader.shadowed", 0, "older", "OpenCL 2.2"))


def test_a_loader_that_reads_a_folder_of_its_own(machine):
    own = shutil.copy(LOADER, machine.folder / "libOpenCL.so.1")
    patch(own, b"/etc/OpenCL/vendors\0", b"/opt/OpenCL/vendors\0")
    machine.env["LD_LIBRARY_PATH"] = str(machine.folder)
    del machine.env["OCL_ICD_VENDORS"]
    cured(machine, diagnosed(machine, "loader.shadowed", 3, "reads only /opt/OpenCL/vendors"))


def test_a_layer_that_crashes_is_blamed_once(machine):
    source = "int clGetLayerInfo() { __builtin_trap(); } int clInitLayer() { return 0; }"
    layer = compile_library(machine.folder / "liblayer.so", source)
    machine.add("oclgrind", "rusticl").env["OPENCL_LAYERS"] = str(layer)
    run = machine.hatinfo()
    assert run.code == 3 and run.codes("error") == ["driver.crash"], run
    cured(machine, run.finding("driver.crash"))


def test_a_layer_that_is_missing(machine):
    machine.add("oclgrind").env["OPENCL_LAYERS"] = "/nowhere/liblayer.so"
    cured(machine, diagnosed(machine, "loader.layer", 0, "/nowhere/liblayer.so"))


def test_a_blank_line_harms_only_under_the_khronos_loader(khronos, oclgrind):
    (khronos.vendors / "oclgrind.icd").write_text(f"{oclgrind}\n\n")
    finding = diagnosed(khronos, "icd.malformed", 3, "more than one line")
    assert khronos.hatinfo(env={**khronos.env, "LD_LIBRARY_PATH": ""}).code == 0
    cured(khronos, finding)


def test_the_khronos_loader_takes_a_driver_named_twice_as_one(khronos, oclgrind):
    khronos.add("oclgrind").env["OCL_ICD_FILENAMES"] = str(oclgrind)
    assert diagnosed(khronos, "icd.duplicate", 0)["severity"] == "note"


def test_the_khronos_loader_takes_no_library_for_a_folder(khronos, oclgrind):
    khronos.env["OCL_ICD_VENDORS"] = str(oclgrind)
    diagnosed(khronos, "icd.none", 3, "takes only a folder")


def test_a_blank_registration_stalls_the_khronos_loader(khronos):
    (khronos.add("oclgrind").vendors / "blank.icd").write_text("\n")
    finding = diagnosed(khronos, "icd.malformed", 1, "every OpenCL application", arguments=["--timeout", 5])
    assert not finding["beside"]
    cured(khronos, finding)
