"""Checks the manual: its links lead somewhere, and the README shows what the linter prints."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```", re.M | re.S)


def prose(page):
    return FENCE.sub("", page.read_text())


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links():
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]
    reached = set()
    for page in pages:
        for link in re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
            path, _, anchor = link.partition("#")
            target = (page.parent / path).resolve() if path else page
            reached.add(target)
            if not target.exists() or (anchor and anchor not in anchors(target)):
                yield f"{page.relative_to(ROOT)}: '{link}' leads nowhere"
    for page in set(pages) - reached - {ROOT / "README.md"}:
        yield f"{page.relative_to(ROOT)}: no page links to it"


def wrong_samples():
    """A line of '…' stands for any lines. Commands that need a GPU are left to its tests."""
    [block] = [
        b for kind, b in FENCE.findall((ROOT / "README.md").read_text()) if kind == "console"
    ]
    samples = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.M)
    samples = [(command, shown) for command, shown in samples if "--verify" not in command]
    assert len(samples) >= 2
    for command, shown in samples:
        words = shlex.split(command, comments=True)
        printed = subprocess.run(
            words, cwd=ROOT, capture_output=True, text=True, check=False
        ).stdout
        pattern = "".join(
            r"(?:.*\n)*" if line == "…" else re.escape(line) + "\n" for line in shown.splitlines()
        )
        if not re.fullmatch(pattern, printed):
            yield f"README.md: '{command}' prints\n{printed}"


sys.exit("\n".join([*broken_links(), *wrong_samples()]) or None)
