"""Builds and runs the generated programs. A folder holds one version of a file of kernels."""

import json
import re
import subprocess
import sys
from pathlib import Path

from generate import Sample, write_callers, write_source

HERE = Path(__file__).resolve().parent
BUILDS = ["linted", "other"]
SECONDS_FOR_A_RUN = 60


def run(*command, cwd=None, statuses=(0,)):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    if done.returncode not in statuses:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done


class Unbuildable(Exception):
    pass


class Version:
    def __init__(self, folder):
        self.folder, self.source = folder, folder / "kernels.cu"
        contents = json.loads((folder / "contents.json").read_text())
        self.samples = [Sample(contents["seed"], int(n)) for n in contents["rewrites"]]
        # The rewrite that each kernel is meant to get.
        self.rewrites = {s.name: contents["rewrites"][str(s.number)] for s in self.samples}

    @classmethod
    def write(cls, folder, seed, rewrites):
        folder.mkdir(parents=True)
        (folder / "contents.json").write_text(json.dumps({"seed": seed, "rewrites": rewrites}))
        version = cls(folder)
        version.source.write_text(write_source(version.samples))
        return version

    def compile(self, nvcc, build, *arguments):
        flags = ["-DOTHER_BUILD", *(flag for s in self.samples for flag in s.other_flags)]
        command = [nvcc, "-w", *(flags if build == "other" else []), "kernels.cu", *arguments]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)
        if done.returncode:
            raise Unbuildable(f"{self.source}: the {build} build fails:\n{done.stderr[:2000]}")
        return done.stderr

    def resources(self, nvcc, build):
        """The registers and the static shared bytes of each kernel, from ptxas."""
        report = self.compile(nvcc, build, "-arch=sm_90", "-Xptxas=-v", "-c", "-o", f"{build}.o")
        used = {}
        for part in report.split("Compiling entry function")[1:]:
            name = next(n for n in self.rewrites if f"{len(n)}{n}" in part.split("'")[1])
            shared = re.search(r"(\d+) bytes smem", part)
            registers = re.search(r"Used (\d+) registers", part)
            used[name] = int(registers[1]), int(shared[1]) if shared else 0
        return used

    def link(self, nvcc, build, architecture, driver):
        callers = self.folder / f"{build}-callers.cu"
        callers.write_text(write_callers(self.samples))
        flags = [architecture, f"-I{HERE}", "-Dmain=seen_main"]
        self.compile(nvcc, build, *flags, callers, driver, "-o", build)
        return self.folder / build


def build_driver(nvcc, architecture, folder):
    run(nvcc, "-std=c++17", architecture, "-c", HERE / "driver.cu", "-o", folder / "driver.o")
    return folder / "driver.o"


def run_cases(program, samples):
    """What each case gave, or for all of a kernel's cases the fault that ended them."""
    results, pending = {}, [case for sample in samples for case in sample.cases()]
    while pending:
        try:
            cases = "\n".join(pending).encode()
            done = subprocess.run(
                [program], input=cases, capture_output=True, timeout=SECONDS_FOR_A_RUN, check=False
            )
            output, fault = done.stdout, f"fault with status {done.returncode}"
        except subprocess.TimeoutExpired as expired:
            output, fault = expired.stdout or b"", "fault: it hangs"
        lines = output.decode().splitlines()
        if lines and lines[-1].startswith("fault"):
            fault = lines.pop()
        results.update(zip(pending, lines, strict=False))
        pending = pending[len(lines) :]
        culprit = [case for case in pending if case.split()[0] == pending[0].split()[0]]
        results.update(dict.fromkeys(culprit, fault))
        pending = pending[len(culprit) :]
    return results
