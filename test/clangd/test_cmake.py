"""An untouched database of CMake's Makefile generator, which hides nvcc's -I in a file."""

import os
import subprocess

from editor import Editor


def test_makefile_project(project):
    root = project(
        {
            "CMakeLists.txt": """
                cmake_minimum_required(VERSION 3.25)
                set(CMAKE_CUDA_ARCHITECTURES 80 90)
                set(CMAKE_CUDA_COMPILER_WORKS ON)
                project(image CUDA)
                add_library(image src/clear.cu)
                target_include_directories(image PRIVATE config/large)
                target_compile_definitions(image PRIVATE FILL=1.0f)
                target_compile_options(image PRIVATE --use_fast_math -Xptxas=-v
                                       "SHELL:-Xcompiler -fPIC,-DZERO=0")
                """,
            "config/large/tile.h": "#pragma once\nconstexpr int Tile = 32;",
            # A guess would take this one.
            "src/small/tile.h": "#error the wrong header",
            "src/clear.cu": """
                #include "tile.h"
                __global__ void clear(float *a, int n) {
                  int row = blockIdx.x * blockDim.x + threadIdx.x;
                  int col = blockIdx.y * blockDim.y + threadIdx.y;
                  if (row < n && col < n)
                    a[row * n + col] = FILL + ZERO;
                }
                cudaError_t run(float *a, int n) {
                  clear<<<dim3(n / Tile + 1, n / Tile + 1), dim3(Tile, Tile)>>>(a, n);
                  return cudaGetLastError();
                }
                """,
            "src/unlisted.cuh": """
                #include "tile.h"
                __global__ void fill(float *a) { a[threadIdx.x * Tile] = FILL; }
                """,
        }
    )
    cmake = os.environ.get("CMAKE", "cmake")
    configure = ["-B", "build", "-G", "Unix Makefiles", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"]
    subprocess.run([cmake, *configure], cwd=root, check=True)
    assert "--options-file" in (root / "build/compile_commands.json").read_text()

    with Editor(root) as editor:
        header = editor.open("src/unlisted.cuh")
        assert header.errors == []
        assert header.summary() == [(2, "cuda-access-strided")]

        document = editor.open("src/clear.cu")
        assert document.errors == []
        assert document.summary() == [(6, "cuda-access-strided")]
        document.apply(document.fixes(document.findings[0])[0])
        assert document.diagnostics == []
    (root / "src/clear.cu").write_text(document.text)
    subprocess.run([cmake, "--build", "build"], cwd=root, check=True)
