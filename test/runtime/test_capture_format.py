"""Captures and comparisons by hand, as far as they need no GPU."""

import json
import os
import sys
import tempfile
import unittest
from pathlib import Path

import fixtures
from harness import HERE, PROGRAM, run

SCALE = HERE / "kernels/scale.cu"
BASE = 0x7F00_0000_0000


def word(value, size=8):
    return value.to_bytes(size, "little").hex()


class Scratch(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.root = Path(scratch.name)

    def refuses(self, words, *arguments):
        finished = run(PROGRAM, *arguments)
        self.assertEqual((finished.returncode, finished.stdout), (2, ""))
        self.assertIn(words, finished.stderr)

    def dry_run(self, *arguments):
        finished = run(PROGRAM, *arguments, "--dry-run", "--format=json")
        if "cannot find 'nvcc'" in finished.stderr:
            self.skipTest("needs nvcc")
        self.assertEqual(finished.stderr, "")
        return json.loads(finished.stdout)["results"][0]


class Loading(Scratch):
    def setUp(self):
        super().setUp()
        self.capture = self.root / "capture"
        self.capture.mkdir()
        self.allocations = []
        for index in range(2):
            (self.capture / f"{index}.bin").write_bytes(bytes(400))
            place = {"address": BASE + 512 * index, "bytes": 400}
            self.allocations.append({**place, "file": f"{index}.bin"})
        self.launch = {"symbol": "scale", "ordinal": 3, "grid": [2, 1, 1], "block": [64, 1, 1]}
        self.launch.update(sharedBytes=0, allocations=self.allocations)
        self.launch["arguments"] = [word(BASE), word(BASE + 512), word(0, 4), word(100, 4)]
        self.manifest = {"format": "cuda-access-capture", "version": 1, "launches": [self.launch]}
        fixtures.timed().write(self.root / "bundle")

    def replay(self):
        (self.capture / "capture.json").write_text(json.dumps(self.manifest))
        return self.root / "bundle", "--capture", self.capture

    def test_a_launch_takes_the_bundles_names(self):
        poisoned, recorded = self.dry_run(*self.replay())["scenarios"]
        self.assertEqual((poisoned["name"], recorded["name"]), ("poisoned launch 3", "launch 3"))
        self.assertEqual((recorded["grid"], recorded["block"]), ([2, 1, 1], [64, 1, 1]))
        self.assertEqual([b["name"] for b in recorded["buffers"]], ["in", "out"])

    def test_a_capture_of_something_else_verifies_nothing(self):
        self.launch["arguments"].pop()
        self.assertIn("have (8, 8, 4) bytes", self.dry_run(*self.replay())["reason"])
        self.launch["symbol"] = "_Z5otherv"
        result = self.dry_run(*self.replay())
        self.assertEqual(result["verdict"], "not verified")
        self.assertIn("no launch of this kernel; it has other", result["reason"])

    def test_other_formats(self):
        self.refuses("is not a capture", self.root / "bundle", "--capture", self.root)
        self.manifest["version"] = 2
        self.refuses("has version 2 and this program reads up to 1", *self.replay())
        self.manifest["format"] = "cuda-access-bundle"
        self.refuses("'format' is not", *self.replay())

    def test_truncation(self):
        arguments = self.replay()
        os.truncate(self.capture / "1.bin", 399)
        self.refuses("'1.bin' has 399 bytes, not 400", *arguments)
        (self.capture / "0.bin").unlink()
        self.refuses("cannot read '0.bin'", *arguments)
        os.truncate(self.capture / "capture.json", 100)
        self.refuses("truncated or not JSON", *arguments)

    def test_paths_stay_inside(self):
        outside = self.root / "outside.bin"
        outside.write_bytes(bytes(400))
        (self.capture / "link.bin").symlink_to(outside)
        for path in ("../outside.bin", str(outside), "link.bin"):
            self.allocations[0]["file"] = path
            self.refuses(f"allocations[0].file: the path '{path}' leaves", *self.replay())

    def test_wrong_values(self):
        for owner, member, value, words in (
            (self.allocations[1], "address", BASE + 399, "overlaps an earlier one"),
            (self.allocations[1], "address", BASE - 1, "overlaps an earlier one"),
            (self.allocations[1], "pointsTo", [2], "not an index into the 2 allocations"),
            (self.launch, "arguments", ["0g"], "hexadecimal"),
            (self.launch, "grid", [0, 1, 1], "grid[0]: 0 is not from 1"),
        ):
            kept = owner.get(member)
            owner[member] = value
            self.refuses(words, *self.replay())
            owner[member] = kept


class Recording(Scratch):
    def test_wrong_usage(self):
        output = ("capture", "-o", self.root / "new")
        self.refuses("name the program", *output)
        self.refuses("--launch", *output, "--launch=0", "--", "true")
        self.refuses("there is no directory", "capture", "-o", self.root / "a/b", "--", "true")

    def test_an_existing_directory_is_left_alone(self):
        (self.root / "kept").write_text("kept")
        self.refuses("exists", "capture", "-o", self.root, "--", "true")
        self.assertEqual((self.root / "kept").read_text(), "kept")

    def test_a_failure_leaves_nothing(self):
        output = ("capture", "-o", self.root / "new", "--")
        if "CUPTI's headers" in run(PROGRAM, *output, "true").stderr:
            self.skipTest("needs the capture library")
        self.refuses("the program did not start CUDA", *output, "true")
        self.refuses("ended with status 3", *output, sys.executable, "-c", "exit(3)")
        self.refuses("cannot run './absent'", *output, "./absent")
        self.assertEqual(list(self.root.iterdir()), [])


class ByHand(Scratch):
    launch = ("--grid=2,3", "--block=64")
    pair = ("compare", f"{SCALE}:scale", "scale", *launch)

    def test_options_reach_the_launch(self):
        result = self.dry_run(*self.pair, "--arg=in:f64[10]", "--arg", "out:u8[7]:out")
        scenario = result["scenarios"][-1]
        self.assertEqual((scenario["grid"], scenario["block"]), ([2, 3, 1], [64, 1, 1]))
        buffers = {b["name"]: b["bytes"] for b in scenario["buffers"]}
        self.assertEqual(buffers, {"in": 80, "out": 7})

    def test_wrong_arguments(self):
        self.refuses("give the inputs", *self.pair)
        for argument, words in (
            ("n=4", "expected NAME:TYPE=VALUE"),
            ("n:int=4", "'int' is not a type"),
            ("n:u8=256", "not an integer from 0 to 255"),
            ("n:i32=4", "no --arg is a buffer"),
            ("a:f32[4", "the ']' is missing"),
            ("a:f32[0]", "not an integer from 1"),
            ("a:f32[4]:index=4", "for integers"),
        ):
            self.refuses(words, *self.pair, f"--arg={argument}")

    def test_wrong_kernels(self):
        self.refuses("expected FILE:KERNEL", "compare", "blas::scale", "other")
        self.refuses("cannot read 'absent.cu'", "compare", "absent.cu:a", "b")
        self.refuses("excludes", *self.pair, "--capture", self.root)

    def test_files_compile_where_they_lie(self):
        (self.root / "my headers").mkdir()
        (self.root / "my headers/far.h").write_text("#define FAR VALUE\n")
        (self.root / "near.h").write_text('#include "far.h"\n')
        source = self.root / "a.cu"
        source.write_text(
            '#include "near.h"\n'
            "namespace n { template <class T, int I> __global__ void k(T *a) { *a = FAR; } }\n"
        )
        pair = ("compare", f"{source}:n::k<float,1>", "n::k<int, 2>", *self.launch)
        options = ("--arg=a:f32[1]", "-I", self.root / "my headers", "-DVALUE=1", "--arch=sm_90")
        result = self.dry_run(*pair, *options)
        self.assertEqual(result["verdict"], "ready", result.get("reason"))


if __name__ == "__main__":
    unittest.main()
