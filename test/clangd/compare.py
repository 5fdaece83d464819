"""Compares what the server and the command line say of each file.

Usage: compare.py BIN_DIR ROOT FILE...
"""

import json
import pathlib
import subprocess
import sys

from editor import Editor


def main():
    programs, root, *names = sys.argv[1:]
    programs = pathlib.Path(programs).resolve()
    linted = subprocess.run(
        [programs / "cuda-access-lint", "--format=json", *names], cwd=root, stdout=subprocess.PIPE
    )
    report = json.loads(linted.stdout)
    status = {each["file"]: each["status"] for each in report["files"]}
    shared = differing = false_errors = 0
    with Editor(root, server=str(programs / "cuda-access-clangd")) as editor:
        for name in names:
            document = editor.open(name)
            expected = {
                (
                    f["line"],
                    f["check"],
                    f["message"],
                    sum(x["applies"] != "never" for x in f["fixes"]),
                )
                for f in report["findings"]
                if f["file"] == name
            }
            seen = {
                (d.range.start.line + 1, d.code, text[0].lower() + text[1:], len(document.fixes(d)))
                for d in document.findings
                for text in [d.message.split(" (fix")[0]]
                if not text.startswith("In ")
            }
            shared += len(expected & seen)
            differing += len(expected ^ seen)
            for finding in sorted(expected ^ seen):
                print(name, "command line:" if finding in expected else "server:", *finding)
            if document.errors:
                false_errors += status.get(name) != "recovered"
                print(name, status.get(name), len(document.errors), "errors:", document.errors[0])
            document.close()
    print(f"{len(names)} files, {shared} findings alike, {differing} on one side only,")
    print(f"{false_errors} files with errors on the server's side only")
    return 1 if differing or false_errors else 0


if __name__ == "__main__":
    sys.exit(main())
