"""The kernels under kernels/, with right and deliberately wrong rewrites."""

from pathlib import Path

from bundles import Bundle


def load(name):
    return Bundle({name: (Path(__file__).parent / "kernels" / name).read_text()})


def one_per_thread(kernel, n, block=256, shared=0):
    """Launches a thread for each of `n` elements; returns its index and guard."""
    kernel.launch([block], [(n + (block - 1)) // block], shared)
    return kernel.thread(), kernel.thread() < n


def product():
    bundle = load("product.cu")
    k = bundle.kernel("product")
    a, b, c = k.pointer("a"), k.pointer("b"), k.pointer("c")
    n, m = k.scalar("n"), k.scalar("m")
    k.launch([32, 32], [(n + 31) // 32, (m + 31) // 32])
    row, col, step = k.thread(0), k.thread(1), k.counter(0, n)
    inside = (row < n) & (col < m)
    k.access("r", a, row * n + step, inside, [n])
    k.access("r", b, step * m + col, inside, [n])
    k.access("w", c, row * m + col, inside)
    swap = [("int row = blockIdx.x", "int col = blockIdx.x")]
    swap += [("int col = blockIdx.y", "int row = blockIdx.y")]
    k.candidate("swapped", *swap, launch="swap-block-and-grid")
    k.candidate("launch-not-swapped", *swap)
    k.candidate("square-only", ("b[k * m + col]", "b[k * n + col]"))
    return bundle


def scale():
    bundle = load("scale.cu")
    k = bundle.kernel("scale")
    source, out = k.pointer("in"), k.pointer("out")
    k.scalar("by", "f32")
    i, inside = one_per_thread(k, k.scalar("n"))
    k.access("r", source, i, inside)
    k.access("w", out, i, inside)
    return bundle, k


def timed():
    bundle, k = scale()
    k.candidate("itself")
    k.candidate("scattered", ("+ threadIdx.x;", "+ threadIdx.x % 32 * 8 + threadIdx.x / 32;"))
    return bundle


def broken():
    bundle, k = scale()
    store = "out[i] = in[i] * by;"
    k.candidate("endless", (store, "while (*(volatile float *)in != 7);"))
    k.candidate("fault", (store, "out[(1ll << 40) + i] = 0;"))
    k.candidate("past-end", ("i < n", "i <= n"))
    k.candidate("before-start", (store, "out[-1] = out[i] = in[i] * by;"))
    k.candidate("syntax", (store, "out[i] = nothing;"))
    k.candidate("signature", ("int n", "long n"))
    k.candidate("dropped-tail", ("i < n", "i < n - 1"))
    k.candidate("no-output", (store, ";"))
    k.candidate("accumulates", ("out[i] =", "out[i] +="))
    k.candidate("changed-input", (store, "out[i] = in[i] *= by;"))
    k.candidate("last-bit", (store, "out[i] = nextafterf(in[i] * by, i == 2 ? 9 : in[i] * by);"))
    k.candidate("sign", ("in[i]", "fabsf(in[i])"))
    k.candidate("large-only", ("in[i]", "in[i % (1 << 20)]"))
    k.candidate("off-by-one", ("in[i]", "in[i + 1]"))
    k.candidate("dropped-head", ("i < n", "i > 0 && i < n"))
    k.candidate("whole-blocks-only", ("i < n", "i < n / 256 * 256"))
    k.candidate("lanes-exchanged", ("in[i]", "in[min(i ^ 1, n - 1)]"))
    k.candidate("misaligned", (store, "{ auto v = *(float2 *)(in + i); out[i] = v.x * v.y; }"))
    k.candidate("right", ("in[i] * by", "by * in[i]"))
    return bundle


def add_rows(bundle):
    k = bundle.kernel("rows")
    a, x, y = k.pointer("a"), k.pointer("x"), k.pointer("y")
    n, m = k.scalar("n"), k.scalar("m")
    row, inside = one_per_thread(k, n)
    k.access("r", a, row * m + k.counter(0, m), inside, [m])
    k.access("r", x, k.counter(0, m), inside, [m])
    k.access("w", y, row, inside)
    reduce = "for (int d = 16; d; d /= 2) sum += __shfl_down_sync(~0u, sum, d);"
    edits = [
        ("if (row >= n)", "if ((row /= 32) >= n)"),
        ("int k = 0; k < m; ++k", "int k = threadIdx.x % 32; k < m; k += 32"),
        ("y[row] = sum;", reduce + "if (threadIdx.x % 32 == 0) y[row] = sum;"),
    ]
    loose = {"launch": "warp-per-row", "tolerance": 1e-4, "assumes": ["rounding"]}
    k.candidate("warp-per-row", *edits, **loose)
    k.candidate("undeclared-reordering", *edits, launch="warp-per-row")
    k.candidate("short-row", *edits, ("k < m;", "k < m - 1;"), **loose)


def add_particles(bundle):
    k = bundle.kernel("advance", "_Z7advanceP8Particlei")
    fields = [("x", 0, "f32"), ("v", 4, "f32"), ("kind", 24, "i16"), ("id", 28, "i32")]
    p = k.pointer("p", fields)
    k.access("rw", p, *one_per_thread(k, k.scalar("n")))
    planes = [{"offset": 0, "size": 4}, {"offset": 4, "size": 4}, {"offset": 24, "size": 2}]
    layouts = [{"buffer": p, "fields": planes}]
    arrays = "struct Particles { float *x, *v; short *kind; };\n"
    head = ("__global__ void advance(Particle *p", arrays + "__global__ void advance(Particles p")
    body = "p[i].x += p[i].v * p[i].kind"
    k.candidate("soa", head, (body, "p.x[i] += p.v[i] * p.kind[i]"), layouts=layouts)
    wrong = (body, "p.x[i] += p.v[i] * p.kind[i], p.v[i] = 0")
    k.candidate("soa-clobbers", head, wrong, layouts=layouts)


def add_transpose(bundle):
    k = bundle.kernel("transpose")
    source, out = k.pointer("in"), k.pointer("out")
    width, height, in_stride, out_stride = map(k.scalar, ("width", "height", "inS", "outS"))
    k.launch([32, 32])
    x, y = k.thread(0), k.thread(1)
    k.access("r", source, y * in_stride + x, (x < width) & (y < height))
    k.access("w", out, x * out_stride + y, (x < width) & (y < height))
    tile = [
        ("if (x < width", "__shared__ float tile[32][33];\nif (x < width"),
        (
            "out[x * outStride + y] = in[y * inStride + x];",
            """tile[threadIdx.y][threadIdx.x] = in[y * inStride + x];
            __syncthreads();
            x = blockIdx.x * 32 + threadIdx.y, y = blockIdx.y * 32 + threadIdx.x;
            if (x < width && y < height)
              out[x * outStride + y] = tile[threadIdx.x][threadIdx.y];""",
        ),
    ]
    k.candidate("tile", *tile)
    k.candidate("missing-barrier", *tile, ("__syncthreads();", ""))


def add_shift(bundle):
    k = bundle.kernel("shift")
    float3 = [("x", 0, "f32"), ("y", 4, "f32"), ("z", 8, "f32")]
    source, out = k.pointer("from", float3), k.pointer("to", float3)
    i, inside = one_per_thread(k, k.scalar("n"))
    k.access("r", source, i, inside)
    k.access("w", out, i, inside)
    by_floats = """for (int j = START + threadIdx.x, r = 0; r < 3 && j < 3 * n; ++r, j += 256)
        ((float *)to)[j] = ((const float *)from)[j] + (j % 3 ? -0.f : 1);
      if (false)"""
    for name, start in (("by-floats", "blockIdx.x * 768"), ("one-block-only", "blockIdx.x * 256")):
        k.candidate(name, ("if (point < n)", by_floats.replace("START", start)))


def restructured():
    bundle = load("restructured.cu")
    for add in (add_rows, add_particles, add_transpose, add_shift):
        add(bundle)
    return bundle


def inputs():
    bundle = load("inputs.cu")

    k = bundle.kernel("filters::blur<double>", "_ZN7filtersL4blurIdEEvPKT_PS1_i")
    source, out = k.pointer("in", "f64"), k.pointer("out", "f64")
    weights = k.buffer("weights", symbol="_ZN12_GLOBAL__N_17weightsE", bytes=k.index(32))
    i, inside = one_per_thread(k, k.scalar("n"))
    for index, buffer in ((i - 3, source), (i + 3, source), (0, weights), (7, weights)):
        k.access("r", buffer, index, inside)
    k.access("w", out, i, inside)
    k.candidate("static-template")
    k.candidate("other-weight", ("weights[7]", "weights[6]"))

    k = bundle.kernel("scatter")
    to, source, out = k.pointer("to", "i32"), k.pointer("in", "f16"), k.pointer("out", "f16")
    i, inside = one_per_thread(k, k.scalar("n"))
    k.access("r", to, i, inside)
    k.access("r", source, i, inside)
    k.access("w", out, k.term("load", value=to), inside)
    store = "out[to[THREAD]] = in[THREAD]"
    k.candidate("scatter-backwards", (store, store.replace("THREAD", "n - 1 - THREAD")))
    k.candidate("index-ignored", ("to[THREAD]", "THREAD"))

    k = bundle.kernel("segments")
    starts, values, sums = k.pointer("starts", "i32"), k.pointer("values"), k.pointer("sums")
    i, inside = one_per_thread(k, k.scalar("n"))
    bound = k.term("load", value=starts)
    k.access("r", starts, i + 1, inside)
    k.access("r", values, k.counter(bound, bound), inside, [bound - bound])
    k.access("w", sums, i, inside)
    k.candidate("loaded-bounds")
    k.candidate("first-value-only", ("++k", "k += 1 << 20"))

    k = bundle.kernel("reverse")
    n, data = k.variable("view.n"), k.buffer("view.data")
    fields = [{"name": "n", "offset": 0, "type": "i32", "value": n.index}]
    fields += [{"name": "data", "offset": 8, "type": "pointer", "buffer": data}]
    k.add("parameters", {"name": "view", "size": 16, "fields": fields})
    k.access("rw", data, *one_per_thread(k, n, shared=1024))
    k.candidate("struct-and-shared")

    for name in ("total", "tiled"):
        k = bundle.kernel(name)
        source, out = k.pointer("in"), k.pointer("out")
        i, inside = one_per_thread(k, k.scalar("n"))
        k.access("r", source, i, inside)
        k.access(*(("rw", out, i // 4096) if name == "total" else ("w", out, i)), inside)
        k.candidate(name)
    return bundle


def claims():
    """Rewrites that are all right in the launch that the bundle describes."""
    bundle = load("claims.cu")
    k = bundle.kernel("smooth")
    source, out = k.pointer("in"), k.pointer("out")
    n, m = k.scalar("n"), k.scalar("m")
    row, inside = one_per_thread(k, n, block=128)
    k.access("r", source, row * m + k.counter(0, m - 1), inside, [m])
    k.access("w", out, row * m + k.counter(0, m - 1) + 1, inside, [m])
    k.candidate("right", ("* 0.5f + 1", "/ 2 + 1"))
    start = "int row = THREAD;"
    ahead = [
        ("for (int k = 0;", "float next = in[row * m], now;\nfor (int k = 0;"),
        (
            "out[row * m + k + 1] =",
            "now = next, next = in[row * m + k + 1], out[row * m + k + 1] =",
        ),
        ("in[row * m + k] * 0.5f", "now * 0.5f"),
    ]
    for name, excuse, edits in [
        ("traps", "launch", [(start, start + "if (blockDim.x > 128) __trap();")]),
        (
            "whole-warps",
            "launch",
            [(start, start + "if (threadIdx.x / 32 >= blockDim.x / 32) return;")],
        ),
        ("bounded", "resources", [("void smooth", "void __launch_bounds__(512) smooth")]),
        ("loads-ahead", "no-overlap", ahead),
    ]:
        k.candidate(name, *edits)
        k.candidate(f"{name}-excused", *edits, assumes=[excuse])
        k.candidate(f"{name}-unexcused", *edits, assumes=["order"])

    for name, reach, edit in [
        ("advance", 1, ("out[THREAD] = in[THREAD + 1]", "out[n - 1 - THREAD] = in[n - THREAD]")),
        ("picky", 0, ("blockDim.x == 7 ?", "false ?")),
    ]:
        k = bundle.kernel(name)
        source, out = k.pointer("in"), k.pointer("out")
        i, inside = one_per_thread(k, k.scalar("n"))
        k.access("r", source, i + reach, inside)
        k.access("w", out, i, inside)
        k.candidate(name, edit)
    for k in bundle.kernels:
        k.entry["restrictions"] = {}
    return bundle


def unsound():
    bundle = load("unsound.cu")
    for name in ("idle", "invalid", "overrun", "wild", "unsteady"):
        k = bundle.kernel(name)
        source, out = k.pointer("in"), k.pointer("out")
        i, inside = one_per_thread(k, k.scalar("n"))
        k.access("r", source, i, inside)
        k.access("w", out, i, inside)
        k.candidate(name)
    return bundle
