#!/usr/bin/env python3
"""Tries fixes on generated kernels. docs/generated-kernels.md describes the steps."""

import argparse
import json
import os
import shutil
import sys
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from programs import BUILDS, Unbuildable, Version, build_driver, run, run_cases

UNSAFE = "unsafe-"


def in_parallel(options, job, items):
    with ThreadPoolExecutor(options.jobs) as pool:
        return list(pool.map(job, items))


def lint(options, version, *flags):
    """The findings that are left. A fix that the linter has to drop is a failure."""
    command = [options.lint, "--checks=-*,cuda-access-*", "--format=json", *flags, "kernels.cu"]
    done = run(*command, cwd=version.folder, statuses=(0, 1))
    if "dropped" in done.stderr:
        sys.exit(f"{version.source}: {done.stderr}")
    return json.loads(done.stdout)["findings"]


def kernel_of(finding):
    return finding["kernel"].split("<")[0]


def plan_fixes(findings, samples):
    """For a plain --fix and for each name of a rewrite, the rewrite that each kernel gets."""
    plans = defaultdict(dict)
    unsafe = {(sample.name, sample.kernel.unsafe) for sample in samples}
    for finding in findings:
        kernel = kernel_of(finding)
        for fix in finding["fixes"]:
            if (kernel, fix["rewrite"]) in unsafe:
                plans[UNSAFE + fix["rewrite"]][kernel] = fix["rewrite"]
            if not fix["safe"] or fix["applies"] == "never":
                continue
            name = fix["rewrite"]
            if fix["applies"] != "always" or plans["plain"].setdefault(kernel, name) != name:
                plans[name][kernel] = name
    return plans


def fix_flags(version):
    name = version.folder.name
    flags = ["--fix"] + ["--unsafe-fixes"] * name.startswith(UNSAFE)
    return flags + [f"--rewrite={name.removeprefix(UNSAFE)}"] * (name != "plain")


class Group:
    """A file of kernels, and a copy of just the kernels concerned for each way to fix them."""

    def __init__(self, options, first):
        folder = options.folder / "sources" / str(first)
        numbers = range(first, min(first + options.per_file, options.count))
        self.original = Version.write(folder / "original", options.seed, dict.fromkeys(numbers))
        self.findings = lint(options, self.original)
        self.fixed = {}
        for name, plan in plan_fixes(self.findings, self.original.samples).items():
            rewrites = {s.number: plan[s.name] for s in self.original.samples if s.name in plan}
            version = Version.write(folder / name, options.seed, rewrites)
            self.fixed[version] = lint(options, version, *fix_flags(version))


def write_groups(options):
    shutil.rmtree(options.folder / "sources", ignore_errors=True)
    firsts = range(0, options.count, options.per_file)
    groups = in_parallel(options, lambda first: Group(options, first), firsts)
    offers = {
        (fix["rewrite"], finding["kernel"])
        for group in groups
        for finding in group.findings
        for fix in finding["fixes"]
    }
    tried = {pair for g in groups for version in g.fixed for pair in version.rewrites.items()}
    tried_counts = Counter(name for _, name in tried)
    for name, count in sorted(Counter(name for name, _ in offers).items()):
        print(f"{name}: offered for {count} kernels, tried on {tried_counts[name]}")
    return groups


def waste_in(kernel, findings):
    """The number of wasteful sites, and their cost."""
    own = [finding for finding in findings if kernel_of(finding) == kernel]
    return sum(len(finding["sites"]) for finding in own), sum(finding["cost"] for finding in own)


def check_findings(group):
    for version, findings in group.fixed.items():
        for kernel, rewrite in version.rewrites.items():
            waste = zip(waste_in(kernel, group.findings), waste_in(kernel, findings), strict=True)
            if all(after >= before for before, after in waste):
                yield f"{version.source}: {rewrite} did not mend {kernel}"


