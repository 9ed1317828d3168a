"""The saved report of format 1, and changed copies of it that stand for other machines."""

import json

from machine import ROOT

FIXTURE = ROOT / "tests/data/reports/format-1.json"


def sample():
    return json.loads(FIXTURE.read_text())


def devices_of(report):
    return [device for platform in report["platforms"] for device in platform["devices"]]


def figures_of(device):
    return [figure for test in device["tests"] for figure in test["measurements"]]


def slow_down(device, factor):
    for figure in figures_of(device):
        figure["value"] *= factor if figure["unit"] in ("us", "ms", "s") else 1 / factor


def save(path, report):
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(report))
    return path
