// The source of baseline-v1.json. Neither file may change.
namespace image {
template <class T> __global__ void clear(T *a, int n) {
  a[threadIdx.x * 1024] = 0;
  *(a + threadIdx.x * 1024 + 1) = 1;
}
} // namespace image

struct Buffer {
  void fill() {
    cudaMalloc((void **)&data, sizeof "bytes" * (unsigned int)size);
    cudaDeviceSynchronize();
    image::clear<float><<<1, 64>>>(data, size);
    cudaDeviceSynchronize();
  }
  float *data;
  int size;
};
int main() { Buffer().fill(); }
