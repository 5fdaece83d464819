"""clangd precompiles a file's headers. What they hold counts, or silences the checks."""

from editor import Editor
from lsprotocol import types

HELPERS = """
    #pragma once
    #include <cstdlib>
    #define MUST(call) do { if ((call) != cudaSuccess) std::abort(); } while (0)
    inline void finish() { MUST(cudaGetLastError()); BREAK }
    inline void idle() { BREAK }
    template <class T> __device__ int spread(T n) { BREAK return threadIdx.x * n; }
    __device__ inline int column() { BREAK return threadIdx.x; }
    inline cudaError_t allocate(float **rows, size_t *pitch, int w, int h) {
      BREAK return cudaMallocPitch(rows, pitch, w * sizeof(float), h);
    }
    inline void describe(cudaTextureDesc &d) { BREAK d.addressMode[0] = cudaAddressModeWrap; }
    __device__ inline void put(float *a) { BREAK a[threadIdx.x * 64] = 0; }
    __device__ inline void hush(float *a) { a[threadIdx.x * 128] = 0; } // NOLINT
    """

MAIN = """
    #include "helpers.cuh"
    __global__ void wide(float *a) { a[spread(64)] = 0; }
    __global__ void narrow(float *a) { a[column()] = 0; }
    __global__ void through(float *a) { put(a); }
    __global__ void hushed(float *a) { hush(a); }
    void checked(float *a) { narrow<<<1, 32>>>(a); finish(); }
    void unchecked(float *a) { narrow<<<1, 32>>>(a); idle(); }
    cudaError_t upload(float *host, int w, int h) {
      float *rows;
      size_t pitch;
      if (allocate(&rows, &pitch, w, h) || cudaMemset2D(rows, pitch, 0, w * 4, h)) abort();
      return cudaMemcpy(rows, host, w * h * sizeof(float), cudaMemcpyHostToDevice);
    }
    cudaError_t bind(cudaTextureObject_t *t, cudaResourceDesc *resource) {
      cudaTextureDesc d = {};
      describe(d);
      return cudaCreateTextureObject(t, resource, &d, nullptr);
    }
    void reset(int *p) { cudaMemset(p, 0, 4); }
    """


def test_each_family_follows_helpers_until_they_break(project):
    root = project({"helpers.cuh": HELPERS.replace("BREAK", ""), "a.cu": MAIN})
    with Editor(root) as editor:
        document = editor.open("a.cu")
        assert document.errors == []
        assert document.summary() == [
            (2, "cuda-access-strided"),
            (4, "cuda-access-strided"),
            (7, "cuda-unchecked-launch"),
            (12, "cuda-pitch-ignored"),
            (17, "cuda-texture-sampling"),
            (19, "cuda-unchecked-call"),
        ]
        assert "helpers.cuh:12: " in document.findings[1].message
        # The fix uses the header's checker, which the file has not named so far.
        [fix] = document.fixes(document.findings[-1])
        assert "MUST(cudaMemset(p, 0, 4))" in document.edited(fix.edit)

        # The old preamble serves for a moment, though the header is gone.
        project({"helpers.cuh": "\n"})
        document.change(document.text + "\n")
        document.until(lambda: document.errors)

        project({"helpers.cuh": HELPERS.replace("BREAK", "undeclared();")})
        editor.tell(types.TEXT_DOCUMENT_DID_SAVE, types.DidSaveTextDocumentParams(document.id))
        document.until(lambda: not document.errors)
        assert document.summary() == [(19, "cuda-unchecked-call")]


def test_what_lies_in_a_header_is_left_to_that_header(project):
    root = project(
        {
            "kernels.cuh": """
                #pragma once
                struct Body { float x, y, z, w; };
                template <class T> __global__ void scatter(T *a) { a[threadIdx.x * 64] = 0; }
                """,
            "a.cu": """
                #include "kernels.cuh"
                __global__ void move(Body *a, Body *b) { a[threadIdx.x] = b[threadIdx.x]; }
                void run(float *a) { scatter<<<1, 32>>>(a); }
                """,
        }
    )
    with Editor(root) as editor:
        document = editor.open("a.cu")
        assert document.summary() == [(2, "cuda-access-aos"), (3, "cuda-unchecked-launch")]
        # Aligning the struct would edit the header.
        assert not any("align" in title.lower() for title in document.titles(document.findings[0]))
        assert editor.open("kernels.cuh").summary() == [(3, "cuda-access-strided")]


def test_a_header_is_read_where_its_includer_has_it(project):
    root = project(
        {
            "main.cu": """
                #include <vector>
                #define STRIDE 64
                typedef float Real;
                #if STRIDE > 1
                #include "all.cuh"
                #endif
                int Later;
                int main() {}
                """,
            "all.cuh": """
                #ifndef ALL
                #define ALL
                __device__ inline int lane() { return threadIdx.x; }
                #include "kernel.cuh"
                int Beyond;
                #endif
                """,
            "kernel.cuh": """
                #ifndef KERNEL
                #define KERNEL
                __global__ void k(Real *a) { a[lane() * STRIDE] = 0; }
                std::vector<Real> Host;
                #endif
                """,
        }
    )
    with Editor(root) as editor:
        document = editor.open("kernel.cuh")
        assert [d.code for d in document.diagnostics] == ["cuda-access-strided"]
        document.replace("Host;", "Host(Later), More(Beyond);")
        assert len(document.errors) == 2
