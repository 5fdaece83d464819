"""Seeded kernels that each make one access to `data`, and the sectors that it touches."""

from dataclasses import dataclass
from itertools import product
from math import prod
from random import Random

SECTOR, WARP = 32, 32
# The size of each type, and the width of the instructions that move it.
TYPES = {
    "char": (1, 1),
    "short": (2, 2),
    "float": (4, 4),
    "double": (8, 8),
    "float2": (8, 8),
    "float3": (12, 4),
    "float4": (16, 16),
    "uchar3": (3, 1),
    "uchar4": (4, 4),
    "Five": (20, 4),
}
BLOCKS = [
    *[(width, 1, 1) for width in (16, 32, 48, 64, 100, 128, 192, 256, 1024)],
    *[(x, y, 1) for x, y in [(32, 8), (16, 16), (8, 8), (4, 16), (1, 64), (24, 6), (10, 10)]],
    *[(8, 8, 8), (4, 4, 4), (3, 5, 7), (32, 2, 2)],
]
# `x` and `y` are the thread's place in the grid, `t` its rank in the block, and `i` in the grid.
INDICES = [
    "i * {stride}",
    "i + {offset}",
    "i * {stride} + {offset}",
    "y * n + x",
    "x * n + y",
    "y * n + x * {stride}",
    "i / {divisor}",
    "i % {divisor}",
    "i / {divisor} * n + i % {divisor}",
    "i % {divisor} * n + i / {divisor}",
    "(i >> 2) * {stride} + (i & 3)",
    "i ^ {offset}",
    "1000000 - i * {stride}",
    "y",
]
LOOP_INDICES = ["i * 8 + k", "k * n + x", "x * n + k", "i + k * {offset}", "(y + k) * n + x"]
GUARDS = [
    *["1"] * 6,
    "t % 2 == 0",
    "t % {divisor} != 0",
    "t < {offset} + 8",
    "t >= {offset}",
    "t % 32 < {offset}",
    "x < n",
    "x > 0 && y > 0",
]
LOOP_TRIPS = 8


@dataclass(frozen=True)
class Kernel:
    name: str
    kind: str
    type: str
    block: tuple
    grid: tuple
    n: int
    index: str
    guard: str
    trips: int

    def __str__(self):
        block = "x".join(map(str, self.block))
        return f"{self.kind} {self.type}[{self.index}] if {self.guard}, n={self.n}, {block} blocks"

    def definition(self):
        load = "out[i * 8 + k] = data[{}];"
        statement = (load if self.kind == "load" else "data[{}] = value;").format(self.index)
        return f"""
extern "C" __global__ void {self.name}({self.type} *data, {self.type} *out, {self.type} value,
                                       int n) {{
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = (blockIdx.y * blockDim.z + threadIdx.z) * blockDim.y + threadIdx.y;
  int t = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  int i = (blockIdx.y * gridDim.x + blockIdx.x) * {prod(self.block)} + t;
#pragma unroll 1
  for (int k = 0; k < {self.trips}; ++k)
    if ({self.guard})
      {statement}
}}
"""

    def launch(self):
        return (
            f"  {self.name}<<<dim3{self.grid}, dim3{self.block}>>>("
            f"({self.type} *)data, ({self.type} *)out, {self.type}(), {self.n});\n"
        )

    def requests(self):
        """The element indices of the active lanes, for every warp and iteration of the launch."""
        formula = f"[{self.index} for x, y, t, i in lanes if {self.guard}]"
        elements = eval("lambda lanes, n, k: " + formula.replace("/", "//").replace("&&", "and"))
        width, height, depth = self.block
        threads = prod(self.block)
        for row, column in product(range(self.grid[1]), range(self.grid[0])):
            first = (row * self.grid[0] + column) * threads
            block = [
                (column * width + t % width, row * depth * height + t // width, t, first + t)
                for t in range(threads)
            ]
            for start, k in product(range(0, threads, WARP), range(self.trips)):
                if active := elements(block[start : start + WARP], self.n, k):
                    yield active

    def sectors_per_request(self):
        """By enumeration, which shares nothing with the linter's sampling."""
        size, width = TYPES[self.type]
        counts = [
            len({(element * size + piece) // SECTOR for element in active})
            for active in self.requests()
            for piece in range(0, size, width)
        ]
        return sum(counts) / len(counts) if counts else 0


def make_kernel(seed, number):
    random = Random(f"{seed}/{number}")
    looped = random.random() < 0.2
    constants = {
        "stride": random.choice([1, 2, 3, 4, 5, 8, 17, 32]),
        "offset": random.choice([1, 2, 3, 5, 8, 13, 24]),
        "divisor": random.choice([2, 3, 4, 7, 8, 16, 48]),
    }
    block = random.choice(BLOCKS)
    return Kernel(
        name=f"k{number}",
        kind=random.choice(["load", "store"]),
        type=random.choice(list(TYPES)),
        block=block,
        grid=(random.choice([16, 24, 37]), 1 if prod(block) == block[0] else 8),
        n=random.choice([250, 256, 500, 512, 777]),
        index=random.choice(LOOP_INDICES if looped else INDICES).format(**constants),
        guard=random.choice(GUARDS).format(**constants),
        trips=LOOP_TRIPS if looped else 1,
    )


def make_kernels(seed, count):
    """Kernels whose guard no thread passes are left out."""
    kernels = (make_kernel(seed, number) for number in range(count))
    return [kernel for kernel in kernels if any(kernel.requests())]


def program(kernels):
    return (
        "struct Five { float a, b, c, d, e; };\n"
        + "".join(kernel.definition() for kernel in kernels)
        + """
int main() {
  void *data, *out;
  if (cudaMalloc(&data, 1 << 30) || cudaMalloc(&out, 1 << 30))
    return 1;
"""
        + "".join(kernel.launch() for kernel in kernels)
        + "  return cudaGetLastError() || cudaDeviceSynchronize();\n}\n"
    )
