"""The plain kinds of kernel that the generator writes. None has a data race."""

from dataclasses import dataclass, field
from random import Random

SCALARS = ["float", "float", "double", "int", "unsigned", "short", "long long"]
FLAT_BLOCKS = [32, 48, 64, 100, 128, 256, 512, 1024]
BLOCKS = [(32, 32), (32, 8), (32, 16), (16, 16), (8, 32), (24, 20), (64, 8)]
THREAD = "blockIdx.x * blockDim.x + threadIdx.x"

LENGTHS = [{"n": n} for n in (1, 1000, 65536, 70001)]
PLANES = [{"rows": r, "cols": c} for r, c in [(3, 2), (131, 67), (64, 96), (200, 333)]]
SHORT_AND_LONG_ROWS = [
    {"rows": r, "cols": c} for r, c in [(2100, 3), (37, 64), (1500, 33), (1100, 300), (1100, 256)]
]


class Dice(Random):
    """The random choices of one kernel, and what they put in front of it."""

    def __init__(self, seed, number):
        super().__init__(f"{seed}/{number}")
        self.number, self.prelude, self.other_flags = number, [], []

    def setting(self, name, choices):
        """One of the choices: as a literal, or under a name that the other build changes."""
        value, other = self.sample(choices, 2)
        macro, form = f"{name}{self.number}", self.random()
        if form < 0.25:
            self.prelude += [f"#ifndef {macro}", f"#define {macro} {value}", "#endif"]
            self.other_flags.append(f"-D{macro}={other}")
        elif form < 0.4:
            self.prelude += ["#ifdef OTHER_BUILD", f"const int {macro} = {other};", "#else"]
            self.prelude += [f"const int {macro} = {value};", "#endif"]
        else:
            return str(value)
        return macro


@dataclass
class Kernel:
    """A kernel's parts. `T` is its element type, and `in` and `out` its first buffers."""

    element: str
    body: list[str]
    # The values of its size parameters in each run.
    problems: list[dict[str, int]]
    # The block that its own file launches, and the grid for a block of `{0}` by `{1}`.
    block: list[str]
    grid: str
    # At least the elements in each buffer, in any build. It is both C++ and Python.
    extent: str
    buffers: list[str] = field(default_factory=lambda: ["in", "out"])
    # Argument lists that pass the buffer `p` more than once and cause no race.
    overlaps: list[str] = field(default_factory=list)
    # The types in a struct or vector. A single one fills it.
    members: list[str] = field(default_factory=list)
    size_type: str = "int"
    shared_bytes: str = ""
    # An unsafe rewrite whose assumptions hold. Only the kernel's own launcher calls it.
    unsafe: str = ""
    # The elements of a last parameter, `scratch`, which that launcher allocates.
    scratch: str = ""


def indent(lines):
    return ["  " + line for line in lines]


def nest(header, lines):
    return [header, *indent(lines)] if len(lines) == 1 else [header + " {", *indent(lines), "}"]


def guard(rng, limits, lines, leave="return"):
    """Runs the lines only where each (index, limit) has its index below its limit."""
    style = rng.randrange(4)
    if style == 0:
        return nest("if (" + " && ".join(f"{i} < {n}" for i, n in limits) + ")", lines)
    if style == 1:
        return ["if (" + " || ".join(f"{i} >= {n}" for i, n in limits) + f") {leave};", *lines]
    if style == 2:
        return [*(f"if (!({i} < {n})) {leave};" for i, n in limits), *lines]
    for i, n in limits:
        lines = nest(f"if ({n} > {i})", lines)
    return lines


def mix(rng, value, *indices):
    """Changes a value, so that a kernel that works in place has an effect to compare."""
    index = rng.choice(indices)
    return value + rng.choice([" + 1", " * 3", f" + T({index} % 7)", " / 2 - 1"])


def blocks(size, each):
    return f"({size} + {each} - 1) / ({each})"


def line(rng, body, problems, each="1", **parts):
    """A kernel with a thread for every `each` of its first size."""
    grid = blocks(next(iter(problems[0])), f"{{0}} * {each}".removesuffix(" * 1"))
    parts = {"element": rng.choice(SCALARS), "grid": grid, "extent": "n", **parts}
    if "block" not in parts:
        parts["block"] = [rng.setting("THREADS", FLAT_BLOCKS)]
    return Kernel(body=body, problems=problems, **parts)


def plane(rng, body, rows_each="1", **parts):
    """A kernel with a thread for each `x` below `cols` and each `y` below `rows`."""
    width, height = rng.choice(BLOCKS)
    block = [str(width), str(height)]
    if rng.random() < 0.3:
        block = [rng.setting("TILE", [8, 16, 32])] * 2
    down = blocks("rows", f"{{1}} * {rows_each}".removesuffix(" * 1"))
    index = rng.choice(["int", "const int", "size_t"])
    first_row = f"blockIdx.y * blockDim.y * {rows_each}".removesuffix(" * 1")
    return Kernel(
        element=rng.choice(SCALARS),
        body=[f"{index} x = {THREAD};", f"{index} y = {first_row} + threadIdx.y;", *body],
        problems=PLANES,
        block=block,
        grid=f"dim3({blocks('cols', '{0}')}, {down})",
        extent="(rows + cols + 5) * (rows + cols + 5)",
        **parts,
    )


