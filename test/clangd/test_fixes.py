"""Findings and quick fixes, as a file is edited."""

import pathlib
import subprocess
import time

from editor import Editor
from lsprotocol import types

EXAMPLES = pathlib.Path(__file__).parents[2] / "examples"

CLEAR = """
    __global__ void clear(float *a, float *b, int n) {
      int row = blockIdx.x * blockDim.x + threadIdx.x;
      int col = blockIdx.y * blockDim.y + threadIdx.y;
      if (row < n && col < n) {
        a[row * n + col] = 0;
        b[row * n + col] = 0;
      }
    }
    cudaError_t run(float *a, float *b, int n) {
      clear<<<dim3(n / 8 + 1, n / 32 + 1), dim3(8, 32)>>>(a, b, n);
      return cudaGetLastError();
    }
    """

SUMS = """
    __global__ void sums(const float *a, float *out, int n) {
      int row = blockIdx.x * blockDim.x + threadIdx.x;
      if (row >= n) return;
      float sum = 0;
      for (int k = 0; k < n; ++k) sum += a[row * n + k];
      out[row] = sum;
    }
    cudaError_t run(const float *a, float *out, int n) {
      sums<<<(n + 255) / 256, 256>>>(a, out, n);
      return cudaGetLastError();
    }
    """


def test_a_kernel_rewrite_is_the_command_lines(project):
    root = project({"matmul.cu": (EXAMPLES / "matmul.cu").read_text()})
    with Editor(root) as editor:
        document = editor.open("matmul.cu")
        assert document.errors == []
        [finding] = document.findings
        assert finding.code == "cuda-access-strided"
        assert any("32x32x1" in note.message for note in finding.related_information)
        fix = document.fixes(finding)[0]
        assert "unsafe" not in fix.title
        document.apply(fix)
        assert document.diagnostics == []
    subprocess.run(["cuda-access-lint", "--fix", "matmul.cu"], cwd=root, check=True)
    assert document.text == (root / "matmul.cu").read_text()


def test_nvccs_way_to_write_an_unroll_count_draws_no_warning(project):
    source = """
        __global__ void clear(float *a) {
        #pragma unroll(4)
          for (int k = 0; k < 8; ++k)
            a[k * 32 + threadIdx.x] = 0;
        }
        """
    with Editor(project({"a.cu": source})) as editor:
        assert editor.open("a.cu").diagnostics == []


def test_typing(project):
    root = project({"a.cu": CLEAR})
    with Editor(root) as editor:
        document = editor.open("a.cu")
        whole, strided = document.text, [(5, "cuda-access-strided")]
        assert document.summary() == strided

        # An error costs only what depends on it.
        document.change(whole + "void other(int *p) { cudaMemset(p, 0, 4); p->\n}")
        assert document.errors
        assert document.summary() == [*strided, (13, "cuda-unchecked-call")]
        document.change(whole.replace("b[row * n + col] = 0", "b[row * WIDTH] = 0"))
        assert document.findings == []
        for end in range(0, len(whole) - 3, 23):
            document.change(whole[:end])
            document.change(whole[:end] + whole[end + 3 :])

        # The analysis recurses on an expression, deeper than clangd's stack.
        document.change(
            f"__global__ void k(float *a) {{ a[threadIdx.x * 64] = a[0]{' + 1' * 4000}; }}"
        )
        assert document.summary() == [(1, "cuda-access-strided")]

        document.change(whole.replace("a[row * n + col] = 0;", "a[row * n + col] = 0; // NOLINT"))
        assert document.findings == []

        # Each finding has the fix that defines the checker.
        document.change("int main() {\n  cudaSetDevice(0);\n  cudaSetDevice(1);\n}\n")
        assert [len(document.fixes(each)) for each in document.findings] == [1, 1]
        document.apply(document.fixes(document.findings[1])[0])
        assert document.errors == []
        document.until(lambda: len(document.findings) == 1)
        document.apply(document.fixes(document.findings[0])[0])
        assert document.findings == document.errors == []
        assert document.text.count("#define") == 1


