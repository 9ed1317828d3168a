"""Rules about known drivers."""

RULE = """
[[rule]]
kind = "known-issue"
match.CL_DEVICE_NAME = "oclgrind*"
version.from = "18"
reason = "It hurts."
advice = "Stop."
source = "Our ticket 7"
"""


def test_rules_warn_and_leave_the_device_ready(machine):
    (machine.folder / "ours.toml").write_bytes(RULE.replace("\n", "\r\n").encode("utf-16"))
    run = machine.add("oclgrind").hatinfo("--rules", "ours.toml")
    assert (run.code, run.device["verdict"]) == (0, "ready")
    assert run.finding("driver.experimental")["severity"] == "warning"
    ours = run.finding("driver.known-issue")
    assert (ours["summary"], ours["fix"], ours["platform"], ours["device"]) == ("It hurts.", "Stop.", 0, 0)
    assert 'CL_DRIVER_VERSION is "Oclgrind' in ours["evidence"] and "Our ticket 7" in ours["evidence"]


def test_an_empty_mesa_platform_gets_no_warning(machine):
    machine.add("rusticl", "clover", "oclgrind")
    del machine.env["RUSTICL_ENABLE"], machine.env["LP_CL"]
    run = machine.hatinfo()
    assert run.codes().count("driver.experimental") == 1 and "driver.known-issue" not in run.codes(), run


def test_a_malformed_file_exits_2_with_its_line(machine):
    (machine.folder / "ours.toml").write_text(RULE.replace("advice", "advise"))
    for tool in ("hatinfo", "hattest"):
        run = machine.run(tool, "--rules", "ours.toml")
        assert run.code == 2 and "ours.toml:7: unknown key 'advise'" in run.err, run
