"""Saved reports with values of the wrong kind, or cut anywhere: read or refused, and never a crash."""

import json
import random

import pytest

from machine import ROOT

FIXTURE = ROOT / "tests/data/reports/format-1.json"
ODD_VALUES = [None, -1, 2**63, 1e308, "", "x" * 3000, [], {}, [[]], True]


def places(value):
    """Every (container, key) within a value."""
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else []
    for key in keys:
        yield value, key
        yield from places(value[key])


@pytest.mark.parametrize("seed", range(4))
def test_a_damaged_report_is_read_or_refused(machine, seed):
    chance = random.Random(seed)
    path = machine.folder / "damaged.json"
    for _ in range(25):
        report = json.loads(FIXTURE.read_text())
        for container, key in chance.sample(list(places(report)), 2):
            container[key] = chance.choice(ODD_VALUES)
        text = json.dumps(report)
        path.write_text(text if chance.random() < 0.9 else text[: chance.randrange(len(text))])
        for command in (["show", path, "-o", "page.html"], ["diff", FIXTURE, path], ["summary", path]):
            run = machine.hatinfo(*command, report=False)
            assert run.code in (0, 1) or (run.code == 2 and "damaged.json" in run.err + run.out), run
