"""Writes kernels and their launchers from a seed: `generate.py SEED COUNT > kernels.cu`."""

import re
import sys
from collections.abc import Iterable, Iterator

from regrids import REGRIDS
from shapes import SHAPES, Dice, indent
from traps import TRAPS

KINDS = [*SHAPES, *SHAPES, *TRAPS, *REGRIDS]
OTHER_BLOCKS = {
    1: [(1024, 1), (640, 1), (256, 1), (96, 1), (33, 1), (7, 1)],
    2: [(32, 32), (1024, 1), (8, 128), (16, 16), (33, 7), (1, 40), (5, 3)],
}
# As driver.cu reads them.
LETTERS = {"float": "f", "double": "d", "short": "h", "int": "i", "unsigned": "i", "long long": "l"}


class Sample:
    """A kernel with its callers. It depends only on the seed and its number."""

    def __init__(self, seed: int, number: int):
        rng = Dice(seed, number)
        kind = KINDS[number % len(KINDS)]
        self.number, self.name, self.kernel = number, f"{kind.__name__}{number}", kind(rng)
        self.prelude, self.other_flags = rng.prelude, rng.other_flags
        self.restricted = rng.random() < 0.45
        # How another file reaches the kernel: by its name, through a pointer, or through a
        # launcher whose block is an argument or fixed.
        self.reach = rng.choice(["name", "name", "pointer", "argument", "launcher", "launcher"])
        if self.kernel.unsafe:
            self.reach = "launcher"
        self.is_template = self.reach != "name" and rng.random() < 0.3
        self.bound = 1024 if rng.random() < 0.1 else 0
        # The buffers of the call in its own file, which is there only to be seen.
        self.seen = rng.choice(["allocated", "allocated", "unknown", "overlapping"])
        self.sizes = list(self.kernel.problems[0])
        # The sizes with which `main` makes that call, so that the file looks like a whole program.
        self.from_main = rng.choice(["constant", "constant", "given", "given", None])

    def parameters(self, element: str, restrict: str = "") -> str:
        pointers = [
            f"{'const ' * (b == 'in')}{element} *{restrict}{b}" for b in self.kernel.buffers
        ]
        return ", ".join([*pointers, *(f"{self.kernel.size_type} {size}" for size in self.sizes)])

    def arguments(self, pointers: str = "") -> str:
        return ", ".join([pointers or ", ".join(self.kernel.buffers), *self.sizes])

    def launch(self, callee: str, block: list[str]) -> str:
        shape = block[0] if len(block) == 1 else f"dim3({', '.join(block)})"
        parts = [self.kernel.grid.format(*block), shape, self.kernel.shared_bytes]
        arguments = self.arguments() + ", scratch" * bool(self.kernel.scratch)
        launch = f"{callee}<<<{', '.join(filter(None, parts))}>>>({arguments});"
        if not self.kernel.scratch:
            return launch
        allocation = f"cudaMalloc(&scratch, sizeof({self.kernel.element}) * {self.kernel.scratch});"
        return f"{self.kernel.element} *scratch; {allocation} {launch} cudaFree(scratch);"

    def open_block(self) -> list[str]:
        return ["width", "height"][: len(self.kernel.block)]

    def definition(self) -> str:
        head = "static " * (self.reach != "name") + "__global__ void "
        head += f"__launch_bounds__({self.bound}) " if self.bound else ""
        parameters = self.parameters("T", "__restrict__ " * self.restricted)
        head += f"{self.name}({parameters}{', T *scratch' * bool(self.kernel.scratch)}) {{"
        text = "\n".join([head, *indent(self.kernel.body), "}"])
        if self.is_template:
            return "template <typename T>\n" + text
        text = re.sub(r"\bT\(", f"({self.kernel.element})(", text)
        return re.sub(r"\bT\b", self.kernel.element, text)

    def launcher_head(self) -> str:
        block = self.open_block() if self.reach == "argument" else []
        parameters = [self.parameters(self.kernel.element), *(f"int {side}" for side in block)]
        return f"void run_{self.name}({', '.join(parameters)})"

    def pointer_head(self) -> str:
        return f"void (*entry_{self.name})({self.parameters(self.kernel.element)})"

    def own_call(self) -> list[str]:
        kernel, element = self.kernel, self.kernel.element
        arguments = ", ".join(kernel.buffers)
        if self.seen == "overlapping" and kernel.overlaps and not self.restricted:
            arguments = kernel.overlaps[-1]
        pointers = list(dict.fromkeys(item.split()[0] for item in arguments.split(", ")))
        block = kernel.block if self.reach == "argument" else []
        body = [f"run_{self.name}({', '.join([self.arguments(arguments), *block])});"]
        parameters = [f"{element} *{pointer}" for pointer in pointers]
        if self.seen == "allocated":
            parameters = [f"{element} *host"]
            body = [
                f"size_t bytes = sizeof({element}) * ({kernel.extent});",
                *(f"{element} *{pointer};" for pointer in pointers),
                *(f"cudaMalloc(&{pointer}, bytes);" for pointer in pointers),
                *(f"cudaMemcpy({p}, host, bytes, cudaMemcpyHostToDevice);" for p in pointers),
                *body,
                "cudaMemcpy(host, out, bytes, cudaMemcpyDeviceToHost);",
                *(f"cudaFree({pointer});" for pointer in pointers),
            ]
        parameters += [f"int {size}" for size in self.sizes]
        return [f"void use_{self.name}({', '.join(parameters)}) {{", *indent(body), "}"]

    def call_in_main(self) -> str:
        count = self.own_call()[0].count("*")
        pointers = [f"({self.kernel.element} *)argv[{i + 1}]" for i in range(count)]
        constants = {"rows": "262144", "cols": "384", "n": "1 << 24"}
        if len(self.kernel.block) == 2:
            constants["rows"] = "2000"
        given = self.from_main == "given"
        sizes = [
            f"atoi(argv[{i + 4}])" if given else constants[s] for i, s in enumerate(self.sizes)
        ]
        return f"use_{self.name}({', '.join([*pointers, *sizes])});"

    def source(self) -> str:
        """The part of the file that is linted."""
        block = self.open_block() if self.reach == "argument" else self.kernel.block
        lines = [*self.prelude, self.definition(), self.launcher_head() + " {"]
        lines += ["  " + self.launch(self.name, block), "}", *self.own_call()]
        if self.reach == "pointer":
            instance = f"<{self.kernel.element}>" if self.is_template else ""
            lines.append(f"{self.pointer_head()} = {self.name}{instance};")
        return "\n".join([*lines, ""])

    def caller(self) -> str:
        """The part of the file that the linter never sees. A width of 0 asks for the launcher."""
        kernel, block = self.kernel, self.open_block()
        lines = [*self.prelude, self.launcher_head() + ";"]
        body = [
            f"auto *{b} = c.buffer<{kernel.element}>({i});" for i, b in enumerate(kernel.buffers)
        ]
        body += [f"int {size} = c.sizes[{i}];" for i, size in enumerate(self.sizes)]
        body += [f"int {side} = c.{side};" for side in block]
        if self.reach == "name":
            restrict = "__restrict__ " * self.restricted
            lines.append(
                f"__global__ void {self.name}({self.parameters(kernel.element, restrict)});"
            )
            body.append(f"if (width) {self.launch(self.name, block)} else")
        elif self.reach == "pointer":
            lines.append(f"extern {self.pointer_head()};")
            body.append(f"if (width) {self.launch(f'entry_{self.name}', block)} else")
        sides = zip(block, kernel.block, strict=True) if self.reach == "argument" else []
        passed = [self.arguments(), *(f"width ? {side} : {own}" for side, own in sides)]
        body.append(f"run_{self.name}({', '.join(passed)});")
        head = f'static Caller call_{self.name}("{self.name}", sizeof({kernel.element}), '
        return "\n".join([*lines, head + "[](const Case &c) {", *indent(body), "});", ""])

    def cases(self) -> Iterator[str]:
        """Lines for driver.cu: each problem in each block, and with each overlap."""
        kernel = self.kernel
        layout = "".join(LETTERS[member] for member in kernel.members or [kernel.element])
        others = [] if self.reach == "launcher" else OTHER_BLOCKS[len(kernel.block)]
        apart = ", ".join("pqr"[: len(kernel.buffers)])
        runs = [(block, apart) for block in [(0, 0), *others]]
        if not self.restricted:
            runs += [(block, each) for each in kernel.overlaps for block in [(0, 0), *others[-2:]]]
        for problem in kernel.problems:
            extent = eval(kernel.extent, {}, problem)
            sizes = ",".join(map(str, [*problem.values(), 0][:2]))
            for (width, height), pointers in runs:
                pointers = pointers.replace(" ", "")
                yield f"{self.name} {layout} {extent} {sizes} {width}x{height} {pointers}"


def write_source(samples: list[Sample]) -> str:
    calls = [sample.call_in_main() for sample in samples if sample.from_main]
    main = ["int main(int, char **argv) {", *indent([*calls, "return 0;"]), "}", ""]
    return "\n".join(["#include <cstdlib>", *(sample.source() for sample in samples), *main])


def write_callers(samples: Iterable[Sample]) -> str:
    return "\n".join(['#include "driver.cuh"', *(sample.caller() for sample in samples)])


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    print(write_source([Sample(int(sys.argv[1]), n) for n in range(int(sys.argv[2]))]), end="")
