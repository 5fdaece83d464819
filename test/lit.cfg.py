"""Configures lit. docs/testing.md lists the substitutions and features."""

import ctypes
import os
import shlex
import shutil
import sys

import lit.formats


def has_gpu() -> bool:
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return False
    count = ctypes.c_int(0)
    if driver.cuInit(0) != 0 or driver.cuDeviceGetCount(ctypes.byref(count)) != 0:
        return False
    return count.value > 0


config.name = "cuda-access-lint"
config.test_format = lit.formats.ShTest()
config.suffixes = [".cu", ".test"]
config.excludes = ["Inputs", "driver.cu", "programs", "kernels", "runtime", "unit"]
config.test_source_root = os.path.dirname(__file__)

# conda-forge keeps FileCheck and its kin there.
llvm_helpers = os.path.join(config.llvm_bin_dir, "../libexec/llvm")
config.environment["PATH"] = os.pathsep.join(
    [config.bin_dir, config.llvm_bin_dir, llvm_helpers, config.environment["PATH"]]
)
# The tests of the wheel and the hooks run pip.
for name, value in os.environ.items():
    if name.startswith("PIP_") or name.lower().endswith("_proxy"):
        config.environment[name] = value
# Tests share one precompiled prelude and leave the user's cache alone.
config.environment["XDG_CACHE_HOME"] = os.path.join(config.test_exec_root, "cache")

for name, path in [
    ("%lint", os.path.join(config.bin_dir, "cuda-access-lint")),
    ("%venv", os.path.join(config.venv_dir, "bin")),
    ("%verify", os.path.join(config.bin_dir, "cuda-access-verify")),
    ("%plugin", os.path.join(config.lib_dir, "cuda-access-tidy.so")),
    ("%build", os.path.dirname(config.bin_dir)),
    ("%cuda_include", config.cuda_include_dir),
    ("%cmake", config.cmake),
    ("%cpack", os.path.join(os.path.dirname(config.cmake), "cpack")),
    ("%nvcc", config.nvcc),
    ("%python", sys.executable),
    ("%root", os.path.dirname(config.test_source_root)),
]:
    config.substitutions.append((name, shlex.quote(path)))
# `%exits N COMMAND` passes only if the command's exit status is N.
config.substitutions.append(
    ("%exits", "sh " + shlex.quote(os.path.join(config.test_source_root, "exits.sh")))
)

if os.path.isfile(config.nvcc):
    config.available_features.add("nvcc")
for program in ["ncu", "compute-sanitizer", "fish", "zsh"]:
    if shutil.which(program):
        config.available_features.add(program)
if shutil.which("dpkg-shlibdeps") and not config.conda:
    config.available_features.add("dpkg")
if has_gpu():
    config.available_features.add("gpu")
if os.path.isfile(os.path.join(config.venv_dir, "test-packages")):
    config.available_features.add("test-packages")
