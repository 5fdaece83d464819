"""Writes kernels and their launchers from a seed: `generate.py SEED COUNT > kernels.cu`."""

import re
import sys
from random import Random

from shapes import SHAPES, Kernel, indent


def launcher(name: str, kernel: Kernel, buffers: str, rng: Random) -> list[str]:
    """`buffers` says what the linter can know about the pointers that the kernel gets."""
    element = kernel.element
    arguments = ", ".join(kernel.buffers)
    if buffers == "overlapping":
        # Failing a closer overlap, the buffers are parts of one allocation.
        parts = ", ".join(f"p + {i} * ({kernel.extent})" for i in range(len(kernel.buffers)))
        arguments = rng.choice(kernel.overlaps or [parts.replace(f" + 0 * ({kernel.extent})", "")])
    pointers = list(dict.fromkeys(item.split()[0] for item in arguments.split(", ")))
    sizes = ", ".join(kernel.sizes)
    body = [f"{name}<<<{kernel.grid}, {kernel.block}>>>({arguments}, {sizes});"]
    parameters = [f"{element} *{pointer}" for pointer in pointers]
    if buffers == "allocated":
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
    parameters += [f"int {size}" for size in kernel.sizes]
    return [f"void run_{name}({', '.join(parameters)}) {{", *indent(body), "}"]


def write_kernel(seed: int, number: int) -> str:
    """A kernel depends only on the seed and its number, so it can be written again alone."""
    rng = Random(f"{seed}/{number}")
    shape = SHAPES[number % len(SHAPES)]
    kernel, name = shape(rng), f"{shape.__name__}{number}"
    buffers = rng.choice(["restricted", "allocated", "allocated", "unknown", "overlapping"])
    restrict = "__restrict__ " if buffers == "restricted" else ""
    parameters = [f"{'const ' * (b == 'in')}T *{restrict}{b}" for b in kernel.buffers]
    parameters += [f"int {size}" for size in kernel.sizes]
    lines = [f"__global__ void {name}({', '.join(parameters)}) {{", *indent(kernel.body), "}"]
    text = "\n".join(lines)
    if rng.random() < 0.25:
        text = "template <typename T>\n" + text
    else:
        text = re.sub(r"\bT\(", f"({kernel.element})(", text)
        text = re.sub(r"\bT\b", kernel.element, text)
    return "\n".join([*kernel.prelude, text, *launcher(name, kernel, buffers, rng), ""])


def write_source(seed: int, numbers: range) -> str:
    return "\n".join(write_kernel(seed, number) for number in numbers)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    print(write_source(int(sys.argv[1]), range(int(sys.argv[2]))), end="")
