"""Compares two outputs of sizes.cu: the same results, no loss, and the headline gains."""

import sys
from pathlib import Path

LEAST_GAINS = {
    "product/2048x2048/32x32": 10,
    "transpose/8192x8192/32x32": 3,
    "gemv/131072x1024/256x1": 2,
    "gemv/4096x4096/256x1": 2,
}
# Where the original path runs, the test for it costs a few instructions.
LEAST_GAIN = 0.9


def read(path):
    rows = map(str.split, Path(path).read_text().splitlines())
    return {case: (result, float(time)) for case, result, time in rows}


before, after = map(read, sys.argv[1:])
assert before.keys() == after.keys() >= LEAST_GAINS.keys()
failed = False
for case, (result, time) in before.items():
    gain = time / after[case][1]
    right = result == after[case][0] and result.startswith("cudaSuccess")
    passed = right and gain >= LEAST_GAINS.get(case, LEAST_GAIN)
    failed |= not passed
    print(f"{case:34} {time:9.1f} us {gain:6.2f}x", "" if passed else "SLOW" if right else "WRONG")
sys.exit(failed)
