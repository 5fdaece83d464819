"""Runs the linter on files that a test writes. lit puts the programs on the path."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

STRIDED = "a[threadIdx.x * 1024] = 0;"
# Far above what any test needs, even on a busy machine with sanitizers.
SECONDS = 600


def kernel(body=STRIDED, name="k"):
    return f"__global__ void {name}(float *a, int n) {{\n  {body}\n}}\n"


class LintTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name, content):
        path = self.folder / os.fsdecode(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def lint(self, *arguments, status, **options):
        done = subprocess.run(
            ["cuda-access-lint", "--memory-limit=1500", *arguments],
            cwd=self.folder,
            capture_output=True,
            timeout=SECONDS,
            **options,
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def report(self, *arguments, status=1, **options):
        done = self.lint("--format=json", "--sort=file", *arguments, status=status, **options)
        return json.loads(done.stdout.decode())

    def places(self, *arguments, **options):
        return [(f["file"], f["line"]) for f in self.report(*arguments, **options)["findings"]]

    def refuses(self, words, *arguments, **options):
        self.assertIn(words, self.lint(*arguments, status=2, **options).stderr.decode())
