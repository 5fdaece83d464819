"""Times clangd from an edit to its diagnostics, with the checks and without.

Usage: benchmark.py [--edits N] SERVER FILE...

Two servers have each file open, and take the edits in turns. One has the checks
switched off, and so also skips function bodies in headers as stock clangd does.
The exit status is 1 if the checks add more than 10% and more than 30 ms.
"""

import argparse
import pathlib
import statistics
import sys
import time

from editor import Editor

# clangd's own choice, which it gives up as soon as a setting names any check.
DEFAULT_CHECKS = """readability-misleading-indentation, readability-deleted-default,
    bugprone-integer-division, bugprone-sizeof-expression, bugprone-suspicious-missing-comma,
    bugprone-unused-raii, bugprone-unused-return-value, misc-unused-using-decls,
    misc-unused-alias-decls, misc-definitions-in-headers"""


def timed(editor, action):
    """Milliseconds that passed, and milliseconds of the server's CPU time."""
    wall, cpu = time.perf_counter(), editor.cpu_seconds()
    action()
    return 1000 * (time.perf_counter() - wall), 1000 * (editor.cpu_seconds() - cpu)


def measure(server, path, edits):
    root = next((p for p in path.parents if (p / ".git").exists()), path.parent)
    others = "Diagnostics: {ClangTidy: {Add: [" + DEFAULT_CHECKS + "]}}\n"
    off = others + "---\nDiagnostics: {ClangTidy: {Remove: cuda-*}}"
    with (
        Editor(root, "--log=error", server=server, settings=off) as plain,
        Editor(root, "--log=error", server=server, settings=others) as checked,
    ):
        documents = [editor.open(path) for editor in (plain, checked)]
        assert not documents[0].findings
        plain.settle()
        checked.settle()
        text, times = documents[0].text, ([], [])
        for edit in range(edits):
            for document, taken in zip(documents, times, strict=True):
                new = f"{text}\nint typed{edit};\n"
                taken.append(timed(document.editor, lambda d=document, t=new: d.change(t)))
        medians = [[statistics.median(each) for each in zip(*t, strict=True)] for t in times]
        return len(documents[1].findings), *medians


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--edits", type=int, default=15)
    parser.add_argument("server", type=pathlib.Path)
    parser.add_argument("files", type=pathlib.Path, nargs="+")
    options = parser.parse_args()
    print("| File | Findings | Without, ms | Added, ms | CPU without, ms | CPU added, ms |")
    print("| --- | ---: | ---: | ---: | ---: | ---: |")
    missed = []
    for path in options.files:
        findings, without, checked = measure(
            str(options.server.resolve()), path.resolve(), options.edits
        )
        cells = [f"{a:.0f} | {b - a:.0f}" for a, b in zip(without, checked, strict=True)]
        print(f"| {path.name} | {findings} |", " | ".join(cells), "|", flush=True)
        if checked[0] - without[0] > max(30, without[0] / 10):
            missed.append(path.name)
    if missed:
        print("over the budget:", *missed)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
