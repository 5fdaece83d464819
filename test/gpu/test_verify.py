#!/usr/bin/env python3
"""Runs cuda-access-verify on a GPU. Without one, every test is skipped.

KEEP_RESULTS names a directory to keep each run's table and JSON in.
"""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import fixtures
import harness
from harness import PROGRAM


class OnGpu(unittest.TestCase):
    """Runs one bundle for all the tests of a class."""

    options = ()

    @classmethod
    def setUpClass(cls):
        with tempfile.TemporaryDirectory() as directory:
            cls.bundle().write(directory)
            kept = Path(os.environ.get("KEEP_RESULTS", directory), cls.__name__)
            command = [PROGRAM, directory, "-o", kept.with_suffix(".json"), *cls.options]
            run = subprocess.run(command, capture_output=True, text=True)
            if "no usable GPU" in run.stderr:
                raise unittest.SkipTest(run.stderr.strip())
            assert not run.stderr, run.stderr
            kept.with_suffix(".txt").write_text(run.stdout)
            cls.report = json.loads(kept.with_suffix(".json").read_text())
        cls.status, cls.table = run.returncode, run.stdout
        cls.results = {result["id"]: result for result in cls.report["results"]}

    def expect(self, name, verdict, reason=""):
        result = self.results[name]
        self.assertEqual(result["verdict"], verdict, f"{name}: {result.get('reason')}")
        self.assertIn(reason, result.get("reason", ""))
        self.assertEqual("timing" in result, result["passed"])
        return result


class Product(OnGpu):
    bundle = staticmethod(fixtures.product)

    def test_swapping_axes_is_identical_and_faster(self):
        timing = self.expect("swapped", "identical")["timing"]
        self.assertEqual(timing["change"], "faster")
        self.assertGreater(timing["interval"][0], 3)
        self.assertRegex(self.table, r"product +swapped +identical .*× \(.*\) faster")

    def test_rewrites_that_suit_only_square_matrices_are_rejected(self):
        self.expect("launch-not-swapped", "different")
        self.expect("square-only", "different")
        self.assertEqual(self.status, 1)


class Timed(OnGpu):
    bundle = staticmethod(fixtures.timed)

    def test_a_kernel_against_itself_has_not_changed(self):
        timing = self.expect("itself", "identical")["timing"]
        self.assertEqual(timing["change"], "no measurable change")
        self.assertEqual(self.status, 0)

    def test_a_streaming_kernel_runs_near_the_copy_rate(self):
        timing, device = self.results["itself"]["timing"], self.report["device"]
        self.assertGreater(timing["originalBytes"], 2 * device["cacheBytes"])
        share = timing["originalBytes"] / timing["originalMicroseconds"] * 1e6
        self.assertTrue(0.5 < share / device["copyBytesPerSecond"] < 1.2, share)

    def test_a_worse_rewrite_is_slower(self):
        self.assertEqual(self.expect("scattered", "identical")["timing"]["change"], "slower")


class Broken(OnGpu):
    bundle = staticmethod(fixtures.broken)
    options = ("--timeout=2",)

    def test_failures_name_their_cause(self):
        self.expect("endless", "failed", "no result within 2 s")
        self.expect("fault", "failed", "illegal memory access")
        self.expect("misaligned", "failed", "misaligned address")
        self.expect("past-end", "failed", "just past the end of 'out'")
        self.expect("before-start", "failed", "bytes before the start of 'out'")
        self.expect("syntax", "failed", '"nothing" is undefined')
        self.expect("signature", "failed", "(8, 8, 4, 8) bytes")

    def test_wrong_results_are_different(self):
        for name in ("no-output", "accumulates", "sign"):
            self.assertEqual(self.expect(name, "different")["mismatch"]["buffer"], "out")
        self.assertEqual(self.expect("changed-input", "different")["mismatch"]["buffer"], "in")
        self.assertEqual(self.expect("large-only", "different")["mismatch"]["scenario"], "large")

    def test_slips_of_the_index_are_different(self):
        for name in ("off-by-one", "dropped-head", "whole-blocks-only", "lanes-exchanged"):
            self.assertEqual(self.expect(name, "different")["mismatch"]["buffer"], "out")

    def test_a_mismatch_gives_the_place_and_both_values(self):
        mismatch = self.expect("last-bit", "different", "out[2] is ")["mismatch"]
        self.assertEqual(mismatch["count"], 1)
        self.assertTrue(0 < float(mismatch["rewritten"]) - float(mismatch["original"]) < 1e-6)
        tail = self.expect("dropped-tail", "different", "(unwritten)")
        last = tail["scenarios"][0]["variables"][1]["value"] - 1
        self.assertEqual(tail["mismatch"]["index"], last)

    def test_a_right_rewrite_passes_after_them(self):
        self.expect("right", "identical")


