#!/usr/bin/env python3
"""Measures how far the timings can be trusted. It needs an idle GPU."""

import csv
import statistics
import tempfile
import unittest

import fixtures
import harness
from harness import results

# File, grid, block and arguments of the launches in programs/timed.cu.
MATRIX, SQUARE = "f32[16777216]", "f32[1048576]"
LAUNCHES = {
    "scale": ("scale.cu 262144 256 in:f32[67108864] out:f32[67108864]:out by:f32=2 n:i32=67108864"),
    "transpose": (
        f"restructured.cu 128,128 32,32 in:{MATRIX} out:{MATRIX}:out" + " size:i32=4096" * 4
    ),
    "rows": (
        f"restructured.cu 16 256 a:{MATRIX} x:f32[4096] y:f32[4096]:out n:i32=4096 m:i32=4096"
    ),
    "product": (
        f"product.cu 32,32 32,32 a:{SQUARE} b:{SQUARE} c:{SQUARE}:out n:i32=1024 m:i32=1024"
    ),
}


class Timing(unittest.TestCase):
    setUpClass = staticmethod(harness.require_gpu)

    def test_a_kernel_against_itself(self):
        bundle, k = fixtures.scale()
        for run in range(100):
            k.candidate(f"run-{run}")
        with tempfile.TemporaryDirectory() as directory:
            bundle.write(directory)
            timings = [result["timing"] for result in results(directory)]
        unchanged = sum(timing["change"] == "no measurable change" for timing in timings)
        ratios = [timing["ratio"] for timing in timings]
        print(f"{unchanged} of 100 unchanged; ratios {min(ratios):.4f} to {max(ratios):.4f}")
        self.assertGreaterEqual(unchanged, 95)

    def profile(self):
        """Nsight Compute's microseconds for each kernel, from a flushed cache."""
        command = [harness.require_tool("ncu"), "--csv", "--print-units=base"]
        command += ["--clock-control=none", "--cache-control=all"]
        with tempfile.TemporaryDirectory() as directory:
            program = harness.build(harness.HERE / "programs/timed.cu", directory)
            profiled = harness.run(*command, "--metrics=gpu__time_duration.sum", program)
        if profiled.returncode != 0:
            self.skipTest(f"ncu cannot profile here: {profiled.stdout}")
        times = {}
        for row in csv.DictReader(x for x in profiled.stdout.splitlines() if x.startswith('"')):
            nanoseconds = float(row["Metric Value"].replace(",", ""))
            times.setdefault(row["Kernel Name"], []).append(nanoseconds / 1000)
        return {kernel: statistics.median(each) for kernel, each in times.items()}

    def test_times_agree_with_nsight_compute(self):
        profiled = self.profile()
        for kernel, launch in LAUNCHES.items():
            file, grid, block, *arguments = launch.split()
            options = [f"--grid={grid}", f"--block={block}", *(f"--arg={a}" for a in arguments)]
            [result] = results(
                "compare", f"{harness.HERE}/kernels/{file}:{kernel}", kernel, *options
            )
            own = result["timing"]["originalMicroseconds"]
            print(f"{kernel}: {own:.1f} us, Nsight Compute {profiled[kernel]:.1f} us")
            with self.subTest(kernel):
                self.assertAlmostEqual(own / profiled[kernel], 1, delta=0.05)


if __name__ == "__main__":
    harness.main()
