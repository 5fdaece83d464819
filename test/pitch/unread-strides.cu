// RUN: %exits 1 %lint --sort=file --checks='-*,cuda-pitch-*' %s | FileCheck %s --implicit-check-not=warning:

#define XY int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y

__global__ void follows(float *a, int p, const float *b, int q, int w, int h) {
  XY;
  // CHECK: :[[@LINE+1]]:38: warning: 'b' is indexed with 'p', the stride of 'a', and 'q' is never read [cuda-pitch-mismatch]
  if (x < w && y < h) a[y * p + x] = b[y * p + x];
}

__global__ void parallel(float *a, const float *b, int w, int lda, int ldb) {
  XY;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'a' is indexed with 'ldb', the stride of 'b', and 'lda' is never read
  if (x < w) a[y * ldb + x] = b[y * ldb + x];
}

struct Shape { int rows, columns, step; };
template <typename T> __global__ void shaped(T *to, const T *from, Shape s, int sourceStep) {
  XY;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'from' is indexed with 's.step', the stride of 'to', and 'sourceStep' is never read
  if (x < s.columns) to[y * s.step + x] = from[y * s.step + x];
}
template __global__ void shaped(float *, const float *, Shape, int);
template __global__ void shaped(int *, const int *, Shape, int);

__global__ void sibling(float *u, const float *v, int w, int k, int m) {
  XY;
  if (x < w) u[y * k + x] = v[y * m + x];
}
__global__ void copied(float *u, const float *v, int w, int k, int m) {
  XY;
  // CHECK: :[[@LINE+2]]:{{.*}} warning: 'v' is indexed with 'k', the stride of 'u', and 'm' is never read
  // CHECK: :[[@LINE-5]]:{{.*}} note: 'm' is the stride of 'v' here
  if (x < w) u[y * k + x] = -v[y * k + x];
}

struct Matrix { float *data; int rows, columns; int stride() const; };
__global__ void paired(float *c, const float *d, int w, int i, int j) {
  XY;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'd' is indexed with 'i', the stride of 'c', and 'j' is never read
  if (x < w) c[y * i + x] = d[y * i + x];
}
__global__ void unreadHeight(float *c, const float *d, int w, int i, int j) {
  XY;
  if (x < w) c[y * i + x] = d[y * i + x];
}
__global__ void alwaysEqual(float *a, int p, const float *b, int q, int w, int h) {
  XY;
  if (x < w && y < h) a[y * p + x] = b[y * p + x];
}
void launch(Matrix &to, Matrix &from) {
  // CHECK: :[[@LINE+1]]:3: note: 'j' is the stride of 'd' here
  paired<<<1, 32>>>(to.data, from.data, to.columns, to.stride(), from.stride());
  unreadHeight<<<1, 32>>>(to.data, from.data, to.columns, to.stride(), from.rows);
  alwaysEqual<<<1, 32>>>(to.data, to.columns, from.data, to.columns, 32, 1);
}

__global__ void heightAfterPointer(float *e, int p, const float *f, int h, int w) {
  XY;
  if (x < w) e[y * p + x] = f[y * p + x];
}
__global__ void packed(float *e, int w, const float *f, int h) {
  XY;
  if (x < w) e[y * w + x] = f[y * w + x];
}
__global__ void optionAfterShape(float *to, const float *from, Shape s, int seed) {
  XY;
  if (x < s.columns) to[y * s.step + x] = from[y * s.step + x];
}
__global__ void onPurpose(float *a, int p, const float *b, int q, int w, int h) {
  XY;
  (void)q;
  if (x < w && y < h) a[y * p + x] = b[y * p + x];
}
__global__ void inAnotherBuild(float *a, int p, const float *b, int q, int w, int h) {
  XY;
#ifdef CHECKED
  if (p != q) return;
#endif
  if (x < w && y < h) a[y * p + x] = b[y * p + x];
}

__global__ void unrelated(float *out, int stride, const float *in, int seed, int w, int h) {
  XY;
  if (x < w && y < h) out[y * stride + x] = in[y * stride + x];
}

__global__ void alike(float *to, int toStep, float *from, int fromStep, int w) {
  XY;
  if (x < w) to[y * toStep + x] = from[y * toStep + x];
}
void onlyIfAlike(float *to, int first, float *from, int second, int w) {
  if (first == second) alike<<<1, dim3(32, 8)>>>(to, first, from, second, w);
}
