// Brightens a 1000x1000 float image. The kernel ignores the pitch, so it stays
// inside the allocation and misses pixels; at a width of 1024 it would work.
#include <cstdio>
#include <cstdlib>
#include <vector>

#define CHECK(call)                                                            \
  do {                                                                         \
    if (cudaError_t status = (call)) {                                         \
      std::fprintf(stderr, "%s: %s\n", #call, cudaGetErrorString(status));     \
      std::exit(1);                                                            \
    }                                                                          \
  } while (0)

__global__ void brighten(float *image, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height)
    image[y * width + x] += float(y);
}

int main() {
  const int width = 1000, height = 1000;
  const size_t rowBytes = width * sizeof(float);
  std::vector<float> pixels(width * height, 1.0f);
  float *image;
  size_t pitch;
  CHECK(cudaMallocPitch(&image, &pitch, rowBytes, height));
  CHECK(cudaMemcpy2D(image, pitch, pixels.data(), rowBytes, rowBytes, height,
                     cudaMemcpyHostToDevice));
  dim3 block(32, 8), grid((width + 31) / 32, (height + 7) / 8);
  brighten<<<grid, block>>>(image, width, height);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy2D(pixels.data(), rowBytes, image, pitch, rowBytes, height,
                     cudaMemcpyDeviceToHost));
  CHECK(cudaFree(image));

  int wrong = 0;
  for (int i = 0; i < width * height; ++i)
    wrong += pixels[i] != 1.0f + float(i / width);
  std::printf("pitch %zu: %d of %d pixels are wrong\n", pitch, wrong,
              width * height);
  return wrong != 0;
}
