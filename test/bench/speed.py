#!/usr/bin/env python3
"""Measures the linter against its speed targets. docs/speed.md has the method."""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

INCLUDE = re.compile(rb'^\s*#\s*include\s*["<]([^">\n]+)', re.MULTILINE)
TIDY_CHECK = "-*,bugprone-sizeof-expression"
COLD, UNCHANGED, MEGABYTES, TWO_JOBS, TENFOLD = 0.25, 0.02, 500, 1.7, 12
EDIT_SECONDS = 0.5


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    status: int
    output: bytes


@dataclass
class Bench:
    lint: Path
    tidy: str
    cuda: Path
    cpu_time: bool
    scratch: Path
    missed: bool = False

    def run(self, command: Sequence[str | Path], cache: str) -> Run:
        """The memory is that of the largest process."""
        environment = os.environ | {"XDG_CACHE_HOME": str(self.scratch / cache)}
        with tempfile.TemporaryFile() as output:
            start = time.perf_counter()
            child = subprocess.Popen(
                command, stdout=output, stderr=subprocess.DEVNULL, env=environment
            )
            _, status, usage = os.wait4(child.pid, 0)
            wall = time.perf_counter() - start
            child.returncode = os.waitstatus_to_exitcode(status)
            output.seek(0)
            return Run(
                usage.ru_utime + usage.ru_stime if self.cpu_time else wall,
                usage.ru_maxrss * 1024 / 1e6,
                child.returncode,
                output.read(),
            )

    def run_lint(self, cache: str, *arguments: str | Path, jobs: int = 1) -> Run:
        options = ["--format=json", f"-j{jobs}", f"--cuda-path={self.cuda}"]
        done = self.run([self.lint, *options, *arguments], cache)
        if not done.output:
            sys.exit(f"the linter gave no report (status {done.status})")
        for file in json.loads(done.output)["files"]:
            if file["status"] == "failed":
                sys.exit(f"{file['file']}: {file['message']}")
        return done

    def judge(self, text: str, met: bool) -> str:
        self.missed |= not met
        return text if met else f"{text} MISSED"


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_head(*cells: str) -> None:
    print()
    print_row(*cells)
    print_row("---", *["---:"] * (len(cells) - 1))


def include_folders(file: Path, by_name: dict[str, list[Path]]) -> list[str]:
    """The folders of the tree's headers that a file needs, as a build would give."""
    folders: list[str] = []
    pending, seen = [file], {file}
    while pending:
        source = pending.pop()
        for name in map(os.fsdecode, INCLUDE.findall(source.read_bytes())):
            header = (source.parent / name).resolve()
            if not header.is_file():
                matches = by_name.get(Path(name).name, [])
                matches = [m for m in matches if str(m).endswith("/" + name)]
                if not matches or Path("/usr/include", name).exists():
                    continue
                header = max(matches, key=lambda m: len(os.path.commonpath([m, file])))
                folders.append(str(header).removesuffix("/" + name))
            if header not in seen:
                seen.add(header)
                pending.append(header)
    return list(dict.fromkeys(folders))


