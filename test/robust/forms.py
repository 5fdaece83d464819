"""However a source is saved, it gets the same findings and the same fixes.

The plain source gets comments at random places. Each trial saves it in other forms, and expects
fixing and saving to commute: fix(save(source)) == save(fix(source)).
"""

import argparse
import difflib
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from random import Random

BOM = b"\xef\xbb\xbf"
FORMS = ["crlf", "mixed", "bom", "tabs", "unended", "gbk", "latin1", "path"]
# A trial with the first list has most forms at once; the others are random.
MOST = ["crlf", "bom", "tabs", "unended", "gbk", "path"]
# A comment, at equal length. The GBK one holds a character whose second byte is a backslash.
REMARK = {"gbk": "昞注释行".encode("gbk"), "latin1": "déjà été".encode("latin1")}
NAMES = ["café 核.cu".encode(), b"caf\xe9.cu", "昞核.cu".encode("gbk"), b'a "b"\t.cu']


def with_comments(text, rng):
    lines = text.split(b"\n")
    for number, line in enumerate(lines):
        if line.endswith((b";", b"{", b"}")) and b"//" not in line and rng.random() < 0.3:
            lines[number] += b" // @remark@"
    return b"\n".join(lines)


def save(text, forms, rng):
    for form in forms:
        text = text.replace(b"@remark@", REMARK.get(form, b"@remark@"))
    if "tabs" in forms:
        text = re.sub(rb"(?m)^(  )+", lambda m: b"\t" * (len(m[0]) // 2), text)
    if "unended" in forms:
        text = text.removesuffix(b"\n")
    if "crlf" in forms:
        text = text.replace(b"\n", b"\r\n")
    elif "mixed" in forms:
        text = re.sub(rb"\n", lambda _: rng.choice([b"\n", b"\r\n"]), text)
    return BOM * ("bom" in forms) + text


class Trial:
    def __init__(self, options, folder, name, text):
        self.options, self.folder, self.text = options, folder, text
        self.file = folder / os.fsdecode(name)
        folder.mkdir(parents=True)
        self.file.write_bytes(text)

    def run(self, *command, stdin=None, statuses=(0,)):
        done = subprocess.run(command, cwd=self.folder, input=stdin, capture_output=True)
        assert done.returncode in statuses, f"{command}: {done.returncode}\n{done.stderr}"
        return done

    def lint(self, *arguments):
        command = [self.options.lint, f"--checks=-*,{self.options.checks}", *arguments]
        return self.run(
            *command, self.file.name, "--", f"-I{self.options.include}", statuses=(0, 1)
        )

    def findings(self):
        report = json.loads(
            self.lint("--format=json", "--sort=file", "--emit-bundle=.bundle").stdout.decode()
        )
        assert [f["status"] for f in report["files"]] == ["parsed"], report["files"]
        lines = self.text.split(b"\n")

        def code_at(place):
            return lines[place["line"] - 1][place["column"] - 1 :][:2].strip()

        return [
            (f["check"], f["line"], code_at(f), f["message"], [x["rewrite"] for x in f["fixes"]])
            for f in report["findings"]
        ]

    def bundled(self):
        if not json.loads((self.folder / ".bundle/manifest.json").read_bytes())["kernels"]:
            return []
        done = self.run(
            self.options.verify, "--dry-run", "--format=json", ".bundle", statuses=(0, 2)
        )
        return sorted((r["rewrite"], r["verdict"]) for r in json.loads(done.stdout)["results"])

    def fixed(self):
        done = self.lint("--diff", "--unsafe-fixes", f"--rewrite={self.options.rewrite}")
        assert b"dropped" not in done.stderr, done.stderr
        self.run("patch", "-p1", "--fuzz=0", stdin=done.stdout)
        return self.file.read_bytes()


def expect_equal(actual, expected, what):
    lines = [[repr(item) for item in side] for side in (expected, actual)]
    assert actual == expected, "\n".join([what, *difflib.unified_diff(*lines, lineterm="")])


def expect_only_tabs(fixed, plain_fixed):
    """Spaces may only align a line that continues the one above."""
    lines = plain_fixed.split(b"\n")
    continuing = {
        line.strip()
        for above, line in zip(lines, lines[1:], strict=False)
        if above.strip()
        and not re.search(rb"(;|(?<!= )\{|\})\s*(\\|//.*)?$|^\s*(#pragma|//)", above)
    }
    spaced = [
        line
        for line in fixed.splitlines()
        if re.match(rb"\t*  ", line) and line.strip() not in continuing
    ]
    expect_equal(spaced, [], "lines indented with spaces")


def expect_commutes(plain, plain_fixed, saved, fixed, forms, rng):
    expected = save(plain_fixed, forms, rng)
    if not {"tabs", "mixed"} & set(forms):
        expect_equal(fixed.split(b"\n"), expected.split(b"\n"), "the fixed file")
        return
    # Where new lines wrap depends on the indentation, and their ends on their neighbours.
    expect_equal(*([w for w in t.split() if w != b"\\"] for t in (fixed, expected)), "the words")
    kept = difflib.SequenceMatcher(None, plain.split(b"\n"), plain_fixed.split(b"\n"), False)
    old, new = saved.split(b"\n"), iter(fixed.split(b"\n"))
    for start, _, size in kept.get_matching_blocks():
        # The line before an insertion may take the insertion's end.
        for line in old[start : start + size - 1]:
            assert line in new, f"the line {line} was changed"
    if "crlf" in forms:
        assert fixed.count(b"\n") == fixed.count(b"\r\n") == fixed.count(b"\r"), "mixed line ends"
    assert fixed.endswith(b"\n") == saved.endswith(b"\n"), "the file's end was changed"
    if "tabs" in forms:
        expect_only_tabs(fixed, plain_fixed)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("--lint", "--verify", "--checks", "--rewrite"):
        parser.add_argument(name, required=True)
    parser.add_argument("--seed", default="1")
    parser.add_argument("--trials", type=int, default=1)
    parser.add_argument("source", type=Path)
    options = parser.parse_args()
    options.include = options.source.resolve().parent
    work = Path(f"forms-{options.rewrite}-{options.source.stem}").resolve()
    shutil.rmtree(work, ignore_errors=True)
    rng = Random(f"{options.seed}/{options.rewrite}")

    text = with_comments(options.source.read_bytes().rstrip() + b"\n", rng)
    plain = Trial(options, work / "plain", b"k.cu", text)
    findings, bundled, plain_fixed = plain.findings(), plain.bundled(), plain.fixed()
    offered = {rewrite for finding in findings for rewrite in finding[-1]}
    assert offered >= set(options.rewrite.split(",")) and plain_fixed != text, offered

    for number in range(options.trials):
        forms = rng.sample(FORMS, rng.randint(1, 4)) if number else MOST
        name = rng.choice(NAMES) if "path" in forms else b"k.cu"
        folder = work / f"{number}-{os.fsdecode(name)}"
        trial = Trial(options, folder, name, save(text, forms, rng))
        try:
            expect_equal(trial.findings(), findings, "the findings")
            expect_equal(trial.bundled(), bundled, "the bundle")
            expect_commutes(text, plain_fixed, trial.text, trial.fixed(), forms, rng)
        except AssertionError as failure:
            sys.exit(f"{os.fsencode(trial.file)}, saved as {forms}: {failure}")


if __name__ == "__main__":
    main()
