#!/usr/bin/env python3
"""Tries the safe fixes on generated kernels. docs/rewrites/generated.md describes the steps."""

import argparse
import json
import shutil
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

from generate import write_source


def run(*command, cwd=None, statuses=(0, 1)):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    if done.returncode not in statuses:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done


def lint(options, source, *flags):
    """The findings that are left. A fix that the linter has to drop is a failure."""
    command = [options.lint, "--checks=-*,cuda-access-*", "--format=json", *flags, source.name]
    done = run(*command, cwd=source.parent)
    if "dropped" in done.stderr:
        sys.exit(f"{source}: {done.stderr}")
    return json.loads(done.stdout)["findings"]


def write_sources(options):
    shutil.rmtree(options.folder / "sources", ignore_errors=True)
    for first in range(0, options.count, options.per_file):
        source = options.folder / "sources" / str(first) / "kernels.cu"
        source.parent.mkdir(parents=True)
        numbers = range(first, min(first + options.per_file, options.count))
        source.write_text(write_source(options.seed, numbers))
        yield source


def sites_by_kernel(findings):
    return Counter(finding["kernel"] for finding in findings for _ in finding["sites"])


def check_fixes(options, source, findings, chosen):
    """Applies a plain --fix, or the chosen rewrites, to a copy. Yields what is wrong."""
    flags = ["--fix", "--rewrite=" + ",".join(chosen)] if chosen else ["--fix"]
    copy = source.with_name("chosen.cu" if chosen else "fixed.cu")
    shutil.copy(source, copy)
    before, after = sites_by_kernel(findings), sites_by_kernel(lint(options, copy, *flags))
    for kernel in after - before:
        yield f"{copy}: {kernel} has new findings"
    for finding in findings:
        taken = [
            fix["rewrite"]
            for fix in finding["fixes"]
            if fix["safe"]
            and (fix["rewrite"] in chosen if chosen else fix["applies"] == "always")
            and fix["applies"] != "never"
        ]
        if taken and after[finding["kernel"]] >= before[finding["kernel"]]:
            yield f"{copy}: {taken[0]} did not mend {finding['kernel']}"
    fixed = copy.read_text()
    lint(options, copy, *flags)
    if copy.read_text() != fixed:
        yield f"{copy}: a second --fix changed it again"
    if options.nvcc:
        run(options.nvcc, "-c", copy.name, cwd=copy.parent, statuses=[0])


def quick(options):
    faults, offered = [], Counter()
    for source in write_sources(options):
        findings = lint(options, source)
        fixes = [(finding["kernel"], fix) for finding in findings for fix in finding["fixes"]]
        offered.update(name for _, name in {(kernel, fix["rewrite"]) for kernel, fix in fixes})
        # A plain --fix passes over these, for a better rewrite or for want of a gain.
        others = {
            fix["rewrite"]
            for finding in findings
            for rank, fix in enumerate(finding["fixes"])
            if fix["safe"] and (rank > 0 or fix["applies"] == "on request")
        }
        for chosen in [[], sorted(others)] if others else [[]]:
            faults += check_fixes(options, source, findings, chosen)
    for name, count in sorted(offered.items()):
        print(f"{name}: offered for {count} kernels")
    return faults


def emit(options):
    shutil.rmtree(options.folder / "bundles", ignore_errors=True)
    (options.folder / "bundles").mkdir(parents=True)
    for source in write_sources(options):
        lint(options, source, f"--emit-bundle={options.folder / 'bundles' / source.parent.name}")
    return []


def verify(options):
    def verify_bundle(bundle):
        # Small odd sizes, since the times are of no interest.
        rng = Random(f"{options.seed}/{bundle.name}")
        sizes = {"rows": rng.randrange(131, 700, 2), "cols": rng.randrange(67, 400, 2)}
        sizes["n"] = rng.randrange(20001, 90000, 2)
        manifest = json.loads((bundle / "manifest.json").read_text())
        used = {v["name"] for kernel in manifest["kernels"] for v in kernel.get("variables", [])}
        flags = [f"--set={name}={size}" for name, size in sizes.items() if name in used]
        flags.append("--no-timing")
        done = run(options.verify, "--format=json", "-j1", *flags, bundle, statuses=(0, 1, 2))
        if not done.stdout:
            sys.exit(f"{bundle}: {done.stderr}")
        (bundle.parent / f"{bundle.name}.json").write_text(done.stdout)
        return json.loads(done.stdout)["results"]

    bundles = sorted(path.parent for path in options.folder.glob("bundles/*/manifest.json"))
    with ThreadPoolExecutor(options.jobs) as pool:
        results = [result for part in pool.map(verify_bundle, bundles) for result in part]
    tally = Counter(
        (r["rewrite"], "safe" if r["safe"] else "unsafe", r["verdict"]) for r in results
    )
    for (name, safety, verdict), count in sorted(tally.items()):
        print(f"{name}, {safety}: {count} {verdict}")
    if not results:
        return [f"{options.folder} has no bundle with a fix"]
    return [
        f"{r['kernel']}, {r['rewrite']}: {r['verdict']}: {r.get('mismatch') or r.get('reason')}"
        for r in results
        if r["safe"] and r["verdict"] != "identical"
    ]


def main():
    steps = {"quick": quick, "emit": emit, "verify": verify}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=steps)
    parser.add_argument("folder", type=lambda text: Path(text).resolve())
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=200, help="kernels to write")
    parser.add_argument("--per-file", type=int, default=10)
    parser.add_argument("--jobs", type=int, default=8, help="bundles to verify at once")
    for name in ["lint", "verify"]:
        parser.add_argument(f"--{name}", default=f"cuda-access-{name}", metavar="PROGRAM")
    parser.add_argument("--nvcc", metavar="PROGRAM", help="compile the fixed sources with it")
    options = parser.parse_args()
    faults = steps[options.step](options)
    print(*faults, f"{len(faults)} faults", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