def write_database(bench: Bench, tree: Path, sample: int, into: Path) -> list[Path]:
    """Picks evenly spaced files, and gives both tools the same commands."""
    by_name: dict[str, list[Path]] = {}
    for path in sorted(tree.rglob("*")):
        if path.is_file():
            by_name.setdefault(path.name, []).append(path)
    files = sorted(tree.rglob("*.cu"))
    if 0 < sample < len(files):
        files = [files[i * len(files) // sample] for i in range(sample)]
    flags = ["-xcuda", "--cuda-host-only", "--cuda-gpu-arch=sm_90", "-nocudalib"]
    flags += [f"--cuda-path={bench.cuda}", "-isystem", f"{bench.cuda}/include/cccl"]
    # CUDA 13 removed this function, which older programs call.
    flags += ["-DcudaThreadSynchronize=cudaDeviceSynchronize"]
    commands = [
        {
            "directory": str(file.parent),
            "file": str(file),
            "arguments": ["clang++", "-std=gnu++17", "-w", *flags, "-c", str(file)]
            + ["-I" + folder for folder in include_folders(file, by_name)],
        }
        for file in files
    ]
    into.mkdir()
    (into / "compile_commands.json").write_text(json.dumps(commands))
    return files


def measure_tree(bench: Bench, tree: Path, sample: int, label: str) -> None:
    database = bench.scratch / f"{label}-database"
    files = write_database(bench, tree, sample, database)
    tidy = [bench.tidy, f"--config={{Checks: '{TIDY_CHECK}'}}", f"-p={database}"]
    runs = {file: bench.run([*tidy, file], label) for file in files}
    # A file that clang-tidy gives up on says nothing of its speed.
    parsed = [file for file in files if runs[file].status == 0]
    if not parsed:
        sys.exit(f"clang-tidy parses no .cu file in {tree}")
    reference = sum(runs[file].seconds for file in parsed)

    arguments = ["-p", str(database), *map(str, parsed)]
    cold = bench.run_lint(label, *arguments)
    warm = bench.run_lint(label, *arguments)
    anew = bench.run_lint(label, "--no-cache", *arguments)
    if not warm.output == anew.output == cold.output:
        sys.exit(f"{tree}: the cache changes the report")
    speedup = "-"
    if not bench.cpu_time:
        two = bench.run_lint(f"{label}-two", *arguments, jobs=2)
        gain = cold.seconds / two.seconds
        speedup = bench.judge(f"{gain:.2f}", gain >= TWO_JOBS)

    def share(run: Run, target: float) -> str:
        ratio = run.seconds / reference
        return bench.judge(f"{run.seconds:.2f} s, {ratio:.3f}", ratio <= target)

    print_row(
        tree.name,
        f"{len(parsed)} of {len(files)}",
        f"{reference:.1f} s",
        share(cold, COLD),
        share(anew, COLD),
        share(warm, UNCHANGED),
        speedup,
        bench.judge(f"{cold.megabytes:.0f} MB", cold.megabytes < MEGABYTES),
    )


def kernel(name: str, statements: int) -> str:
    """A launched kernel in which every fourth statement is a strided access."""
    forms = [
        "sum += in[i + {0} * n];",
        "if (i + {0} < n) sum *= in[i + {0}];",
        "for (int j = 0; j < n; ++j) sum += in[j * n + i + {0}];",
        "out[i * n + {0}] = sum;",
    ]
    body = "\n  ".join(forms[s % len(forms)].format(s) for s in range(statements))
    return f"""
__global__ void {name}(float *out, const float *in, int n) {{
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  {body}
}}
void run_{name}(float *out, const float *in, int n) {{
  {name}<<<(n + 255) / 256, 256>>>(out, in, n);
}}
"""


def chain(depth: int, per_file: int) -> list[str]:
    """Host functions that hand a pitched buffer down, each to the next."""
    head = "cudaError_t step{0}(float *p, size_t pitch, int w)".format

    def link(index: int) -> str:
        return f"""{head(index)} {{
  if (cudaError_t e = cudaMemset2D(p, pitch, 0, w * 4, 9)) return e;
  return step{index + 1}(p, pitch, w);
}}
"""

    texts = [
        f"{head(first + per_file)};\n"
        + "".join(map(link, reversed(range(first, first + per_file))))
        for first in range(0, depth, per_file)
    ]
    texts[0] += """
int main(int w, char **) {
  float *p;
  size_t pitch;
  return cudaMallocPitch(&p, &pitch, w * 4, 9) || step0(p, pitch, w);
}
"""
    texts[-1] += f"""
__global__ void last(float *p, size_t pitch) {{
  p[blockIdx.x * pitch + threadIdx.x] = 0;
}}
{head(depth)} {{
  last<<<9, w>>>(p, pitch);
  return cudaGetLastError();
}}
"""
    return texts


def namesakes(count: int) -> list[str]:
    """Folders that each have a kernel in a header of the same name."""
    return [
        text
        for i in range(count)
        for text in (
            f"// {i}/include/common.h\n{kernel(f'k{i}', 4)}",
            f'// {i}/main.cu\n#include "common.h"\n',
        )
    ]


#: What grows, its smaller size, and the texts of the files for a size.
GROWTH: list[tuple[str, int, Callable[[int], list[str]]]] = [
    ("Files", 40, lambda n: [kernel(f"k{i}", 8) for i in range(n)]),
    ("Kernels", 200, lambda n: ["".join(kernel(f"k{i}", 8) for i in range(n))]),
    ("Statements", 1500, lambda n: [kernel("k", n)]),
    ("Call depth", 3000, lambda n: chain(n, per_file=n)),
    ("Files that call each other", 40, lambda n: chain(4 * n, per_file=4)),
    ("Folders with headers of one name", 60, namesakes),
    ("Findings under --html", 200, lambda n: ["".join(kernel(f"k{i}", 4) for i in range(n))]),
]


def write_project(bench: Bench, texts: list[str]) -> Path:
    folder = Path(tempfile.mkdtemp(dir=bench.scratch))
    (folder / ".git").mkdir()
    for index, text in enumerate(texts):
        # A first line that is a comment names the file.
        file = folder / (text.split()[1] if text.startswith("// ") else f"{index}.cu")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    return folder


def lint_generated(bench: Bench, texts: list[str], html: bool = False) -> Run:
    folder = write_project(bench, texts)
    options = [f"--html={folder}/page.html"] * html
    runs = [bench.run_lint("growth", "--no-cache", *options, folder) for _ in range(3)]
    analysed = json.loads(runs[0].output)["summary"]["kernels"]
    if analysed != sum(text.count("__global__") for text in texts):
        sys.exit("a generated kernel was not analysed")
    return min(runs, key=lambda run: run.seconds)


def measure_growth(bench: Bench, scale: float) -> None:
    print_head("Ten times the", "Sizes", "Time", "Growth", "Memory", "Growth")
    start_up = lint_generated(bench, [""]).seconds
    for name, base, generate in GROWTH:
        size = max(1, round(base * scale))
        small = lint_generated(bench, generate(size), html="--html" in name)
        large = lint_generated(bench, generate(10 * size), html="--html" in name)
        slower = (large.seconds - start_up) / max(small.seconds - start_up, 1e-3)
        larger = large.megabytes / small.megabytes
        print_row(
            name,
            f"{size}, {10 * size}",
            f"{small.seconds:.2f} s, {large.seconds:.2f} s",
            bench.judge(f"{slower:.1f}", slower <= TENFOLD),
            f"{small.megabytes:.0f} MB, {large.megabytes:.0f} MB",
            bench.judge(f"{larger:.1f}", larger <= TENFOLD),
        )


def measure_edit(bench: Bench, files: int) -> None:
    """The file is near enough to `main` to import its way there."""
    texts = chain(4 * files, per_file=4)
    index = min(3, files - 1)

    def after_edit(file: Path) -> float:
        bench.run_lint("edit", file.parent, jobs=os.cpu_count() or 1)
        seconds = []
        for edit in range(5):
            file.write_text(f"// {edit}\n{texts[index]}")
            seconds.append(bench.run_lint("edit", file).seconds)
        return sorted(seconds)[2]

    alone = after_edit(write_project(bench, [texts[index]]) / "0.cu")
    within = after_edit(write_project(bench, texts) / f"{index}.cu")
    print_head("One edited file", "Alone", f"Among {files}")
    met = within - alone <= EDIT_SECONDS
    print_row("Time", f"{alone:.2f} s", bench.judge(f"{within:.2f} s", met))


def parse_options() -> argparse.Namespace:
    built = Path(__file__).resolve().parents[2] / "build/bin/cuda-access-lint"
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("trees", nargs="*", type=Path, help="folders of real CUDA code")
    add("--lint", type=Path, default=built, help="an optimised build")
    add("--tidy", default="clang-tidy-22")
    add("--cuda-path", type=Path, default=Path("/usr/local/cuda"))
    add("--sample", type=int, default=30, help="files from each tree; 0 for all")
    add("--scale", type=float, default=1, help="of the generated code; 0 for none")
    add("--cpu-time", action="store_true", help="for a busy machine; omits two jobs")
    options = parser.parse_args()
    for program in (options.lint, options.tidy):
        if not shutil.which(program):
            parser.error(f"cannot run {program}")
    return options


def main() -> int:
    options = parse_options()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(
            options.lint.resolve(),
            options.tidy,
            options.cuda_path,
            options.cpu_time,
            Path(scratch),
        )
        if options.trees:
            heads = "Tree, Files, clang-tidy, Empty cache, No results, Unchanged, Two jobs, Memory"
            print_head(*heads.split(", "))
        for index, tree in enumerate(options.trees):
            measure_tree(bench, tree.resolve(), options.sample, f"tree{index}")
        if options.scale:
            measure_growth(bench, options.scale)
            measure_edit(bench, max(2, round(1000 * options.scale)))
        return int(bench.missed)


if __name__ == "__main__":
    sys.exit(main())
