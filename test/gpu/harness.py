"""What the GPU tests share. Without a GPU, every one of them is skipped.

CUDA_ACCESS_VERIFY names the program (default: build/bin/cuda-access-verify).
"""

import functools
import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from bundles import Bundle

HERE = Path(__file__).resolve().parent
PROGRAM = os.environ.get("CUDA_ACCESS_VERIFY", HERE.parent.parent / "build/bin/cuda-access-verify")
SKIPPED = 77


def run(*command):
    return subprocess.run(command, capture_output=True, text=True)


@functools.cache
def probe():
    with tempfile.TemporaryDirectory() as directory:
        Bundle({"empty.cu": ""}).write(directory)
        return run(PROGRAM, directory).stderr.strip()


def require_gpu():
    if "no usable GPU" in probe():
        raise unittest.SkipTest(probe())


def require_tool(name):
    found = shutil.which(name) or shutil.which(name, path="/usr/local/cuda/bin")
    if not found:
        raise unittest.SkipTest(f"needs {name}")
    return found


def build(source, directory):
    program = Path(directory, source.stem)
    subprocess.run([require_tool("nvcc"), "-arch=native", source, "-o", program], check=True)
    return program


def results(*arguments):
    """The `results` of one run of the program."""
    finished = run(PROGRAM, *arguments, "--format=json")
    assert not finished.stderr, finished.stderr
    return json.loads(finished.stdout)["results"]


def main():
    outcome = unittest.main(verbosity=2, exit=False).result
    sys.exit(1 if not outcome.wasSuccessful() else SKIPPED if outcome.skipped else 0)
