# Finds the CUDA headers, in a toolkit or in NVIDIA's Python packages.
#
#   CUDALINT_CUDA_INCLUDE_DIR  the folder of cuda.h
#   CUDALINT_NVCC              nvcc, if there is one; only tests use it

find_program(CUDALINT_NVCC nvcc
             HINTS ENV CUDA_PATH ENV CUDA_HOME PATHS /usr/local/cuda
             PATH_SUFFIXES bin)
set(toolkit)
if(CUDALINT_NVCC)
  file(REAL_PATH ${CUDALINT_NVCC} toolkit)
  cmake_path(GET toolkit PARENT_PATH toolkit)
  cmake_path(GET toolkit PARENT_PATH toolkit)
endif()

find_path(CUDALINT_CUDA_INCLUDE_DIR cuda.h
          HINTS ENV CUDA_PATH ENV CUDA_HOME ${toolkit}
          PATHS /usr/local/cuda ${PROJECT_BINARY_DIR}/cuda-headers/nvidia/cu13
          PATH_SUFFIXES include DOC "The folder of cuda.h")
if(NOT CUDALINT_CUDA_INCLUDE_DIR)
  message(FATAL_ERROR "The CUDA headers were not found. scripts/build fetches "
                      "them, or set CUDALINT_CUDA_INCLUDE_DIR.")
endif()