class Restructured(OnGpu):
    bundle = staticmethod(fixtures.restructured)

    def test_a_tolerance_applies_only_where_declared(self):
        result = self.expect("warp-per-row", "within tolerance", "reorders arithmetic")
        self.assertTrue(0 < result["largestError"] < result["tolerance"] == 1e-4)
        self.expect("undeclared-reordering", "different")
        self.expect("short-row", "different", "the tolerance is 0.0001")

    def test_layouts_are_converted_and_the_conversion_is_timed_apart(self):
        timing = self.expect("soa", "identical")["timing"]
        self.assertEqual(timing["change"], "faster")
        self.assertEqual(timing["rewrittenBytes"] / timing["originalBytes"], 10 / 32)
        self.assertGreater(timing["conversionMicroseconds"], timing["rewrittenMicroseconds"])
        self.assertEqual(self.expect("soa-clobbers", "different")["mismatch"]["field"], "v")

    def test_a_tile_needs_its_barrier(self):
        self.expect("tile", "identical")
        self.expect("missing-barrier", "different")

    def test_staging_must_be_right_for_many_blocks(self):
        self.expect("by-floats", "identical")
        self.assertEqual(self.expect("one-block-only", "different")["mismatch"]["scenario"], "odd")


class Inputs(OnGpu):
    bundle = staticmethod(fixtures.inputs)

    def test_constant_memory_and_negative_offsets_in_a_static_template(self):
        self.expect("static-template", "identical")
        self.expect("other-weight", "different")

    def test_indices_stay_in_range_and_do_not_repeat(self):
        self.expect("scatter-backwards", "identical")
        self.expect("index-ignored", "different")

    def test_loop_bounds_from_memory(self):
        self.expect("loaded-bounds", "identical")
        self.expect("first-value-only", "different")

    def test_pointers_in_structs_and_dynamic_shared_memory(self):
        self.expect("struct-and-shared", "identical")

    def test_atomic_sums_get_a_tolerance(self):
        self.expect("total", "within tolerance", "the original differs from itself")

    def test_a_kernel_that_refuses_odd_sizes_gets_round_ones(self):
        self.expect("tiled", "identical", "only round sizes were tried")


class Claims(OnGpu):
    bundle = staticmethod(fixtures.claims)

    def skipped(self, name):
        variations = self.expect(name, "identical")["variations"]
        return {each["name"]: each.get("skipped", "") for each in variations}

    def test_a_right_rewrite_runs_in_other_blocks_and_in_place(self):
        skipped = self.skipped("right")
        self.assertEqual([name for name in skipped if skipped[name]], ["out = in + 1"])

    def test_only_the_matching_assumption_excuses_a_rewrite(self):
        for name, verdict, reason in [
            ("traps", "failed", "in the block 1024 scenario"),
            ("whole-warps", "different", "in the block "),
            ("bounded", "failed", "allow 512 threads in a block"),
            ("loads-ahead", "different", "in the out = in scenario"),
        ]:
            self.expect(name, verdict, reason)
            self.expect(f"{name}-unexcused", verdict, reason)
            self.expect(f"{name}-excused", "identical")

    def test_a_race_that_repeats_is_not_held_against_the_rewrite(self):
        skipped = self.skipped("advance")
        self.assertEqual(skipped["out = in"], "the original may race")
        self.assertEqual(skipped["block 1024"], "")

    def test_nor_is_a_launch_in_which_the_original_fails(self):
        skipped = self.skipped("picky")
        self.assertIn("the original failed", skipped["block 33"])
        self.assertIn("out-of-bounds write", skipped["block 96"])
        self.assertIn("differs from itself", skipped["block 7"])
        self.assertEqual(skipped["out = in"], "")


class Unsound(OnGpu):
    bundle = staticmethod(fixtures.unsound)

    def test_nothing_is_verified(self):
        self.expect("idle", "not verified", "changes no memory")
        self.expect("invalid", "not verified", "only NaN")
        self.expect("wild", "not verified", "the original failed")
        self.expect("unsteady", "not verified", "differs from itself")
        self.expect("overrun", "not verified", "past the end of 'out'")
        self.assertEqual(self.status, 2)

    def test_the_way_to_capture_is_named(self):
        for name in self.results:
            self.expect(name, "not verified", "cuda-access-verify capture -o DIR -- PROGRAM")


if __name__ == "__main__":
    harness.main()