def columns(rng: Dice) -> Kernel:
    """`threadIdx.x` walks the slow dimension of every buffer."""
    at = f"x * {rng.choice(['rows', '(rows + 5)'])} + y"
    work = [f"out[{at}] {rng.choice(['=', '+='])} {mix(rng, f'in[{at}]', 'x', 'y')};"]
    if rng.random() < 0.3:
        work = nest("if ((x + 2 * y) % 5 != 0)", work)
    return plane(rng, guard(rng, [("x", "cols"), ("y", "rows")], work), overlaps=["p, p"])


def transpose(rng: Dice) -> Kernel:
    """One buffer runs along x and another along y."""
    rows_each = rng.setting("ROWS", [2, 3, 4]) if rng.random() < 0.4 else "1"
    y = "y" if rows_each == "1" else "row"
    source, target = rng.sample([f"{y} * cols + x", f"x * (rows + 5) + {y}"], 2)
    limits = [("x", "cols"), (y, "rows")]
    store = f"out[{target}] = {mix(rng, f'in[{source}]', 'x', y)};"
    parts = {}
    variant = rng.choice(["plain", "plain", "named", "both", "triangle", "stored first"])
    if variant == "named":
        work = [f"const T *cell = in + ({source});", f"T v = {y} % 3 ? *cell : T(1);"]
        work.append(f"out[{target}] += v;")
    elif variant == "both":
        work = [store, f"extra[{source}] = T(x + {y});"]
        parts = {"buffers": ["in", "out", "extra"], "overlaps": ["p, q, p"]}
    elif variant == "stored first":
        work = [f"extra[{source}] = T(x - {y});", store]
        parts = {"buffers": ["in", "out", "extra"], "overlaps": ["p, q, p"]}
    elif variant == "triangle":
        limits = [("x", "cols"), (y, "x")]
        work = [f"out[{y} * cols + x] = in[x * cols + {y}];"]
        parts = {"overlaps": ["p, p"]}
    else:
        work = [store]
    if rows_each == "1":
        return plane(rng, guard(rng, limits, work), **parts)
    work = ["int row = y + j * blockDim.y;", *guard(rng, limits, work, "continue")]
    return plane(rng, nest(f"for (int j = 0; j < {rows_each}; ++j)", work), rows_each, **parts)


def chunks(rng: Dice) -> Kernel:
    """Each thread loops over consecutive elements."""
    size = length = rng.setting("LENGTH", [3, 8, 12, 16, 33])
    index = rng.choice(["int", "unsigned", "size_t", "long"])
    body = [f"{index} tid = {THREAD};"]
    ending = rng.choice(["min", "guard", "break", "return", "both", "while", "leftover", "count"])
    if ending == "leftover" or rng.random() < 0.4:
        size = "chunk"
        total = "n" if ending == "leftover" else "(n + threads - 1)"
        body += [f"{index} threads = gridDim.x * blockDim.x;"]
        body += [f"{index} chunk = {total} / threads;"]
    body.append(f"{index} first = tid * {size};")
    if ending == "count" or rng.random() < 0.3:
        body.append("if (first >= n) return;")

    work = [f"out[i] {rng.choice(['=', '+='])} {mix(rng, 'in[i]', 'i', 'tid', '(i - first)')};"]
    if rng.random() < 0.15:
        work = ["if (i > first) out[i] = out[i - 1] / 2 + in[i];"]
    elif rng.random() < 0.15:
        work = ["if (i % 3 == 1) continue;", *work] if ending != "while" else work
    counted = f"for ({index} k = 0; k < {size}; k++)"
    name = f"{index} i = first + k;"
    end = f"first + {size} < n ? first + {size} : n"
    if ending == "leftover":
        end = "tid == threads - 1 ? n : first + chunk"
    if ending in ("min", "leftover"):
        body += [f"{index} end = {end};", *nest(f"for ({index} i = first; i < end; ++i)", work)]
    elif ending == "both":
        body += nest(f"for ({index} i = first; i < (tid + 1) * {size} && i < n; i += 1)", work)
    elif ending == "while":
        body += [f"{index} i = first, end = {end};", *nest("while (i < end)", [*work, "i++;"])]
    elif ending == "count":
        body.append(f"{index} count = n - first < {size} ? n - first : {size};")
        body += nest(f"for ({index} k = 0; k < count; ++k)", [name, *work])
    elif ending == "guard":
        body += nest(counted, [name, *nest("if (i < n)", work)])
    else:
        body += nest(counted, [name, f"if (i >= n) {ending};", *work])
    return line(rng, body, LENGTHS, length, overlaps=["p, p"])


