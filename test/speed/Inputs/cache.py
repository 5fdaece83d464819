"""Runs the linter on a small project, with a cache of its own."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

LINT = sys.argv[1]
CACHE = Path(".cache/cuda-access-lint").resolve()


def lint(*arguments, program=LINT, cache=CACHE.parent, before=None, **environment):
    done = subprocess.run(
        [program, "--format=json", *arguments],
        env=os.environ | {"XDG_CACHE_HOME": str(cache)} | environment,
        capture_output=True,
        preexec_fn=before,
    )
    assert done.returncode in (0, 1, 2), done
    return json.loads(done.stdout)


def count(*arguments, **options):
    """The number of findings."""
    return len(lint(*arguments, **options)["findings"])


def entries(kind):
    """The inode of each entry, which changes when it is written again."""
    paths = CACHE.glob(f"llvmcache-{kind}-*")
    return {path: path.stat().st_ino for path in paths if not path.suffix}


def write(name, text):
    """Keeps the time of a file that exists."""
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    old = path.stat() if path.exists() else None
    path.write_text(text)
    if old:
        os.utime(path, ns=(old.st_atime_ns, old.st_mtime_ns))


def borrow_preludes():
    """Starts from what the other tests have precompiled."""
    CACHE.mkdir(parents=True)
    for path in Path(os.environ["XDG_CACHE_HOME"]).glob("*/llvmcache-prelude-*"):
        if not path.suffix:
            shutil.copy(path, CACHE)
