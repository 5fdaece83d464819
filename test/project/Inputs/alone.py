"""Fails unless each source of the current folder, linted alone, has the findings it has in the tree."""

import json
import pathlib
import subprocess
import sys


def findings(*arguments):
    done = subprocess.run([*sys.argv[1:], "--format=json", *arguments], capture_output=True, check=False)
    assert done.returncode in (0, 1), done.stderr.decode()
    return [{**found, "rank": 0} for found in json.loads(done.stdout)["findings"]]


def main():
    whole = findings("--sort=file", "--no-cache", ".")
    assert whole, "the tree has no finding to compare"
    for name in sorted({found["file"] for found in whole} | {str(p) for p in pathlib.Path().rglob("*.cu")}):
        alone = [found for found in findings("--sort=file", "--no-cache", name) if found["file"] == name]
        assert alone == [found for found in whole if found["file"] == name], name


main()
