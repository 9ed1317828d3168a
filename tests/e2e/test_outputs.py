"""-o: each format, masking, and what happens when a write fails."""

import csv
import json
import resource
import shutil
import subprocess
import xml.etree.ElementTree as xml

import pytest

from machine import BUILD, Machine
from saved_reports import FIXTURE

EXTENSIONS = ["json", "html", "txt", "md", "xml", "csv", "prom"]
NASTY = '=1+1,"</script><b>|`x`\\'
UUID = "1a2b3c4d-5e6f-4a1b-8c2d-3e4f5a6b7c8d"


def outputs(stem):
    return [word for extension in EXTENSIONS for word in ("-o", f"{stem}.{extension}")]


def give_home(machine, user, folder=None):
    machine.home = machine.folder / "home" / (folder or user)
    machine.home.mkdir()
    machine.env.update(HOME=str(machine.home), USER=user, HOSTNAME="gauss7")


@pytest.fixture(scope="module")
def failed(tmp_path_factory):
    """A run in every format, on a driver with a hostile name whose compiler's log is full of secrets."""
    machine = Machine(tmp_path_factory.mktemp("formats"))
    give_home(machine, "alice")
    log = f"{machine.home}/k.h alice@gauss7 GPU-{UUID} serial: 16523X77 </script><img src=x> ]]>"
    machine.add_faulty(
        f"prelude;device_name={NASTY}\x1b[2J\uffff", "rusticl", HAT_FAULT_PRELUDE=f"#error {log}"
    )
    machine.env.update(POCL_CACHE_DIR=f"{machine.home}/cache", API_TOKEN="hunter2")
    run = machine.hattest("--filter", "types.*", "--label", "#4711", *outputs("r"))
    assert run.code == 1 and run.device["verdict"] == "broken", run
    return (
        machine,
        run,
        {extension: (machine.folder / f"r.{extension}").read_text() for extension in EXTENSIONS},
    )


def test_no_format_holds_a_secret_or_a_control_character(failed):
    machine, run, files = failed
    assert "~/k.h <user>@<host> GPU-<uuid-" in run.results["kernel.check"]["build_log"]
    for text in [run.out, run.err, *files.values()]:
        for secret in [str(machine.home), "alice", "gauss7", UUID[:8], "16523X77", "hunter2", "\x1b"]:
            assert secret not in text
    assert all("4711" in text for text in files.values())
    assert "name" not in run.report["host"]


@pytest.mark.parametrize("source", ["r.json", "r.html"])
def test_show_repeats_every_format(failed, source):
    machine, run, files = failed
    shown = machine.hatinfo("show", source, *outputs("again"), report=False)
    assert shown.code == 0 and shown.out == run.out == files["txt"]
    assert {e: (machine.folder / f"again.{e}").read_text() for e in EXTENSIONS} == files


def test_junit_counts_what_it_lists(failed):
    _, run, files = failed
    (suite,) = xml.fromstring(files["xml"])
    assert NASTY in suite.get("name")
    assert [case.get("name") for case in suite.iter("testcase")] == list(run.results)
    assert int(suite.get("failures")) == len(suite.findall("*/failure")) == len(run.failed) == 1
    assert "]]>" in suite.find("*/failure").text


def test_junit_is_not_green_without_a_device(machine):
    run = machine.hattest("--format", "junit")
    assert run.code == 3 and "no OpenCL device" in xml.fromstring(run.out).find("*/*/failure").get("message")


def test_a_name_is_no_formula_and_no_markup(failed):
    _, run, files = failed
    rows = list(csv.DictReader(files["csv"].splitlines()))
    assert [row["test"] for row in rows] == list(run.results)
    assert rows[0]["device_name"].startswith("'" + NASTY)
    assert r"\</script\>\<b\>\|\`x\`" in files["md"]
    assert files["html"].count("</script>") == 1 and "<img" not in files["html"]


def test_promtool_accepts_the_metrics(failed):
    machine, _, files = failed
    assert 'hattools_device_ready{tool="hattest",platform="0",device="0"} 0\n' in files["prom"]
    with_figures = machine.hatinfo("show", FIXTURE, "--format", "prom", report=False).out
    assert "hattools_measurement{" in with_figures
    if not shutil.which("promtool"):
        pytest.skip("promtool is not installed")
    for text in (files["prom"], with_figures):
        subprocess.run(["promtool", "check", "metrics"], input=text, text=True, check=True)


def test_identify_shows_names_but_no_identifier(failed):
    machine, _, _ = failed
    run = machine.hatinfo("--identify")
    assert run.report["host"]["name"] in run.out and f"{machine.home}/k.h alice@gauss7 GPU-<uuid-" in run.out


@pytest.mark.parametrize("folder", ["alice", "Al O'Neil"])
def test_masked_commands_work_when_pasted(machine, folder):
    give_home(machine, "alice", folder)
    (machine.home / "my tools").symlink_to(BUILD / "bin")
    machine.vendors = machine.vendors.rename(machine.home / "vendors")
    machine.env["OCL_ICD_VENDORS"] = f"{machine.vendors}/"
    machine.add("rusticl")
    icd = machine.vendors / "rusticl.icd"
    icd.write_bytes(icd.read_bytes().replace(b"\n", b"\r\n"))

    def paste(command):
        assert "HOME" in command and folder[-4:] not in command
        return subprocess.run(["sh", "-ec", command], env=machine.env, capture_output=True, text=True)

    assert paste(machine.hatinfo().finding("icd.malformed")["fix"].splitlines()[-1]).returncode == 0
    repaired = paste('"$HOME/my tools/hatinfo"')
    assert repaired.returncode == 0, repaired
    assert "Tested:" in paste(repaired.stdout.split("Next: ")[1].strip() + " --filter kernel.check").stdout


def test_error_messages_are_masked(machine):
    give_home(machine, "alice")
    assert "cannot read ~/none.json" in machine.hatinfo("show", machine.home / "none.json").err


def test_a_folder_gets_a_new_name_each_time(machine):
    runs = [machine.hatinfo("-o", folder) for folder in ("out/", "out")]
    names = sorted((machine.folder / "out").iterdir())
    assert len(names) == 2 and all(json.loads(name.read_text())["schema"] == 1 for name in names)
    assert sorted(run.err for run in runs) == [f"Wrote out/{name.name}\n" for name in names]


@pytest.mark.parametrize(
    "path, words",
    [
        ("no/r.json", "does not exist"),
        ("r.pdf", ".html"),
        ("/proc/r.json", "folder"),
        ("x" * 300 + ".md", "too long"),
    ],
)
def test_a_bad_path_is_refused_before_any_driver_loads(machine, path, words):
    run = machine.add_faulty("hang=load", "rusticl").hattest("-o", path, "--timeout", 3600)
    assert (run.code, run.out, run.report) == (2, "", None) and words in run.err


def test_a_failed_write_keeps_the_older_file(machine):
    old = machine.folder / "r.html"
    old.write_text("older")
    before = set(machine.folder.iterdir())
    small_quota = dict(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)))
    run = machine.hatinfo("show", FIXTURE, "-o", old, report=False, **small_quota)
    assert run.code == 2 and "cannot write" in run.err and run.out
    assert old.read_text() == "older" and set(machine.folder.iterdir()) == before


def test_a_full_standard_output_exits_2_and_the_file_is_still_written(machine):
    with open("/dev/full", "w") as full:
        run = machine.hatinfo(stdout=full)
    assert run.code == 2 and "standard output" in run.err and run.report
