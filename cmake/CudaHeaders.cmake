# Finds the CUDA headers, in a toolkit or in NVIDIA's Python packages. The
# scripts run this with `cmake -P`, to learn whether they have to fetch them.
#
#   CUDALINT_CUDA_INCLUDE_DIR  the folder of cuda.h
#   CUDALINT_NVCC              nvcc, if there is one; only tests use it

cmake_minimum_required(VERSION 3.25)

find_program(CUDALINT_NVCC nvcc
             HINTS ENV CUDA_PATH ENV CUDA_HOME PATHS /usr/local/cuda
             PATH_SUFFIXES bin)
set(toolkit)
if(CUDALINT_NVCC)
  file(REAL_PATH ${CUDALINT_NVCC} toolkit)
  cmake_path(GET toolkit PARENT_PATH toolkit)
  cmake_path(GET toolkit PARENT_PATH toolkit)
endif()

# The runtime needs the driver API of CUDA 12.4, and the linter falls back on
# these headers, so they must be whole.
function(cudalint_are_usable_headers result folder)
  file(STRINGS ${folder}/cuda.h version REGEX "^#define CUDA_VERSION ")
  string(REGEX MATCH "[0-9]+" version "${version}")
  if(NOT version GREATER_EQUAL 12040 OR NOT EXISTS ${folder}/crt/host_config.h)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

cmake_host_system_information(RESULT processor QUERY OS_PLATFORM)
file(GLOB versions /usr/local/cuda-*)
list(SORT versions COMPARE NATURAL ORDER DESCENDING)
find_path(CUDALINT_CUDA_INCLUDE_DIR cuda.h
          HINTS ENV CUDA_PATH ENV CUDA_HOME ${toolkit} ENV CONDA_PREFIX
          PATHS /usr/local/cuda ${versions} /opt/cuda /usr
                ${PROJECT_BINARY_DIR}/cuda-headers/nvidia/cu13
          PATH_SUFFIXES include targets/${processor}-linux/include
                        targets/sbsa-linux/include
          VALIDATOR cudalint_are_usable_headers DOC "The folder of cuda.h")
if(NOT CUDALINT_CUDA_INCLUDE_DIR)
  message(FATAL_ERROR "No headers of CUDA 12.4 or later were found. scripts/build "
                      "fetches them, or set CUDALINT_CUDA_INCLUDE_DIR.")
endif()
