"""Writes bundles by hand, as docs/bundle-format.md describes them."""

import hashlib
import json
from pathlib import Path

SIZES = {"bool": 1, "pointer": 8, "bf16": 2}


def size_of(scalar):
    return SIZES.get(scalar) or int(scalar[1:]) // 8


def sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()


def binary(op, swapped=False):
    def build(self, other):
        return self.kernel.term(op, *((other, self) if swapped else (self, other)))

    return build


class Term:
    def __init__(self, kernel, index):
        self.kernel, self.index = kernel, index

    __add__ = __radd__ = binary("add")
    __mul__ = __rmul__ = binary("mul")
    __sub__ = binary("sub")
    __floordiv__ = binary("div")
    __lt__ = binary("lt")
    __gt__ = binary("lt", swapped=True)
    __and__ = binary("all")


class Kernel:
    """One entry of `kernels`. Declare the parameters in their order."""

    def __init__(self, bundle, name, symbol):
        self.bundle = bundle
        self.entry = {"name": name, "symbol": symbol, "unit": 0, "file": bundle.main, "line": 1}
        for member in ("variables", "terms", "parameters", "buffers", "accesses", "candidates"):
            self.entry[member] = []

    def add(self, member, item):
        self.entry[member].append(item)
        return len(self.entry[member]) - 1

    def index(self, value):
        return (value if isinstance(value, Term) else self.term("const", value=value)).index

    def term(self, op, *args, value=0):
        term = {"op": op, "args": [self.index(arg) for arg in args], "value": value}
        terms = self.entry["terms"]
        return Term(self, terms.index(term) if term in terms else self.add("terms", term))

    def thread(self, axis=0):
        block, size, lane = (
            self.term(op, value=axis) for op in ("blockIdx", "blockDim", "threadIdx")
        )
        return block * size + lane

    def counter(self, first, end):
        return self.term("between", first, end - 1)

    def variable(self, name, real=False):
        return self.term("variable", value=self.add("variables", {"name": name, "real": real}))

    def parameter(self, name, scalar, **content):
        field = {"name": "", "offset": 0, "type": scalar, **content}
        self.add("parameters", {"name": name, "size": size_of(scalar), "fields": [field]})

    def scalar(self, name, scalar="i32", value=None):
        if value is None:
            value = self.variable(name, real="f" in scalar)
        self.parameter(name, scalar, value=self.index(value))
        return value

    def buffer(self, name, element="f32", size=None, **members):
        """`element` is a scalar type or a list of (name, offset, type)."""
        fields = [("", 0, element)] if isinstance(element, str) else element
        shape = {
            "size": size or fields[-1][1] + size_of(fields[-1][2]),
            "fields": [{"name": n, "offset": o, "type": t} for n, o, t in fields],
        }
        return self.add("buffers", {"name": name, "element": shape, **members})

    def pointer(self, name, element="f32", **members):
        buffer = self.buffer(name, element, **members)
        self.parameter(name, "pointer", buffer=buffer)
        return buffer

    def access(self, mode, buffer, index, guard=1, trips=()):
        """A whole element is read ("r"), written ("w") or both ("rw")."""
        size = self.entry["buffers"][buffer]["element"]["size"]
        access = {"buffer": buffer, "offset": self.index(index * size), "size": size}
        access.update(guard=self.index(guard), trips=[self.index(t) for t in trips])
        self.add("accesses", {**access, "reads": "r" in mode, "writes": "w" in mode})

    def launch(self, block, grid=None, shared=0):
        for member, shape in (("block", block), ("grid", grid)):
            if shape is not None:
                self.entry[member] = [self.index(t) for t in (*shape, 1, 1)[:3]]
        self.entry["sharedBytes"] = self.index(shared)

    def candidate(self, name, *edits, assumes=(), **members):
        """Each edit is (old, new), where `old` occurs once in the main file."""
        source = self.bundle.sources[self.bundle.main]
        for old, new in edits:
            assert source.count(old) == 1, f"{name}: {old!r} occurs {source.count(old)} times"
            source = source.replace(old, new)
        self.bundle.rewrites[name] = {self.bundle.main: source}
        entry = {"id": name, "rewrite": name, "safe": not assumes, "launch": "same"}
        entry["assumptions"] = [{"kind": kind, "text": f"assumes {kind}"} for kind in assumes]
        entry["hashes"] = [sha256(source)]
        self.add("candidates", {**entry, "files": [self.bundle.main], **members})


class Bundle:
    """One unit, whose main file is the first of `sources`."""

    def __init__(self, sources, **unit):
        self.sources, self.main = sources, next(iter(sources))
        self.unit = {"main": self.main, "flags": [], "includeDirs": [], "preincludes": [], **unit}
        self.kernels, self.rewrites = [], {}

    def kernel(self, name, symbol=None):
        self.kernels.append(Kernel(self, name, symbol or name))
        return self.kernels[-1]

    def manifest(self):
        return {
            "format": "cuda-access-bundle",
            "version": 2,
            "sources": [
                {"path": path, "sha256": sha256(text)} for path, text in self.sources.items()
            ],
            "units": [self.unit],
            "kernels": [kernel.entry for kernel in self.kernels],
        }

    def write(self, directory):
        files = {"manifest.json": json.dumps(self.manifest())}
        files.update({f"sources/{path}": text for path, text in self.sources.items()})
        for name, changed in self.rewrites.items():
            files.update({f"rewrites/{name}/{path}": text for path, text in changed.items()})
        for path, text in files.items():
            target = Path(directory, path)
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_text(text)
