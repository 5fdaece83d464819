"""Kinds of kernel that look like the plain ones, and that a careless rewrite breaks."""

from shapes import LENGTHS, THREAD, Dice, Kernel, guard, line, nest, row_per_thread

ALONG_ROW = "for (int j = 0; j < cols; ++j)"
SIZES = {"float": 4, "double": 8, "int": 4}


def reloads(rng: Dice) -> Kernel:
    """One element is loaded twice, with a store between that changes it or may."""
    if rng.random() < 0.4:
        at = "i * (cols + 1) + j"
        work = [f"T before = in[{at}];", f"out[{at}] = before + 3;", f"sum += in[{at}] - before;"]
        work = ["T sum = 0;", *nest(ALONG_ROW, work), "sums[i] = sum;"]
        return row_per_thread(rng, work, overlaps=["p, p, q", "p, p + 1, q"])
    length = rng.setting("LENGTH", [8, 16, 64])
    store = rng.choice(["marks[i] = before - 1;", "--marks[i];", "*(marks + i) -= 1;"])
    work = ["int i = first + k;", "if (i >= n) break;", "int before = marks[i];", store]
    work += ["int after = marks[i];", "out[i] += out[i + (after - before)] / 2;"]
    body = [f"int first = ({THREAD}) * {length};"]
    body += nest(f"for (int k = {rng.choice([1, 1, 2])}; k < {length}; ++k)", work)
    problems = LENGTHS[1:]
    return line(rng, body, problems, length, element="int", buffers=["marks", "out"])


def wraps(rng: Dice) -> Kernel:
    """A loop ends at an unsigned difference, which wraps for any index beyond the end."""
    index, window = rng.choice(["unsigned", "size_t"]), rng.choice([1, 2, 4])
    length = rng.setting("LENGTH", [8, 16, 33])
    work = ["out[i] = " + " + ".join(["in[i]", *(f"in[i + {k}]" for k in range(1, window))]) + ";"]
    test, leave = f"i < first + {length}", rng.choice(["break", "return", None])
    if leave:
        short = rng.choice([f"n - i < {window}", f"!(n - i >= {window})", f"{window} > n - i"])
        work.insert(0, f"if ({short}) {leave};")
    else:
        test += f" && n - i >= {window}"
    body = [f"{index} first = ({index})({THREAD}) * {length};", "if (first >= n) return;"]
    body += nest(f"for ({index} i = first; {test}; ++i)", work)
    return line(rng, body, LENGTHS, length, size_type=index)


def registers(rng: Dice) -> Kernel:
    """So many values are live that few more registers keep 1024 threads from launching."""
    if rng.random() < 0.4:
        count = rng.setting("SUMS", [24, 32, 40, 44, 48])
        each = f"for (int k = 0; k < {count}; ++k)"
        work = ["T v = in[i * (cols + 1) + j];", "#pragma unroll"]
        work += nest(each, ["partial[k] = fmaxf(partial[k] - k, v * (k + j % 5));"])
        work = [f"T partial[{count}] = {{}};", *nest(ALONG_ROW, work), "T sum = 0;"]
        work += ["#pragma unroll", *nest(each, ["sum += partial[k];"]), "out[i] = sum;"]
        return row_per_thread(rng, work, element="float", block=["1024"], buffers=["in", "out"])
    count, element = rng.setting("WIDTH", [12, 16, 20, 24, 25, 28]), f"Wide{rng.number}"
    rng.prelude.append(f"struct {element} {{ float v[{count}]; }};")
    work = ["T a = in[i], b = other[i];"]
    work += nest(f"for (int k = 0; k < {count}; ++k)", ["a.v[k] += b.v[k];"])
    body = [f"int i = {THREAD};", *guard(rng, [("i", "n")], [*work, "out[i] = a;"])]
    parts = {"buffers": ["in", "other", "out"], "overlaps": ["p, q, p", "p, p, p"]}
    return line(rng, body, LENGTHS, element=element, members=["float"], block=["1024"], **parts)


def widened(rng: Dice) -> Kernel:
    """An index is right only in the type of the variable that it passes through."""
    wide = rng.choice(["size_t", "long long", "unsigned long long"])
    name, row, column = rng.choice(
        [
            # In 32 bits the product would overflow from row 256 on.
            (f"const {wide} r = i;", "r * 0x1000000u / 0x1000000u", "j"),
            (f"{wide} r = i;", "(r * 0x1000000u >> 24)", "j"),
            ("const unsigned char r = i;", "r", "j"),
            ("const unsigned char c = j;", "i", "c"),
        ]
    )
    work = [name, f"sum += in[{row} * (cols + 1) + {column}];"]
    work = ["T sum = 0;", *nest(ALONG_ROW, work), "out[i] = sum;"]
    return row_per_thread(rng, work, buffers=["in", "out"])


def hidden(rng: Dice) -> Kernel:
    """What changes in the loop is a member or an element, or is changed by a lambda."""
    row = "i * (cols + 1)"
    start, step, result = rng.choice(
        [
            (["int2 at = make_int2(0, i);"], ["at.x = j;", f"sum += in[{row} + at.x];"], "sum"),
            (["int at[2] = {0, i};"], ["at[0] = j;", "sum += in[at[1] * cols + at[0]];"], "sum"),
            (
                ["struct { int next; } cursor = {0};"],
                [f"sum += in[{row} + cursor.next];", "cursor.next += 1;"],
                "sum",
            ),
            (
                ["int at = 0;", "auto advance = [&] { ++at; };"],
                [f"sum += in[{row} + at];", "advance();"],
                "sum",
            ),
            (
                ["auto next = [at = 0]() mutable { return at++; };"],
                [f"sum += in[{row} + next()];"],
                "sum",
            ),
            (
                ["int large = 0;", "auto tally = [&](T v) { if (v > 50) ++large; };"],
                [f"T v = in[{row} + j];", "sum += v;", "tally(v);"],
                "sum + large",
            ),
        ]
    )
    work = ["T sum = 0;", *start, *nest(ALONG_ROW, step), f"out[i] = {result};"]
    return row_per_thread(rng, work, buffers=["in", "out"])


def dynamic(rng: Dice) -> Kernel:
    """Dynamic shared memory holds a vector, which in one run takes all that a block has."""
    element, name = rng.choice(list(SIZES)), f"vector{rng.number}"
    before = [f"extern __shared__ T {name}[];"]
    before += nest("for (int j = threadIdx.x; j < cols; j += blockDim.x)", [f"{name}[j] = x[j];"])
    before.append("__syncthreads();")
    work = [f"sum += in[i * (cols + 1) + j] {rng.choice('+-')} {name}[j];"]
    work = ["T sum = 0;", *nest(ALONG_ROW, work), "out[i] = sum;"]
    sizes = [(1100, 3), (1100, 300), (70, (48 << 10) // SIZES[element])]
    return row_per_thread(
        rng,
        work,
        before,
        element=element,
        problems=[{"rows": rows, "cols": cols} for rows, cols in sizes],
        buffers=["in", "x", "out"],
        shared_bytes=f"cols * sizeof({element})",
    )


TRAPS = [reloads, wraps, registers, widened, hidden, dynamic]
