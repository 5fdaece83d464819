#!/usr/bin/env python3
"""Captures programs/pointers.cu, replays it, and compares kernels by hand."""

import json
import tempfile
import unittest
from pathlib import Path

import harness
from bundles import Bundle
from harness import PROGRAM, results, run

SOURCE = harness.HERE / "programs/pointers.cu"


class Verdicts(unittest.TestCase):
    def expect(self, result, verdict, reason=""):
        self.assertEqual(result["verdict"], verdict, result.get("reason"))
        self.assertIn(reason, result.get("reason", ""))
        return result


class Captured(Verdicts):
    @classmethod
    def setUpClass(cls):
        harness.require_gpu()
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.root = Path(scratch.name)
        cls.program = harness.build(SOURCE, cls.root)
        cls.recording = cls.capture("all", "--launch=1,2,3", "--max-size=4")
        if "CUPTI's headers" in cls.recording.stderr:
            raise unittest.SkipTest("needs the capture library")
        assert cls.recording.returncode == 0, cls.recording.stderr

    @classmethod
    def capture(cls, name, *options):
        return run(PROGRAM, "capture", "-o", cls.root / name, *options, "--", cls.program)

    def compare(self, first, second, *options):
        capture = f"--capture={self.root / 'all'}"
        return results("compare", f"{SOURCE}:{first}", second, capture, *options)[0]

    def test_the_program_runs_as_it_would_alone(self):
        self.assertEqual(self.recording.stdout, "30 cudaSuccess\n")

    def test_what_cannot_be_captured_is_named(self):
        for kernel, cause in (
            ("onHost", "argument 1 points to host memory"),
            ("inGraph", "it goes into a graph"),
            ("sample", "argument 1 may be a texture"),
            ("huge", "it reaches at least 8.0 MiB"),
        ):
            self.assertIn(f"of {kernel} was not captured: {cause}", self.recording.stderr)

    def test_launches_are_chosen_by_name_and_ordinal(self):
        self.capture("chosen", "--kernel=tw*", "--launch=2")
        [launch] = json.loads((self.root / "chosen/capture.json").read_text())["launches"]
        self.assertEqual((launch["symbol"], launch["ordinal"]), ("_Z5twicePKfPfi", 2))
        self.assertEqual((launch["grid"], launch["block"]), ([8, 1, 1], [128, 1, 1]))
        self.assertEqual(launch["arguments"][2], (1000).to_bytes(4, "little").hex())

    def test_pointers_in_structs_and_buffers_and_variables_are_replayed(self):
        self.assertIn("timing", self.expect(self.compare("walk<4>", "walk<9>"), "identical"))
        mismatch = self.expect(self.compare("walk<4>", "walk<3>"), "different")["mismatch"]
        self.assertEqual((mismatch["buffer"], mismatch["count"]), ("argument 2", 250))
        fourth_link = 3 * (mismatch["index"] + 4)
        self.assertEqual(float(mismatch["original"]) - float(mismatch["rewritten"]), fourth_link)

    def test_aliases_and_other_types_behind_the_pointers(self):
        result = self.compare("twice", "twiceByPairs", "--second-grid=4", "--no-timing")
        self.expect(result, "identical", "launch 3 shows nothing: the original changes no memory")
        self.assertNotIn("timing", result)

    def test_a_tolerance_covers_results_that_are_in_place_already(self):
        result = self.compare("twice", "twiceRoughly", "--tolerance=1e-5", "--no-timing")
        self.expect(result, "within tolerance", "launch 3 shows nothing")

    def test_one_launch_is_enough_to_reject(self):
        mismatch = self.expect(self.compare("twice", "twiceIfShort"), "different")["mismatch"]
        self.assertEqual((mismatch["scenario"], mismatch["count"]), ("launch 2", 500))

    def test_an_extended_launch_on_pitched_memory(self):
        self.expect(self.compare("stamp<20>", "stamp<21>", "--no-timing"), "identical")
        self.expect(self.compare("stamp<20>", "stamp<19>"), "different")

    def test_a_bundle_without_inputs_is_verified_on_a_capture(self):
        bundle = Bundle({SOURCE.name: SOURCE.read_text()})
        k = bundle.kernel("walk<4>", "_Z4walkILi4EEv5ListsPf")
        k.entry["unsupported"] = "it follows pointers"
        k.candidate("commuted", ("weight * *l->value", "*l->value * weight"))
        k.candidate("unweighted", ("weight * *l->value", "*l->value"))
        bundle.write(self.root / "bundle")
        self.expect(results(self.root / "bundle")[0], "not verified", "cuda-access-verify capture")
        right, wrong = results(self.root / "bundle", "--capture", self.root / "all")
        self.expect(right, "identical")
        self.expect(wrong, "different")


class Given(Verdicts):
    setUpClass = staticmethod(harness.require_gpu)

    def test_kernels_of_two_files(self):
        arguments = ["at:i32[256]:index=300", "in:f32[300]", "out:f32[256]:out"]
        options = ["--grid=2", "--block=128", *(f"--arg={each}" for each in arguments)]
        with tempfile.TemporaryDirectory() as directory:
            other = Path(directory, "other.cu")
            other.write_text(
                "__global__ void wide(const int *at, const int *in, int *out) {"
                "  out[threadIdx.x] = in[at[threadIdx.x]]; }"
            )
            pair = ("compare", f"{SOURCE}:gather", f"{other}:wide", *options)
            self.expect(results(*pair, "--second-grid=1", "--second-block=256")[0], "identical")
            mismatch = self.expect(results(*pair)[0], "different", "(unwritten)")["mismatch"]
            self.assertEqual((mismatch["buffer"], mismatch["count"]), ("out", 128))


if __name__ == "__main__":
    harness.main()
