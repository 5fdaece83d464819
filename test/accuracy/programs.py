#!/usr/bin/env python3
"""Scores the access checks on public programs against Nsight Compute's counters in Inputs/."""

import argparse
import csv
import json
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

INDIRECT = "cuda-access-indirect"
WASTEFUL_FROM, CLEAN_UP_TO = 1.9, 1.3


@dataclass
class Line:
    program: str
    place: str
    ratio: float
    by_default: bool
    as_indirect: bool


def checks_by_place(linter, checkout, programs):
    command = [linter.resolve(), "--format=json", "--checks=-*,cuda-access-*", *programs]
    done = subprocess.run(command, cwd=checkout, capture_output=True, text=True, check=False)
    if not done.stdout:
        sys.exit(done.stderr)
    checks = defaultdict(set)
    for finding in json.loads(done.stdout)["findings"]:
        for site in finding["sites"]:
            checks[f"{site['file']}:{site['line']}"].add(finding["check"])
    return checks


def measured_lines(linter, table, checkout):
    _, *text = table.read_text().splitlines()
    rows = list(csv.DictReader(text, delimiter="\t"))
    checks = checks_by_place(linter, checkout, sorted({row["program"] for row in rows}))
    for row in rows:
        place = f"{row['file']}:{row['line']}"
        ratio, fired = int(row["sectors"]) / int(row["ideal"]), checks[place]
        yield Line(row["program"], place, ratio, bool(fired - {INDIRECT}), INDIRECT in fired)


def recall(wasteful, is_found):
    programs = {line.program for line in wasteful}
    return fmean(fmean(is_found(x) for x in wasteful if x.program == p) for p in programs)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lint", type=Path, default=Path("build/bin/cuda-access-lint"))
    parser.add_argument("suites", nargs="+", metavar="TABLE=CHECKOUT")
    options = parser.parse_args()
    lines = [
        line
        for suite in options.suites
        for line in measured_lines(options.lint, *map(Path, suite.split("=", 1)))
    ]
    clean = [line for line in lines if line.ratio <= CLEAN_UP_TO]
    wasteful = [line for line in lines if line.ratio >= WASTEFUL_FROM]
    for line in clean:
        if line.by_default:
            print(f"false alarm: {line.place} measures {line.ratio:.1f}")
    for line in wasteful:
        if not line.by_default and not line.as_indirect:
            print(f"miss: {line.place} measures {line.ratio:.1f}")
    figures = {
        "precision": fmean(line.ratio > CLEAN_UP_TO for line in lines if line.by_default),
        "recall": recall(wasteful, lambda line: line.by_default or line.as_indirect),
        "default recall": recall(wasteful, lambda line: line.by_default),
        "indirect noise": fmean(line.as_indirect for line in clean),
    }
    print(", ".join(f"{name} {value:.1%}" for name, value in figures.items()))


if __name__ == "__main__":
    main()
