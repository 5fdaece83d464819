// Buffers and pitches are followed through the C++ that holds them.
// RUN: %exits 1 %lint --sort=file --checks='-*,cuda-pitch-*' %s 2>&1 | FileCheck %s --implicit-check-not=warning:

#include <array>
#include <functional>
#include <memory>
#include <vector>

struct Image {
  Image(int w, int h) : w(w), h(h) { cudaMallocPitch(&data, &bytes, w * sizeof(float), h); }
  virtual size_t step() const { return bytes; }
  float *data;
  size_t bytes;
  int w, h;
};
struct ElementImage : Image {
  using Image::Image;
  size_t step() const override { return bytes / sizeof(float); }
};

#define KERNEL(name) \
  __global__ void name(float *p, size_t step) { p[blockIdx.x * step + threadIdx.x] = 0; }

// CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}[cuda-pitch-units]
KERNEL(owned)
void viaUnique(int w, int h) {
  auto image = std::make_unique<Image>(w, h);
  owned<<<h, w>>>(image->data, image->bytes);
}

// CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}[cuda-pitch-units]
KERNEL(handed)
void viaParameter(const std::shared_ptr<Image> &image) { handed<<<image->h, image->w>>>(image->data, image->bytes); }

// CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}[cuda-pitch-units]
KERNEL(listed)
void viaVector(int levels, int w, int h) {
  std::vector<Image> pyramid;
  for (int i = 0; i < levels; ++i)
    pyramid.emplace_back(w >> i, h >> i);
  for (Image &level : pyramid)
    listed<<<level.h, level.w>>>(level.data, level.bytes);
}

// CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}[cuda-pitch-units]
KERNEL(paired)
KERNEL(pairedRight)
void viaArrays(int levels, int w, int h) {
  std::vector<float *> planes(levels);
  std::array<size_t, 8> pitches;
  for (int i = 0; i < levels; ++i)
    cudaMallocPitch(&planes[i], &pitches[i], (w >> i) * sizeof(float), h);
  for (int i = 0; i < levels; ++i) {
    paired<<<h, w>>>(planes[i], pitches[i]);
    pairedRight<<<h, w>>>(planes[i], pitches[i] / sizeof(float));
  }
}

// CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}[cuda-pitch-units]
KERNEL(deferred)
void timed(const std::function<void()> &work);
void viaLambda(int w, int h) {
  Image image(w, h);
  timed([&] { deferred<<<h, w>>>(image.data, image.bytes); });
}

// The override gives elements, and an object of unknown class may have it.
KERNEL(overridden)
static void clearAny(Image &image) { overridden<<<image.h, image.w>>>(image.data, image.step()); }
void viaBase(int w, int h) {
  ElementImage image(w, h);
  clearAny(image);
}
void viaUnknownClass(Image &image) { clearAny(image); }

// No code here constructs a Grid.
template <class T> struct Grid {
  Grid(int w, int h) : w(w), h(h) { cudaMallocPitch(&cells, &pitch, w * sizeof(T), h); }
  T *cells;
  size_t pitch;
  int w, h;
};
// CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}[cuda-pitch-units]
void clear(Grid<double> *grid) { cudaMemset2D(grid->cells, grid->pitch, 0, grid->w, grid->h); }
void clear(Grid<char> *grid) { cudaMemset2D(grid->cells, grid->pitch, 0, grid->w, grid->h); }
