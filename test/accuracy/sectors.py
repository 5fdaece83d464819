#!/usr/bin/env python3
"""Compares the predicted sectors per request of generated kernels with the true ones."""

import argparse
import csv
import json
import subprocess
import sys
from pathlib import Path

from access_kernels import make_kernels, program

TOLERANCE, WANTED_SHARE = 0.10, 0.95
METRIC = "l1tex__t_{}_pipe_lsu_mem_global_op_{}.sum"
OPERATIONS = {"load": "ld", "store": "st"}


def output_of(*command):
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def kernels_in(folder):
    stored = json.loads((folder / "predicted.json").read_text())
    return make_kernels(stored["seed"], stored["count"]), stored["sectors"]


def predict(options):
    options.folder.mkdir(parents=True, exist_ok=True)
    source = options.folder / "kernels.cu"
    source.write_text(program(make_kernels(options.seed, options.count)))
    # Any check will do: the tables do not depend on it.
    checks = "--checks=-*,cuda-texture-channels"
    report = json.loads(output_of(options.lint, "--explain", "--format=json", checks, source))
    sectors = {
        kernel["name"]: access.get("sectors")
        for kernel in report["kernels"]
        for access in kernel["shapes"][0]["accesses"]
        if access["text"].startswith("data[")
    }
    stored = {"seed": options.seed, "count": options.count, "sectors": sectors}
    (options.folder / "predicted.json").write_text(json.dumps(stored))


def compare(kernels, predicted, truth):
    close = 0
    for kernel in kernels:
        guess, actual = predicted.get(kernel.name), truth(kernel)
        if guess is not None and abs(guess - actual) <= TOLERANCE * actual:
            close += 1
        else:
            print(f"{kernel.name}: predicted {guess}, is {actual:.2f}: {kernel}")
    print(f"{close} of {len(kernels)} ({close / len(kernels):.1%}) within {TOLERANCE:.0%}")
    sys.exit(close < WANTED_SHARE * len(kernels))


def enumerate_warps(options):
    compare(*kernels_in(options.folder), lambda kernel: kernel.sectors_per_request())


def profile(options):
    binary = options.folder.resolve() / "kernels"
    output_of(options.nvcc, "-O3", "-arch=native", "-w", binary.with_suffix(".cu"), "-o", binary)
    metrics = [METRIC.format(n, op) for n in ("sectors", "requests") for op in OPERATIONS.values()]
    # Counts do not depend on the clocks, which may be shared with other users.
    flags = ["--csv", "--print-units=base", "--clock-control=none"]
    table = output_of(options.ncu, *flags, "--metrics=" + ",".join(metrics), binary)
    (options.folder / "measured.csv").write_text(table)
    rows = csv.DictReader(line for line in table.splitlines() if line.startswith('"'))
    counters = {
        (row["Kernel Name"].split("(")[0], row["Metric Name"]): row["Metric Value"] for row in rows
    }

    def total(kernel, counter):
        name = METRIC.format(counter, OPERATIONS[kernel.kind])
        return float(counters[kernel.name, name].replace(",", ""))

    compare(*kernels_in(options.folder), lambda k: total(k, "sectors") / total(k, "requests"))


def main():
    steps = {"predict": predict, "enumerate": enumerate_warps, "profile": profile}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=steps)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=400)
    parser.add_argument("--lint", default="build/bin/cuda-access-lint")
    parser.add_argument("--nvcc", default="nvcc")
    parser.add_argument("--ncu", default="ncu")
    options = parser.parse_args()
    steps[options.step](options)


if __name__ == "__main__":
    main()
