"""Code at and beyond the limits of docs/limits.md gets an answer, and never passes as clean."""

import os
import resource
import unittest

from harness import STRIDED, LintTest, kernel


def levels(first, each, count):
    return first + "".join(each.format(this=i + 1, below=i) for i in range(count))


class Analysis(LintTest):
    def gaps(self, source):
        self.write("k.cu", source + kernel(name="sound"))
        report = self.report("--checks=-cuda-unchecked-*", status=2)
        self.assertIn("sound", [f.get("kernel") for f in report["findings"]])
        return [f"{gap['name']}: {gap['reason']}" for gap in report["notAnalysed"]]

    def assertGap(self, source, pattern):
        [gap] = self.gaps(source)
        self.assertRegex(gap, pattern)

    def test_device_calls_that_double(self):
        source = """template <int N> __device__ int f(int i) {
          if constexpr (N == 0) return i; else return f<N - 1>(i) + f<N - 1>(i + 1); }\n"""
        self.assertGap(source + kernel("a[f<40>(threadIdx.x)] = 0;"), "^k: .*1500000 operations")

    def test_host_calls_that_double(self):
        first = "void f0(float *a) { cudaFree(a); }\n"
        each = "void f{this}(float *a) {{ f{below}(a); f{below}(a); }}\n"
        self.write("k.cu", levels(first, each, 40) + kernel(name="sound"))
        report = self.report("--checks=-cuda-unchecked-*", status=1)
        self.assertEqual(report["notAnalysed"], [])

    def test_calls_that_nest_deeply(self):
        first = f"__device__ void f0(float *a) {{ {STRIDED} }}\n"
        each = "__device__ void f{this}(float *a) {{ f{below}(a); }}\n"
        self.assertGap(levels(first, each, 100) + kernel("f100(a);"), "^k: .*more than 48 deep")

    def test_a_huge_index(self):
        self.assertGap(kernel(f"a[threadIdx.x * 1024{' + n' * 20_000}] = 0;"), "^k: .*too deeply")

    def test_recursion_and_deep_nesting_leave_the_rest_analysed(self):
        recursion = """__device__ int g(int); __device__ int f(int i) { return g(i) + f(i - 1); }
          __device__ int g(int i) { return i ? f(i - 2) : 0; }
          void run(float *a, int n) { if (n) { run(a, n - 1); run(a, n - 2); } cudaFree(a); }\n"""
        loops = "".join(f"for (int i{i} = 0; i{i} < n; ++i{i}) " for i in range(12))
        bodies = {
            "recursive": "a[f(threadIdx.x)] = 1;" + STRIDED,
            "branches": "if (n > 1) " * 2000 + STRIDED,
            "loops": loops + STRIDED,
            "structs": "__shared__ S22 s; S22 t = s; s = t;" + STRIDED,
        }
        structs = levels("struct S0 { char c; };\n", "struct S{this} {{ S{below} a, b; }};\n", 22)
        self.write("k.cu", recursion + structs + "".join(kernel(b, n) for n, b in bodies.items()))
        report = self.report("--checks=-cuda-unchecked-*")
        self.assertEqual([f["kernel"] for f in report["findings"]], list(bodies))

    def test_undefined_arithmetic_in_an_index(self):
        indices = "t / zero, t % zero, t / (t - t), 100 / t, least / -1 + t, (least + t) % -1, "
        indices += "t << 64, t << -1, 1LL << (t * 100), t >> 1000, t * least, t * 2147483647, "
        indices += "t * 9223372036854775807LL, (long long)(t * 1e300), (int)(t / 0.0f)"
        start = "const long long zero = 0, least = -9223372036854775807LL - 1; int t = threadIdx.x;"
        kernels = [
            kernel(f"{start}\n  a[{index}] = 1;\n  {STRIDED}", f"k{number}")
            for number, index in enumerate(indices.split(", "))
        ]
        self.write("k.cu", "".join(kernels))
        report = self.report("--emit-bundle=bundle")
        lines = {site["line"] for f in report["findings"] for site in f["sites"]}
        self.assertLessEqual({5 * number + 4 for number in range(len(kernels))}, lines)

    def test_blocks_that_no_gpu_launches(self):
        shapes = ["0", "dim3(32, 0)", "-1", "1025", "dim3(65536, 65536, 65536)", "n / 0"]
        self.write(
            "k.cu",
            "".join(
                kernel("a[threadIdx.x * 1024 + threadIdx.y] = 0;", f"k{i}")
                + f"void run{i}(float *a, int n) {{ k{i}<<<{shape}, {shape}>>>(a, n); }}\n"
                for i, shape in enumerate(shapes)
            ),
        )
        report = self.report("--checks=-cuda-unchecked-*", "--emit-bundle=bundle")
        waste = [f["kernel"] for f in report["findings"] if f["check"] == "cuda-access-strided"]
        self.assertEqual(waste, [f"k{i}" for i in range(6)])
        failing = {f["line"] for f in report["findings"] if "this launch fails" in f["message"]}
        self.assertGreaterEqual(len(failing), 2)


class Parser(LintTest):
    MACROS = levels("#define M0(x) x + x\n", "#define M{this}(x) M{below}(M{below}(x))\n", 8)

    def failure(self, source, *arguments, **options):
        self.write("k.cu", source)
        self.write("sound.cu", kernel())
        report = self.report(*arguments, status=2, **options)
        self.assertEqual([f["file"] for f in report["findings"]], ["sound.cu"])
        self.assertEqual([f["status"] for f in report["files"]], ["failed", "parsed"])
        return report["files"][0]["message"]

    def test_macros_that_double(self):
        self.assertEqual(
            self.failure(self.MACROS + "int i = M8(1);", "--memory-limit=600"),
            "it took more than 600 MiB of memory; raise --memory-limit",
        )

    @unittest.skipIf("ASAN_OPTIONS" in os.environ, "AddressSanitizer needs terabytes of addresses")
    def test_a_limit_on_address_space(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))

        self.assertEqual(
            self.failure(self.MACROS + "int i = M8(1);", preexec_fn=limit),
            "it needs more memory than the system allows",
        )

    def test_what_clang_gives_up_on(self):
        for source, words in [
            (f"int i = {'(' * 5000}1{')' * 5000};", "bracket nesting level"),
            ("#include __FILE__\n" * 2, "nested too deeply"),
        ]:
            self.assertIn(words, self.failure(source))


if __name__ == "__main__":
    unittest.main()
