// Each way to declare, set up, bind and read a reference. It checks itself.
#include <cstdio>
#include <cstdlib>

#define CHECK(call) do { if ((call) != cudaSuccess) { std::puts(#call); std::exit(2); } } while (0)

typedef float Real;
#define WHOLE int
static texture<Real> line, tail; // two at once
texture<WHOLE, 2> rows;
namespace image {
texture<uchar2, cudaTextureType2D, cudaReadModeNormalizedFloat>
    tiles(1, cudaFilterModePoint, cudaAddressModeWrap);
}
surface<void, 2> canvas;
int bindTextureObject;

#define AT(i) tex1Dfetch(line, i)
template <typename Index> __device__ float last(Index i) { return tex1Dfetch(tail, i); }

__global__ void paint() { surf2Dwrite(make_uchar2(0, 255), canvas, 0, 0); }
__global__ void read(float *out) {
  out[0] = AT(3);
  out[1] = last(1);
  out[2] = tex2D(rows, 1.5f, 1.5f);
  out[3] = tex2D(rows, 9.5f, 1.5f);
  out[4] = tex2D(image::tiles, 1.1f, 2.1f).y;
}

static void configure() {
  for (int axis = 0; axis < 2; ++axis)
    rows.addressMode[axis] = cudaAddressModeBorder;
  rows.normalized = false;
}

template <typename T> void attach(const T *data, size_t bytes) {
  CHECK(cudaBindTexture(NULL, tail, data, bytes));
}

int main() {
  const float reals[4] = {1, 2, 3, 4};
  const int wholes[2][2] = {{5, 6}, {7, 8}};
  float *data, *out, got[5];
  int *grid;
  size_t pitch, offset = 1;
  CHECK(cudaMalloc(&data, sizeof reals));
  CHECK(cudaMalloc(&out, sizeof got));
  CHECK(cudaMemcpy(data, reals, sizeof reals, cudaMemcpyHostToDevice));
  CHECK(cudaMallocPitch(&grid, &pitch, sizeof wholes[0], 2));
  CHECK(cudaMemcpy2D(grid, pitch, wholes, sizeof wholes[0], sizeof wholes[0], 2, cudaMemcpyHostToDevice));
  cudaArray_t array;
  CHECK(cudaMallocArray(&array, &image::tiles.channelDesc, 2, 2, cudaArraySurfaceLoadStore));

  CHECK(cudaBindTexture(0, line, out));
  CHECK(cudaBindTexture(&offset, line, data));
  attach(data, sizeof reals);
  configure();
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
  CHECK(cudaBindTexture2D(0, &rows, grid, &format, 2, 2, pitch));
  CHECK(cudaBindTextureToArray(image::tiles, array));
  CHECK(cudaBindSurfaceToArray(canvas, array));
  paint<<<1, 1>>>();
  CHECK(cudaGetLastError());
  read<<<1, 1>>>(out);
  CHECK(cudaGetLastError());
  CHECK(cudaUnbindTexture(line));
  CHECK(cudaUnbindTexture(&rows));
  CHECK(cudaUnbindTexture(&rows));
  CHECK(cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost));
  std::printf("read %g %g %g %g %g at %zu\n", got[0], got[1], got[2], got[3], got[4], offset);
}