def largest_block(registers):
    """65536 registers are dealt to fours of warps, in eights for each thread."""
    return min(1024, 65536 // (-(-registers // 8) * 8 * 128) * 128)


def check_resources(nvcc, group, build):
    before = group.original.resources(nvcc, build)
    for version in group.fixed:
        try:
            after = version.resources(nvcc, build)
        except Unbuildable as failure:
            yield str(failure)
            continue
        for sample in version.samples:
            (old, old_shared), (new, new_shared) = before[sample.name], after[sample.name]
            fix = f"{version.source}: {version.rewrites[sample.name]} of {sample.name}"
            if largest_block(new) < largest_block(old):
                yield f"{fix} needs {new} registers for {old} in the {build} build"
            if sample.kernel.shared_bytes and new_shared > old_shared:
                yield f"{fix} takes {new_shared - old_shared} bytes from dynamic shared memory"


def quick(options):
    groups, faults = write_groups(options), []
    for group in groups:
        faults += check_findings(group)
        for version in group.fixed:
            fixed = version.source.read_text()
            lint(options, version, *fix_flags(version))
            if version.source.read_text() != fixed:
                faults.append(f"{version.source}: a second --fix changed it again")
    if options.nvcc:
        jobs = [(group, build) for group in groups for build in BUILDS]
        for part in in_parallel(options, lambda j: list(check_resources(options.nvcc, *j)), jobs):
            faults += part
        # The callers that `verify` adds must build too.
        driver = build_driver(options.nvcc, "-arch=sm_90", options.folder)
        groups[0].original.link(options.nvcc, "other", "-arch=sm_90", driver)
    return faults


def emit(options):
    return [fault for group in write_groups(options) for fault in check_findings(group)]


def compare(version, build, expected, actual):
    """Yields each kernel with its first wrong case, or with None."""
    for sample in version.samples:
        wrong = [
            f"in the {build} build, '{case}' gives {actual[case]} for {expected[case]}"
            for case in sample.cases()
            # A launch that the original refuses says nothing.
            if expected[case] != actual[case] and not expected[case].startswith("cudaError")
        ]
        yield sample.name, wrong[0] if wrong else None


def verify(options):
    nvcc = options.nvcc or "nvcc"
    versions = [Version(p.parent) for p in sorted(options.folder.glob("sources/*/*/contents.json"))]
    originals = {v.folder.parent: v for v in versions if v.folder.name == "original"}
    if len(versions) == len(originals):
        return [f"{options.folder} has no fixed kernels"]
    driver = build_driver(nvcc, "-arch=native", options.folder)

    def build_and_run(job):
        version, build = job
        try:
            return run_cases(version.link(nvcc, build, "-arch=native", driver), version.samples)
        except Unbuildable as failure:
            faults.append(str(failure))
            return None

    faults, verdicts = [], {}
    # The longest jobs go first.
    jobs = [(v, b) for v in sorted(versions, key=lambda v: -len(v.samples)) for b in BUILDS]
    results = dict(zip(jobs, in_parallel(options, build_and_run, jobs), strict=True))
    for (version, build), actual in results.items():
        original = originals[version.folder.parent]
        if version is original and actual:
            faults += check_original(version, actual)
        elif actual and results[original, build]:
            for kernel, wrong in compare(version, build, results[original, build], actual):
                key = version.source, version.rewrites[kernel], kernel
                verdicts[key] = verdicts.get(key) or wrong
    tally = Counter((key[1], "wrong" if wrong else "identical") for key, wrong in verdicts.items())
    for (rewrite, verdict), count in sorted(tally.items()):
        print(f"{rewrite}: {count} {verdict}")
    print(f"{sum(len(v.samples) for v in originals.values())} kernels, {len(verdicts)} fixes")
    return faults + [f"{key[0]}: {key[1]} {wrong}" for key, wrong in verdicts.items() if wrong]


def check_original(version, results):
    """A kernel that faults or never launches is the generator's mistake."""
    for sample in version.samples:
        outcomes = [results[case] for case in sample.cases()]
        if outcomes[0].startswith("fault") or all(o.startswith("cudaError") for o in outcomes):
            yield f"{version.source}: {sample.name} itself gives {outcomes[0]}"


def main():
    steps = {"quick": quick, "emit": emit, "verify": verify}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=steps)
    parser.add_argument("folder", type=lambda text: Path(text).resolve())
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=200, help="kernels to write")
    parser.add_argument("--per-file", type=int, default=100)
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="programs to run at once")
    parser.add_argument("--lint", default="cuda-access-lint", metavar="PROGRAM")
    parser.add_argument("--nvcc", metavar="PROGRAM", help="`quick` compiles only if it is given")
    options = parser.parse_args()
    faults = steps[options.step](options)
    print(*faults, f"{len(faults)} faults", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
