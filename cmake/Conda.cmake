# A toolchain file for the conda environment that scripts/setup.sh makes. Its
# programs hold LLVM and the C++ runtime, and need only glibc 2.28.
#
#   CUDALINT_CONDA  the environment

set(CUDALINT_CONDA ${CMAKE_BINARY_DIR}/toolchain CACHE PATH "The conda environment")
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CUDALINT_CONDA)

set(CMAKE_CXX_COMPILER ${CUDALINT_CONDA}/bin/clang++)
file(GLOB CUDALINT_SYSROOT ${CUDALINT_CONDA}/*-conda-linux-gnu/sysroot)
# The compiler's own settings would leave the environment's path in each program.
set(CMAKE_CXX_FLAGS_INIT "--no-default-config \"--sysroot=${CUDALINT_SYSROOT}\"")
set(CMAKE_PREFIX_PATH ${CUDALINT_CONDA})
# For the tests, which link the environment's C++ runtime.
set(CMAKE_BUILD_RPATH ${CUDALINT_CONDA}/lib)
set(CUDALINT_LLVM_CONFIG ${CUDALINT_CONDA}/bin/llvm-config CACHE FILEPATH "llvm-config of LLVM 22")
