"""Code written for nvcc has no false errors, and clangd stays clangd."""

import json

from editor import Editor
from lsprotocol import types


def test_a_loose_file_in_nvccs_dialect(project):
    root = project(
        {
            "common/inc/launch.cuh": """
                #pragma once
                __global__ void touch(float *a);
                inline void start(float *a) { touch << <1, 32 >> > (a); }
                inline int warps(int threads) { return (threads + 31) / 32; }
                """,
            # It must not shadow the system's.
            "common/inc/time.h": "#error the project's time.h",
            "src/a.cu": """
                #include <launch.cuh>
                #include <time.h>
                #ifndef __NVCC__
                #error not nvcc
                #endif
                texture<float, 2> image;
                struct Counter { int n; __device__ Counter() : n(0) {} };
                __global__ void lanes(unsigned *out) {
                  __shared__ Counter counter;
                  asm("mov.u32 %0, %laneid;" : "=r"(*out));
                }
                __global__ void copy(float *out) { out[threadIdx.x * 32] = tex2D(image, 0, 0); }
                template <class T> __global__ void k(T *a) { auto z = T(); a[threadIdx.x * 8] = z; }
                cudaError_t run(float *a, long count) {
                  dim3 grid{count};
                  copy << <grid, max(warps(64), 32) >> > (a);
                  if (cudaError_t status = cudaGetLastError()) return status;
                  return cudaThreadSynchronize();
                }
                """,
        }
    )
    with Editor(root) as editor:
        document = editor.open("src/a.cu")
        assert document.errors == []
        assert document.summary() == [
            (6, "cuda-texture-reference"),
            (12, "cuda-access-strided"),
            (13, "cuda-access-strided"),
        ]

        def at(text):
            return {"text_document": document.id, "position": document.position(text)}

        def hover(text):
            return editor.ask(
                types.TEXT_DOCUMENT_HOVER, types.HoverParams(**at(text))
            ).contents.value

        assert "int warps(int threads)" in hover("warps(64)")
        # The guessed instantiation does not show.
        assert "float" not in hover("auto z")
        [target] = editor.ask(
            types.TEXT_DOCUMENT_DEFINITION, types.DefinitionParams(**at("warps("))
        )
        assert target.uri.endswith("common/inc/launch.cuh")
        renamed = editor.ask(
            types.TEXT_DOCUMENT_RENAME, types.RenameParams(**at("grid{"), new_name="blocks")
        )
        assert "copy << <blocks, max(" in document.edited(renamed)
        editor.settle()
        offered = editor.ask(
            types.TEXT_DOCUMENT_COMPLETION, types.CompletionParams(**at("Synchronize()"))
        )
        [item] = [i for i in offered.items if i.filter_text == "cudaThreadSynchronize"]
        assert not item.additional_text_edits

        # True errors still show.
        document.replace("return status;", "return statue;")
        assert len(document.errors) == 1


def database(root, commands):
    return json.dumps(
        [{"directory": str(root), "file": c.split()[-1], "command": c} for c in commands]
    )


def test_a_mixed_database(project):
    root = project(
        {
            "flags.rsp": "-DFROM_FILE",
            "k.cpp": """
                #if !defined(FROM_FILE) || B != 2
                #error flags are missing
                #endif
                __global__ void k(float *a) { a[threadIdx.x * 64] = 0; }
                """,
            "by-clang.cu": "__global__ void k(float *a) { a[threadIdx.x * 64] = 0; }",
            "host.cpp": """
                #include <cuda_runtime.h>
                int texture;
                void reset(int *p) { int unused; cudaMemset(p, 0, 4); }
                """,
            "plain.cpp": """
                struct float3 { float x; };
                #ifdef __CUDACC__
                #error read as CUDA
                #endif
                float half(int n) { return 1.0f + n / 2; }
                char narrow(int n) { return char{n}; }
                """,
        }
    )
    commands = [
        "ccache nvcc -x cu -forward-unknown-to-host-compiler -optf flags.rsp -DA=1,B=2 -lineinfo"
        " -gencode=arch=compute_80,code=sm_80 -isystem=/opt/none -Werror all-warnings -c k.cpp",
        "clang++ -x cuda --cuda-gpu-arch=sm_80 --cuda-gpu-arch=sm_86 -mavx2 -o c.o -c by-clang.cu",
        "g++ -Wall -c host.cpp",
        "g++ -c plain.cpp",
    ]
    project({"compile_commands.json": database(root, commands)})
    with Editor(root) as editor:

        def codes(name):
            return sorted(d.code for d in editor.open(name).diagnostics)

        assert codes("k.cpp") == ["cuda-access-strided"]
        assert codes("by-clang.cu") == ["cuda-access-strided"]
        assert codes("host.cpp") == ["-Wunused-variable", "cuda-unchecked-call"]
        assert codes("plain.cpp") == ["-Wc++11-narrowing", "bugprone-integer-division"]


def test_a_database_that_only_the_command_line_finds(project):
    root = project({"a.cu": "__global__ void k(float *a) { a[threadIdx.x * STRIDE] = 0; }"})
    project({"build-release/compile_commands.json": database(root, ["nvcc -DSTRIDE=64 -c a.cu"])})
    with Editor(root) as editor:
        assert [d.code for d in editor.open("a.cu").diagnostics] == ["cuda-access-strided"]
