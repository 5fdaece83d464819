"""Kernels for the rewrites that deal the work out anew. None has a data race.

Most of these rewrites are unsafe. Their kernels name them, and keep to what they assume.
"""

from shapes import PLANES, THREAD, Dice, Kernel, blocks, guard, line, mix, nest, plane

INTEGERS = ["int", "unsigned", "long long"]
WIDE_ROWS = [{"rows": r, "cols": c} for r, c in [(700, 3), (37, 64), (300, 131), (520, 256)]]


def flat(rng: Dice) -> Kernel:
    """A flat index is taken apart with the slow dimension first."""
    split, at, items = rng.choice(
        [
            (["int r = i % rows, c = i / rows;"], "r * cols + c", "rows * cols"),
            (["int c = i / rows;", "int r = i - c * rows;"], "r * cols + c", "cols * rows"),
            (
                ["int r = i % rows;", "int rest = i / rows;", "int c = rest % cols;"],
                "(rest / cols * rows + r) * cols + c",
                "3 * rows * cols",
            ),
        ]
    )
    work = [*split, f"out[{at}] {rng.choice(['=', '+='])} {mix(rng, f'in[{at}]', 'r', 'c')};"]
    if rng.random() < 0.5:
        body = [f"int i = {THREAD};", *guard(rng, [("i", items)], work)]
        # A grid that is rounded down leaves items out, and so must the fix.
        grid = rng.choice(
            [blocks(items, "{0}"), blocks(items, "{0}"), f"{items} / ({{0}}) / 2 + 1"]
        )
    else:
        body = nest(f"for (int i = {THREAD}; i < {items}; i += gridDim.x * blockDim.x)", work)
        grid = "23"
    return line(rng, body, PLANES, grid=grid, extent="3 * rows * cols", overlaps=["p, p"])


def runs(rng: Dice) -> Kernel:
    """Each thread loads and stores a short run, perhaps through moving pointers."""
    length = rng.setting("RUN", [4, 6, 8, 16])
    body = [f"int first = ({THREAD}) * {length};"]
    loop = f"for (int k = 0; k < {length}; ++k)"
    if rng.random() < 0.5:
        value = mix(rng, "in[first + k]", "k")
        store = f"out[first + k] {rng.choice(['=', '+='])} {value};"
        body += nest(loop, nest("if (first + k < n)", [store]))
    else:
        body += [f"if (first + {length} > n) return;", "const T *from = in + first;"]
        body += ["T *to = out + first;", *nest(loop, [f"*to++ = {mix(rng, '*from++', 'k')};"])]
    lengths = [{"n": n} for n in (3, 1000, 65536, 70001)]
    return line(rng, body, lengths, length, overlaps=["p, p"])


def lanes(rng: Dice) -> Kernel:
    """A sum or a copy of each row, in a grid-stride loop or a macro for one."""
    work = rng.choice(
        [
            [
                "T sum = 0;",
                "for (int k = 0; k < cols; ++k) sum += in[r * cols + k];",
                "out[r] = sum;",
            ],
            ["for (int k = 0; k < cols; ++k) out[r * cols + k] += in[r * cols + k] * 3;"],
        ]
    )
    header = f"for (int r = {THREAD}; r < rows; r += gridDim.x * blockDim.x)"
    if rng.random() < 0.5:
        rng.prelude.append(f"#define EACH{rng.number}(r) {header}")
        header = f"EACH{rng.number}(r)"
    return closed(rng, "warp-per-row", nest(header, work), grid="3")


def gathers(rng: Dice) -> Kernel:
    """A block sums each column."""
    body = [
        "__shared__ T partial[256];",
        "int c = blockIdx.x;",
        *["if (c >= cols) return;"] * rng.randrange(2),
        "T sum = 0, most = 0;",
        *nest(
            "for (int r = threadIdx.x; r < rows; r += blockDim.x)",
            ["sum += in[r * cols + c];", "most = max(most, in[r * cols + c]);"],
        ),
        f"partial[threadIdx.x] = {rng.choice(['sum', 'sum ^ most'])};",
        "__syncthreads();",
        *nest(
            "if (threadIdx.x == 0)",
            ["for (int t = 0; t < blockDim.x; ++t) out[c] += partial[t] * t;"],
        ),
    ]
    return closed(rng, "across-columns", body, grid="cols")


def history(rng: Dice) -> Kernel:
    """Each thread fills a row of scratch, and reads it backwards."""
    start, at = rng.choice(
        [
            ("T *own = scratch + r * cols;", "own[{}]"),
            ("int first = r * cols;", "scratch[first + {}]"),
        ]
    )
    work = [
        start,
        f"for (int k = 0; k < cols; ++k) {at.format('k')} = in[r] + k;",
        f"for (int k = 0; k < cols; ++k) out[r] += {at.format('cols - 1 - k')} * k;",
    ]
    body = [f"int r = {THREAD};", *guard(rng, [("r", "rows")], work)]
    return closed(rng, "transpose-buffer", body, scratch="rows * cols")


def narrow(rng: Dice) -> Kernel:
    """Tiny blocks, along either axis."""
    at = rng.choice(["y * cols + x", "x * rows + y"])
    work = [f"out[{at}] = {mix(rng, f'in[{at}]', 'x', 'y')};"]
    kernel = plane(rng, guard(rng, [("x", "cols"), ("y", "rows")], work), unsafe="reshape-block")
    kernel.block = rng.choice([["2", "4"], ["2", "2"], ["1", "8"]])
    return kernel


def tiles(rng: Dice) -> Kernel:
    """A transpose in blocks of any shape."""
    source, target = rng.sample(["y * cols + x", "x * rows + y"], 2)
    work = [f"out[{target}] = {mix(rng, f'in[{source}]', 'x', 'y')};"]
    kernel = plane(rng, guard(rng, [("x", "cols"), ("y", "rows")], work), unsafe="coarsen-tile")
    kernel.block = rng.choice([["32", "32"], ["16", "16"], ["32", "8"]])
    kernel.element = rng.choice(INTEGERS)
    return kernel


def closed(rng, rewrite, body, **parts):
    """Sums of integers are the same in any order."""
    block = [rng.choice(["64", "128", "256"])]
    parts |= {"element": rng.choice(INTEGERS), "extent": "rows * cols", "unsafe": rewrite}
    return line(rng, body, WIDE_ROWS, block=block, **parts)


REGRIDS = [flat, runs, flat, runs, lanes, gathers, history, narrow, tiles]
