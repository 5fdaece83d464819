"""The editor knows of other files what the command line last learnt of them."""

import subprocess

from editor import Editor

FILES = {
    "kernel.cu": """
        __global__ void clear(float *p, size_t step) { p[blockIdx.x * step + threadIdx.x] = 0; }
        cudaError_t clearAll(float *p, size_t step) {
          clear<<<9, 32>>>(p, step);
          return cudaGetLastError();
        }
        """,
    "main.cu": """
        cudaError_t clearAll(float *p, size_t step);
        int main() {
          float *image;
          size_t pitch;
          return cudaMallocPitch(&image, &pitch, 128, 9) || clearAll(image, pitch);
        }
        """,
}


def findings(root):
    with Editor(root) as editor:
        return editor.open("kernel.cu").findings


def test_cached_summaries_count_until_their_file_changes(project):
    root = project(FILES)
    assert findings(root) == []

    assert subprocess.run(["cuda-access-lint"], cwd=root, check=False).returncode == 1
    [found] = findings(root)
    assert found.code == "cuda-pitch-units"
    notes = found.message + str(found.related_information)
    assert "main.cu:5: 'image' is allocated here" in notes

    main = root / "main.cu"
    main.write_text(main.read_text().replace("pitch);", "pitch / 4);"))
    assert findings(root) == []


SETTLED = {
    ".cuda-access-lint.yaml": """
        checks: [-cuda-unchecked-*]
        exclude: [vendor]
        flags: [-DSTEP=64]
        min-impact: high
        """,
    "kernel.cu": """
        __global__ void k(float *p) { p[(blockIdx.x * blockDim.x + threadIdx.x) * STEP] = 0; }
        __global__ void few(float *p) { p[threadIdx.x * STEP] = 0; }
        void run(float *p, int n) { k<<<n, 256>>>(p); few<<<1, 32>>>(p); }
        """,
    "vendor/kernel.cu": "int main() { float *p; cudaMemset(&p, 0, 4); }",
}


def test_the_project_file_holds_in_the_editor(project):
    root = project(SETTLED)
    [found] = findings(root)
    assert (found.code, found.range.start.line) == ("cuda-access-strided", 0)
    assert found.code_description is None
    assert findings(root / "vendor") == []

    subprocess.run(["cuda-access-lint", "--write-baseline=old.json"], cwd=root, check=True)
    with (root / ".cuda-access-lint.yaml").open("a") as settings:
        settings.write("baseline: old.json\n")
    assert findings(root) == []

    (root / "old.json").unlink()
    codes = [each.code for each in findings(root) if "as a baseline" in each.message]
    assert codes == ["cuda-access-lint-config"]


def test_faults_reach_the_editor_with_their_fixes(project):
    source = """
        __global__ void reverse(float *a) {
          __shared__ float s[128];
          s[threadIdx.x] = a[threadIdx.x];
          a[threadIdx.x] = s[127 - threadIdx.x];
        }
        __global__ void column(float *a) {
          __shared__ float tile[32][32];
          a[threadIdx.x] = tile[threadIdx.x][0];
        }
        cudaError_t run(float *a) {
          reverse<<<1, 128>>>(a);
          column<<<dim3(1, 70000), 32>>>(a);
          return cudaGetLastError();
        }
        """
    with Editor(project({"kernel.cu": source})) as editor:
        document = editor.open("kernel.cu")
        by_code = {found.code: found for found in document.findings}
        assert set(by_code) == {"cuda-sync-race", "cuda-bank-conflict", "cuda-bounds-launch"}
        [title] = document.titles(by_code["cuda-sync-race"])
        assert title.startswith("unsafe: add a barrier")
