// Clang leaves the arguments of a failed construction without a type.
// RUN: %lint %s 2>&1 | FileCheck %s --implicit-check-not=crash
// CHECK: No findings in 0 kernels (1 file).{{$}}

template <typename T, int N> struct Pixels {
  Pixels(int, int);
};
typedef Pixels<float, sizeof(missing())> Image;

int main() {
  Image image(2, 3);
  decltype(missing()) other(2, 3);
  Pixels<float, 1> third(missing(), 3);
  cudaFree(nullptr);
}
