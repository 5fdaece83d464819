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
