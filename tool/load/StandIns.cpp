#include "tool/load/StandIns.h"
#include "tool/support/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cudalint {

/// The first start of a name that matches counts. Each stand-in brings no more
/// than the real header, since a fix may use a macro that it finds there.
static constexpr std::pair<StringLiteral, StringLiteral> StandIns[] = {
    {"torch/extension.h", "torch_python"},
    {"torch/python.h", "torch_python"},
    {"c10/cuda/CUDAException.h", "torch_streams"},
    {"c10/cuda/CUDAGuard.h", "torch_streams"},
    {"c10/cuda/CUDAStream.h", "torch_streams"},
    {"c10/cuda/CUDAFunctions.h", "torch_streams"},
    {"c10/cuda/CUDACachingAllocator.h", "torch_streams"},
    {"ATen/cuda/CUDAContextLight.h", "torch_handles"},
    {"ATen/cuda/CUDAContext.h", "torch_context"},
    {"ATen/cuda/Exceptions.h", "torch_context"},
    {"ATen/cuda/CUDABlas.h", "torch_context"},
    {"ATen/cuda/CUDAUtils.h", "torch_context"},
    {"ATen/cuda/CUDAEvent.h", "torch_context"},
    {"ATen/cuda/cub.cuh", "torch_context"},
    {"ATen/cuda/CUDAApplyUtils.cuh", "torch_apply"},
    {"THC/THC.h", "torch_apply"},
    {"ATen/cuda/Atomic.cuh", "torch_device"},
    {"ATen/cuda/DeviceUtils.cuh", "torch_device"},
    {"ATen/cuda/detail/KernelUtils.h", "torch_device"},
    {"ATen/native/cuda/KernelUtils.cuh", "torch_device"},
    {"THC/", "torch_device"},
    {"ATen/", "torch"},
    {"c10/", "torch"},
    {"torch/", "torch"},
    {"Kokkos_Core", "kokkos"},
    {"Kokkos_DualView.hpp", "kokkos"},
    {"Kokkos_Random.hpp", "kokkos"},
    {"Kokkos_Macros.hpp", "kokkos"},
    {"Kokkos_Timer.hpp", "kokkos"},
    {"Kokkos_View.hpp", "kokkos"},
};

static StringRef libraryOf(StringRef Header) {
  if (sys::path::has_extension(Header) && !Header.contains(".."))
    for (const auto &[Start, Library] : StandIns)
      if (Header.starts_with(Start))
        return Library;
  return "";
}

std::optional<std::string> standInFor(StringRef Header) {
  const StringRef Library = libraryOf(Header);
  if (Library.empty())
    return std::nullopt;
  return ("#include <cudalint_" + Library + ".h>\n").str();
}

std::optional<std::string> modelFor(StringRef Header) {
  static constexpr StringLiteral Modelled[] = {
      "cub",
      "block/block_load",
      "block/block_reduce",
      "block/block_scan",
      "block/block_store",
      "warp/warp_reduce",
      "warp/warp_scan",
      "device/device_histogram",
      "device/device_partition",
      "device/device_radix_sort",
      "device/device_reduce",
      "device/device_run_length_encode",
      "device/device_scan",
      "device/device_segmented_radix_sort",
      "device/device_segmented_reduce",
      "device/device_segmented_sort",
      "device/device_select"};
  if (!Header.consume_front("cub/") || !Header.consume_back(".cuh") ||
      !is_contained(Modelled, Header))
    return std::nullopt;
  return "#include <cudalint_cub.h>\n";
}

bool isTorchHeader(StringRef Header) {
  return libraryOf(Header).starts_with("torch");
}

bool isInstalledTorch(StringRef Dir) {
  for (StringRef Part : {"/torch/csrc/api/include", "/TH", "/THC"})
    Dir.consume_back(Part);
  // PyTorch's sources have only the template of this file.
  return sys::fs::exists(joinPath(Dir, "c10/macros/cmake_macros.h"));
}

} // namespace cudalint