def row_per_thread(rng, work, before=(), **parts):
    """A kernel whose thread `i` works on a row, with at most 4 elements between the rows."""
    body = [*before, f"int i = {THREAD};", *guard(rng, [("i", "rows")], work)]
    parts = {"extent": "rows * (cols + 4)", "buffers": ["in", "out", "sums"], **parts}
    return line(rng, body, parts.pop("problems", SHORT_AND_LONG_ROWS), **parts)


def rows(rng: Dice) -> Kernel:
    """Each thread makes one or more passes along a row of its own."""
    pitch = f"(cols + {rng.setting('PADDING', [1, 4])})"
    work, source, target = [], f"in[i * {pitch} + j]", f"out[i * {pitch} + j]"
    if rng.random() < 0.5:
        work, source = [f"const T *row = in + (size_t)i * {pitch};"], "row[j]"
    work.append("T sum = 0;")
    passes = [
        [f"sum += {mix(rng, source, 'i', 'j')};"],
        [f"if ({source} > sum) sum = {source};"],
        [f"{target} = {source} / 2 + sum;"],
        [f"sum = sum / 2 + {source} / 4;", f"{target} = sum;"],
        [f"if (j % 3 == 0) {target} += {source};"],
    ]
    for body in rng.sample(passes, rng.randint(1, 3)):
        start = rng.choice(["0", "0", "1", "i % 3"])
        end = rng.choice(["j < cols", "j < cols", "j <= cols - 1", "j < cols - i % 4"])
        work += nest(f"for (int j = {start}; {end}; j++)", body)
    work.append("sums[i] = sum;")
    # With the second, each iteration reads what the one before it wrote.
    return row_per_thread(rng, work, overlaps=["p, p, q", "p, p + 1, q"])


def folds(rng: Dice) -> Kernel:
    """Each thread only reads its row, which is often whole cache lines."""
    step = rng.setting("STEP", [1, 0]) if rng.random() < 0.15 else "1"
    at = f"{rng.choice(['i', 'i', '(size_t)i', '(unsigned)i'])} * cols + j * {step}"
    at = at.removesuffix(" * 1")
    work, source = ["T sum = in[0] * 2, last = 1;"], rng.choice([f"in[{at}]", f"__ldg(&in[{at}])"])
    if rng.random() < 0.3:
        work, source = [*work, "const T *row = in + (size_t)i * cols;"], "row[j]"
    if rng.random() < 0.8:
        work[0] = "T sum = 0, last = 1;"
    passes = [
        [f"sum += {source} * in[j];"],
        [f"sum += {source} * in[j];"],
        [f"sum += {source} * in[(rows - 1 - i) * cols + j];"],
        [f"if ({source} > last) last = {source};"],
        [f"const T v = {source} - last;", "if (j % 5 == 2) continue;", "sum += v * v;"],
        [f"sum = sum * T(0.75) + {source};"],
        [f"sum += {source} * in[j] + {source} * last;"],
        ["sum += last;", f"last = {source} * in[j];"],
    ]
    for body in rng.sample(passes, rng.randint(1, 2)):
        counter = rng.choice(["int", "int", "unsigned", "size_t"])
        start, end = rng.choice([("0", "j < cols")] * 3 + [("1", "j < cols"), ("0", "cols > j")])
        work += nest(f"for ({counter} j = {start}; {end}; ++j)", body)
    work.append("out[i] = sum / 2 + last;" if rng.random() < 0.3 else "out[i] = max(sum, last);")
    return row_per_thread(rng, work, buffers=["in", "out"])


def elements(rng: Dice) -> Kernel:
    """Each thread has one struct or three-component vector."""
    names = ["x", "y", "z"]
    element = rng.choice(["float3", "float3", "int3", "double3", None, None, None, None])
    if element is None:
        element = f"Item{rng.number}"
        names = list("abcdefgh"[: rng.choice([3, 4, 5, 8])])
        types = rng.choice([["float"], ["float", "int"], ["double", "float", "short"]])
        members = [rng.choice(types) for _ in names]
        fields = " ".join(f"{kind} {name};" for kind, name in zip(members, names, strict=True))
        rng.prelude.append(f"struct {element} {{ {fields} }};")
    else:
        members = [element.removesuffix("3")]
    first, second = rng.sample(names, 2)
    whole = ["T v = in[i];", f"v.{first} += v.{second} * 2;", "out[i] = v;"]
    work = rng.choice(
        [
            whole,
            whole,
            ["out[i] = in[i];"],
            ["T v = out[i];", f"v.{first} -= in[i].{second};", "out[i] = v;"],
            [f"out[i].{first} += in[i].{second};"],
            ["T v = in[i];", f"v.{second} = i % 9;", "if (i % 4 != 1) out[i] = v;"],
        ]
    )
    parts = {"element": element, "members": members, "overlaps": ["p, p"]}
    if rng.random() < 0.2:
        loop = f"for (int i = {THREAD}; i < n; i += gridDim.x * blockDim.x)"
        return line(rng, nest(loop, work), LENGTHS, grid="40", **parts)
    return line(rng, [f"int i = {THREAD};", *guard(rng, [("i", "n")], work)], LENGTHS, **parts)


SHAPES = [columns, transpose, chunks, rows, folds, elements]
