"""What cuda-access-verify does without a GPU. CTest sets the environment."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import fixtures
from bundles import Bundle

PROGRAM = os.environ["CUDA_ACCESS_VERIFY"]


class CommandLine(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.root = Path(scratch.name)
        self.directory = self.root / "bundle"
        self.bundle = fixtures.product()
        self.bundle.write(self.directory)

    def run_program(self, *arguments):
        return subprocess.run(
            [PROGRAM, *arguments, self.directory],
            capture_output=True,
            text=True,
            env={**os.environ, "CUDA_VISIBLE_DEVICES": ""},
        )

    def refuses(self, words, *arguments):
        run = self.run_program(*arguments)
        self.assertEqual((run.returncode, run.stdout), (2, ""))
        self.assertIn(words, run.stderr)

    def dry_run(self, *arguments, status=0):
        run = self.run_program("--dry-run", "--format=json", *arguments)
        if "cannot find 'nvcc'" in run.stderr:
            self.skipTest("needs nvcc")
        self.assertEqual(run.returncode, status, run.stdout + run.stderr)
        return json.loads(run.stdout)


class Usage(CommandLine):
    def test_without_a_gpu(self):
        self.refuses("no usable GPU")

    def test_wrong_options(self):
        self.refuses("--format", "--format=xml")
        self.refuses("--arch requires --dry-run", "--arch=sm_90")
        self.refuses("not an architecture", "--dry-run", "--arch=hopper")
        self.refuses("cannot find 'absent/nvcc'", "--dry-run", "--arch=sm_90", "--nvcc=absent/nvcc")
        self.refuses("there is no directory", "-o", self.root / "absent/result.json")

    def test_wrong_settings(self):
        self.refuses("no kernel leaves 'size' open; the bundle has m, n", "--set", "size=4")
        self.refuses("'n' is an integer", "--set", "n=1.5")
        for setting in ("n", "n=", "n=4k", "n=nan"):
            self.refuses("expected NAME=NUMBER", "--set", setting)

    def test_settings_reach_the_launch(self):
        results = self.dry_run("--set", "n=100", "--set", "m=33")["results"]
        scenario = results[0]["scenarios"][-1]
        self.assertEqual(scenario["grid"], [4, 2, 1])
        self.assertEqual([b["bytes"] for b in scenario["buffers"]], [40000, 13200, 13200])

    def test_json_identifies_candidates_and_sources(self):
        kept = self.root / "result.json"
        report = self.dry_run("-o", kept)
        self.assertEqual(report, json.loads(kept.read_text()))
        self.assertEqual((report["format"], report["version"]), ("cuda-access-result", 1))
        self.assertEqual(report["sources"], self.bundle.manifest()["sources"])
        self.assertEqual([r["id"] for r in report["results"]], list(self.bundle.rewrites))
        self.assertFalse(any(r["passed"] for r in report["results"]))

    def test_a_failed_run_keeps_the_old_output(self):
        kept = self.root / "result.json"
        kept.write_text("old")
        self.refuses("no usable GPU", "-o", kept)
        self.assertEqual(kept.read_text(), "old")

    def test_an_unsupported_kernel_is_not_verified(self):
        entry = self.bundle.kernels[0].entry
        entry["unsupported"] = 'it takes a "texture"'
        del entry["terms"], entry["block"]
        self.bundle.write(self.directory)
        result = self.dry_run(status=2)["results"][0]
        self.assertEqual(result["verdict"], "not verified")
        self.assertIn('it takes a "texture"', result["reason"])

    def test_every_gpu_fixture_gets_inputs(self):
        for make in (fixtures.broken, fixtures.restructured, fixtures.inputs, fixtures.unsound):
            make().write(self.directory)
            self.assertEqual({r["verdict"] for r in self.dry_run()["results"]}, {"ready"})

    def test_assumptions_and_variations_are_shown(self):
        fixtures.claims().write(self.directory)
        table = self.run_program("--dry-run").stdout
        self.assertIn("unsafe (no-overlap): assumes no-overlap\n", table)
        self.assertRegex(table, r"also with block 1024, .*block 7, out = in, in = out \+ 1\n")
        self.assertIn("not with out = in + 1: the original may race\n", table)

    def test_a_bundle_of_version_1_runs(self):
        self.directory = Path(__file__).parents[1] / "released/Inputs/bundle-1"
        results = self.dry_run("--arch=sm_90")["results"]
        self.assertEqual({r["verdict"] for r in results}, {"ready"})
        self.assertEqual({r["safe"] for r in results}, {True, False})
        for result in results:
            self.assertEqual(len(result["assumptions"]), not result["safe"])


class Validation(CommandLine):
    def test_each_bad_member_is_named(self):
        overlapping = [{"offset": 0, "size": 4}, {"offset": 2, "size": 2}]
        for place, value, words in [
            ("format", "other", "'format' is not"),
            ("version", 3, "has version 3 and this program reads up to 2"),
            ("sources.0.path", "../a.cu", "sources[0].path: the path '../a.cu' leaves"),
            ("sources.0.sha256", "00", "does not match its SHA-256"),
            ("units.0.main", "other.cu", "'other.cu' is not among the sources"),
            ("units.0.includeDirs", ["/include"], "'/include' leaves the bundle"),
            ("units.0.includeDirs", ['a"b'], "no quote"),
            ("units.0.flags", ["-ccbin=cc"], "flags: the flag '-ccbin=cc' is not allowed"),
            ("kernels", None, "the member 'kernels' is missing"),
            ("kernels.0.unit", 1, "kernels[0].unit: 1 is not an index into the 1 units"),
            ("kernels.0.name", 5, "name: expected a string"),
            ("kernels.0.block", [0, 0], "expected three terms"),
            ("kernels.0.terms.0.op", "sqrt", "'sqrt' is not known"),
            ("kernels.0.terms.0.op", "add", "takes 2 arguments, not 0"),
            ("kernels.0.terms.1.args", [1], "terms[1].args[0]: 1 is not an index"),
            ("kernels.0.terms.0.value", 2, "into the 2 variables"),
            ("kernels.0.accesses.0.buffer", -1, "into the 3 buffers"),
            ("kernels.0.accesses.0.offset", 0.5, "expected an integer"),
            ("kernels.0.buffers.0.element.size", 0, "0 is not from 1 to"),
            ("kernels.0.parameters.0.size", 4, "ends beyond the size of 4 bytes"),
            ("kernels.0.candidates.0.id", "../sources", "leaves the bundle"),
            ("kernels.0.candidates.0.id", "absent", "rewrites/absent/product.cu': No such file"),
            ("kernels.0.candidates.1.id", "swapped", "two candidates"),
            ("kernels.0.candidates.0.hashes", ["00"], "swapped/product.cu' does not match its"),
            ("kernels.0.candidates.0.hashes", [], "expected one for each file"),
            ("kernels.0.candidates.0.hashes", None, "the member 'hashes' is missing"),
            ("kernels.0.candidates.0.tolerance", 0.01, "assumption of the kind 'rounding'"),
            ("kernels.0.restrictions", {"exclusive": [3]}, "into the 3 buffers"),
            ("kernels.0.restrictions", {"atomics": [3]}, "into the 3 accesses"),
            ("kernels.0.candidates.0.tolerance", 1, "from 0 to 0.1"),
            ("kernels.0.candidates.0.layouts", [{"buffer": 0, "fields": overlapping}], "overlaps"),
        ]:
            with self.subTest(place=place, value=value):
                manifest = parent = json.loads(json.dumps(self.bundle.manifest()))
                *path, last = (int(key) if key.isdigit() else key for key in place.split("."))
                for key in path:
                    parent = parent[key]
                parent[last] = value
                (self.directory / "manifest.json").write_text(json.dumps(manifest))
                self.refuses(words)

    def test_unknown_members_are_ignored(self):
        self.bundle.kernels[0].entry["later"] = {"a": 1}
        self.bundle.write(self.directory)
        self.assertEqual(len(self.dry_run()["results"]), 3)

    def test_truncated_or_missing_manifest(self):
        manifest = self.directory / "manifest.json"
        manifest.write_text(manifest.read_text()[:300])
        self.refuses("manifest.json: truncated or not JSON")
        manifest.unlink()
        self.refuses("is not a bundle")

    def test_a_link_out_of_the_bundle(self):
        source = self.directory / "sources/product.cu"
        source.symlink_to(source.rename(self.root / "outside.cu"))
        self.refuses("is a link that leaves the bundle")


class Compilation(CommandLine):
    def compile(self, source, kernels, edits=(), headers=None, status=0, assumes=(), **unit):
        bundle = Bundle({"src/main.cu": source, **(headers or {})}, **unit)
        for name, symbol in kernels:
            k = bundle.kernel(name, symbol)
            k.launch([32], [1])
            k.access("w", k.pointer("a"), k.thread())
            k.candidate("same")
            for number, edit in enumerate(edits):
                k.candidate(f"edit{number}", edit, assumes=assumes)
            k.entry["restrictions"] = {}
        bundle.write(self.directory)
        results = self.dry_run("--arch=sm_80", status=status)["results"]
        return [(result["verdict"], result.get("reason", "")) for result in results]

    def test_templates_statics_and_overloads_are_found(self):
        source = """
            namespace { template <int N> __global__ void hidden(float *a) { *a = N; } }
            static __global__ void twin(float *a) { *a = 1; }
            static __global__ void twin(int *a) { *a = 1; }
            template <class T> __global__ void both(T *a) { *a = 1; }
            template <class T> __global__ void both(T *a, int) { *a = 1; }"""
        kernels = [
            ("hidden<3>", "_ZN12_GLOBAL__N_16hiddenILi3EEEvPf"),
            ("twin", "_ZL4twinPf"),
            ("both<float>", "_Z4bothIfEvPT_"),
            ("absent", "_Z6absentPf"),
        ]
        *found, (verdict, reason) = self.compile(source, kernels, status=2)
        self.assertEqual(found, [("ready", "")] * 3)
        self.assertEqual(verdict, "not verified")
        self.assertIn('"absent" is undefined', reason)

    def test_old_host_code_and_awkward_flags_compile(self):
        source = """
            #include <found.h>
            static_assert(FOUND + FORCED + SUM(1, 2) == 6 && sizeof TEXT == 14 && TEXT[0] == '$');
            __global__ void k(float *a) { *a = 1; }
            int main() {
              struct cudaDeviceProp p;
              cudaGetDeviceProperties(&p, 0);
              cudaMemPrefetchAsync(&p, 4, 0);
              return cudaThreadSynchronize() + p.clockRate + p.major;
            }"""
        results = self.compile(
            source,
            [("k", "_Z1kPf")],
            headers={"my $dir, too/found.h": "#define FOUND 1", "forced.h": "#define FORCED 2"},
            flags=['-DTEXT="$HOME, `date`"', "-DSUM(a,b)=a+b", "-std=c++17", "--use_fast_math"],
            includeDirs=["my $dir, too"],
            preincludes=["forced.h"],
        )
        self.assertEqual(results, [("ready", "")])

    def test_relocatable_code_may_use_a_variable_of_another_unit(self):
        source = "extern __constant__ float gain; __global__ void k(float *a) { *a = gain; }"
        results = self.compile(source, [("k", "_Z1kPf")], flags=["-rdc=true"])
        self.assertEqual(results, [("ready", "")])

    def test_shared_memory_is_added_only_where_it_is_known_to_fit(self):
        source = """
            template <int> __device__ float staged(float v) {
              __shared__ volatile float tile[64];
              return tile[threadIdx.x] = v, tile[threadIdx.x ^ 1];
            }
            __device__ void linked(float *a) { *a = 1; }
            static __device__ void own(float *a) { *a = 2; }
            __global__ void k(float *a) { linked(a), own(a + 1); }
            __global__ void sized(float *a) {
              extern __shared__ float lent[];
              *a = lent[threadIdx.x] + 3;
            }"""
        edits = [(f" {n};", f" staged<0>({n});") for n in (1, 2, 3)]
        _, linked, own, sized = self.compile(source, [("k", "_Z1kPf")], edits, status=1)
        self.assertIn("adds 256 bytes of shared memory to 'linked'", linked[1])
        self.assertEqual(own, ("ready", ""))
        self.assertIn("to 'sized', whose launches could use them", sized[1])
        self.compile(source, [("k", "_Z1kPf")], edits[2:], assumes=["resources"])

    def test_only_the_rewrite_is_blamed_for_its_errors(self):
        source = "__global__ void k(float *a) { *a = 1; }"
        same, broken = self.compile(source, [("k", "_Z1kPf")], [("1", "one")], status=1)
        self.assertEqual((same[0], broken[0]), ("ready", "failed"))
        self.assertIn('src/main.cu(1): error: identifier "one" is undefined', broken[1])

    def test_an_original_that_does_not_compile_is_not_verified(self):
        [(verdict, reason)] = self.compile('#include "absent.h"', [("k", "_Z1kPf")], status=2)
        self.assertEqual(verdict, "not verified")
        self.assertRegex(reason, r"the original does not compile:\n.*absent\.h")


if __name__ == "__main__":
    unittest.main()