def test_a_guard_that_comes_or_goes_at_the_top_is_no_error(project):
    body = "__device__ int one() { return 1; }\n"
    with Editor(project({"a.cu": body})) as editor:
        document = editor.open("a.cu")
        for branches in "", "#elif B\n", "#else\n":
            for text in f"#ifndef A\n#define A\n{body}{branches}#endif\n", body:
                # The first diagnostics come from the preamble of the text before.
                document.change(text)
                assert document.errors == []
                editor.settle()
        for text, error in [
            (body + "#endif\n", "#endif without #if"),
            (body + "#else\n", "#else without #if"),
            (body + "#endif\n#if 1\n", "#endif without #if"),
            (body + "#if 1\n// #endif\n", "Unterminated conditional directive"),
        ]:
            document.change(text)
            assert error in document.errors


def test_an_unsafe_fix_says_so(project):
    root = project({"a.cu": SUMS})
    with Editor(root) as editor:
        document = editor.open("a.cu")
        [fix] = [f for f in document.fixes(document.findings[0]) if "warp" in f.title]
        assert fix.title.lower().startswith("unsafe: ")
        document.apply(fix)
        assert document.diagnostics == []


def test_no_fix_breaks_a_launch_in_another_file(project):
    declared = "__global__ void sums(const float *, float *, int);\n"
    root = project(
        {"a.cu": SUMS, "b.cu": "__global__ void sums() {}\nvoid f() { sums<<<1, 1>>>(); }"}
    )
    with Editor(root) as editor:
        document = editor.open("a.cu")

        def fixes_that_change_the_launch():
            return [
                fix.title.lower()
                for fix in document.fixes(document.findings[0])
                if "<<<(n + 255) / 256, 256>>>" not in document.edited(fix.edit)
            ]

        def beside(other):
            project({"b.cu": declared + other})
            time.sleep(2.1)
            document.change(document.text + "\n")
            return fixes_that_change_the_launch()

        [title] = fixes_that_change_the_launch()
        assert "b.cu" not in title
        assert beside("void f() { sums<<<1, 256>>>(0, 0, 8); }") == []
        [title] = beside("void *address = (void *)sums;")
        assert title.startswith("unsafe: ") and "'b.cu' does not launch it" in title


def test_settings(project):
    source = """
        __global__ void k(float *a, int *to) { a[to[threadIdx.x]] = a[threadIdx.x * STRIDE]; }
        void f(int *p) { cudaMemset(p, 0, 4); }
        void g(int *p) { cudaMemcpy(p, p, 4, cudaMemcpyDefault); }
        """
    root = project(
        {
            ".clangd": """
                CompileFlags: {Add: [-DSTRIDE=64]}
                ---
                If: {PathMatch: quiet/.*}
                Diagnostics: {ClangTidy: {Remove: cuda-unchecked-*}}
                """,
            "quiet/a.cu": source,
            "quiet/.clang-tidy": "CheckOptions: {cuda-access-strided.Misspelt: 1}",
            "tuned/a.cu": source,
            "tuned/.clang-tidy": """
                Checks: -*,cuda-access-indirect,-cuda-access-strided
                WarningsAsErrors: cuda-unchecked-call
                CheckOptions: {cuda-unchecked-call.IgnoredFunctions: cudaMemset}
                """,
        }
    )
    with Editor(root) as editor:
        objection, finding = editor.open("quiet/a.cu").findings
        assert "Misspelt" in objection.message
        assert "64 floats apart" in finding.message
        tuned = editor.open("tuned/a.cu")
        assert tuned.summary() == [(1, "cuda-access-indirect"), (3, "cuda-unchecked-call")]
        assert tuned.findings[1].severity == types.DiagnosticSeverity.Error
    with Editor(root, "--clang-tidy=false") as editor:
        assert editor.open("quiet/a.cu").diagnostics == []


def test_low_impact_is_a_hint(project):
    kernel = "__global__ void {}(float *a) {{ a[threadIdx.x * 64] = 0; }}\n"
    launches = (
        "cudaError_t run(float *a) {\n  once<<<1, 32>>>(a);\n  often<<<1 << 16, 256>>>(a);\n"
        "  return cudaGetLastError();\n}\n"
    )
    root = project({"a.cu": kernel.format("once") + kernel.format("often") + launches})
    with Editor(root) as editor:
        assert [each.severity for each in editor.open("a.cu").findings] == [
            types.DiagnosticSeverity.Hint,
            types.DiagnosticSeverity.Warning,
        ]
