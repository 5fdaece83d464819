#include "runtime/gpu/HelperKernels.h"

namespace cudalint::verify {

HelperKernels::HelperKernels(const Context &Gpu, std::string_view Image)
    : Code(Image),
      Multiprocessors(Gpu.attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)),
      Total(sizeof(Tally)),
      Zeros(uint64_t(3) * Gpu.attribute(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE)) {
  CUDALINT_CALL(cuMemsetD8, Zeros.address(), 0, Zeros.size());
}

void HelperKernels::run(const char *Name, uint64_t Count,
                        std::vector<void *> Arguments) const {
  constexpr unsigned Threads = 256, BlocksPerMultiprocessor = 8;
  unsigned Blocks = std::min<uint64_t>(
      Count / Threads + 1, Multiprocessors * BlocksPerMultiprocessor);
  launch(Code.function(Name), {{Blocks, 1, 1}, {Threads, 1, 1}, 0},
         std::move(Arguments));
}

void HelperKernels::fill(const DeviceMemory &Arena, Fill What) const {
  CUdeviceptr Base = Arena.address();
  run("fill", What.Where.Count * What.Where.Run, {&Base, &What});
}

Tally HelperKernels::compare(const DeviceMemory &First,
                             const DeviceMemory &Second, Lattice Where,
                             double Typical) const {
  CUdeviceptr A = First.address(), B = Second.address(), Out = Total.address();
  CUDALINT_CALL(cuMemsetD8, Out, 0, sizeof(Tally));
  run("compare", Where.Count * Where.Run, {&A, &B, &Where, &Typical, &Out});
  Tally Result{};
  CUDALINT_CALL(cuMemcpyDtoH, &Result, Out, sizeof Result);
  return Result;
}

void HelperKernels::transpose(const DeviceMemory &From,
                              const DeviceMemory &Arena, Lattice Rows) const {
  CUdeviceptr Source = From.address(), Base = Arena.address();
  run("transpose", Rows.Count * Rows.Run, {&Source, &Base, &Rows});
}

void HelperKernels::convert(const DeviceMemory &Arena, Lattice Elements,
                            const DeviceMemory &Planes, bool ToPlanes) const {
  CUdeviceptr Base = Arena.address(), Table = Planes.address();
  unsigned Count = Planes.size() / sizeof(Plane);
  run("convert", Elements.Count, {&Base, &Elements, &Table, &Count, &ToPlanes});
}

double HelperKernels::time(const std::function<void()> &Enqueue) {
  CUdeviceptr Base = Zeros.address(), Flag = Released.address();
  uint64_t Words = Zeros.size() / 16;
  run("evict", Words, {&Base, &Words});
  Released.set(0);
  launch(Code.function("hold"), {}, {&Flag});
  Start.record();
  Enqueue();
  Stop.record();
  Released.set(1);
  return Stop.microsecondsSince(Start);
}

} // namespace cudalint::verify
