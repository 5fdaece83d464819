#include "checks/analysis/cuda/Api.h"
#include "checks/analysis/ast/Source.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cudalint {

using enum ApiKind;
constexpr int None = ApiFunction::None;

static constexpr ApiFunction rows(llvm::StringLiteral Name,
                                  std::array<int, 2> Pointers, int Array,
                                  int Width, int64_t Unit = 1) {
  return {.Name = Name,
          .Kind = Rows,
          .Arguments = Width + 2U,
          .Pointers = Pointers,
          .Array = Array,
          .Width = Width,
          .Unit = Unit};
}

static constexpr ApiFunction array(llvm::StringLiteral Name, int Height,
                                   int Flags) {
  return {.Name = Name,
          .Kind = AllocateArray,
          .Arguments = Flags + 1U,
          .Height = Height,
          .Flags = Flags};
}

static constexpr ApiFunction bind(llvm::StringLiteral Name, unsigned Reference,
                                  TextureMemory Memory) {
  return {.Name = Name,
          .Kind = BindReference,
          .Arguments = Reference + 2U,
          .Reference = Reference,
          .Memory = Memory};
}

static constexpr ApiFunction Functions[] = {
    {"cudaMalloc", Allocate, 2},
    {"cudaMallocManaged", Allocate, 2},
    {"cuMemAlloc", Allocate, 2},
    {"cudaMallocHost", AllocateHost, 2},
    {"cudaHostAlloc", AllocateHost, 2},
    {"cuMemAllocHost", AllocateHost, 2},
    {"cuMemHostAlloc", AllocateHost, 2},
    {"cudaMallocPitch", AllocatePitched, 4},
    {"cuMemAllocPitch", AllocatePitched, 4},
    {"cudaMalloc3D", Allocate3D, 2},
    array("cudaMallocArray", 3, 4),
    array("cudaMalloc3DArray", 2, 3),
    array("cudaMallocMipmappedArray", 2, 4),
    {"cuArrayCreate", AllocateArray, 2},
    {"cuArray3DCreate", AllocateArray, 2},
    {"cuMipmappedArrayCreate", AllocateArray, 2},
    {"cudaFree", Release, 1},

    {"cudaMemcpy", Copy, 3},
    {"cuMemcpy", Copy, 3},
    {"cuMemcpyHtoD", Copy, 3},
    {"cuMemcpyDtoH", Copy, 3},
    {"cuMemcpyDtoD", Copy, 3},
    {"cudaMemset", Fill, 3},
    {"cuMemsetD8", Fill, 3},
    rows("cudaMemcpy2D", {0, 2}, None, 4),
    rows("cudaMemcpy2DToArray", {3, None}, 0, 5),
    rows("cudaMemcpy2DFromArray", {0, None}, 2, 5),
    rows("cudaMemset2D", {0, None}, None, 3),
    rows("cuMemsetD2D8", {0, None}, None, 3),
    rows("cuMemsetD2D16", {0, None}, None, 3, 2),
    rows("cuMemsetD2D32", {0, None}, None, 3, 4),
    {"cudaMemcpy3D", Copy3D, 1},
    {"cudaMemcpy3DPeer", Copy3D, 1},
    {"cudaMemset3D", Fill3D, 3},
    {"cuMemcpy2D", DriverRows, 1},
    {"cuMemcpy2DUnaligned", DriverRows, 1},
    {"cuMemcpy3D", DriverRows, 1},
    {"cudaMemcpyToSymbol", Upload, 4},

    {"cudaCreateTextureObject", CreateTexture, 4},
    {"cuTexObjectCreate", CreateTexture, 4},
    bind("cudaBindTexture", 1, TextureMemory::Linear),
    bind("cudaBindTexture2D", 1, TextureMemory::Pitched),
    bind("cudaBindTextureToArray", 0, TextureMemory::Array),
    bind("cudaBindTextureToMipmappedArray", 0, TextureMemory::Mipmapped),
    bind("cudaBindSurfaceToArray", 0, TextureMemory::Array),

    {"cudaLaunchKernel", Launch, 5},
    {"cudaLaunchCooperativeKernel", Launch, 5},
    {"cudaLaunchKernelEx", LaunchEx, 2},
};

StringRef apiNameOf(const FunctionDecl *Function) {
  StringRef Name = nameOf(Function);
  for (const StringRef Suffix : {"_ptds", "_ptsz", "_v2", "_v3", "_v4"})
    Name.consume_back(Suffix);
  return Name;
}

bool isCudaApi(const FunctionDecl *Function) {
  StringRef Name = nameOf(Function);
  return (Name.consume_front("cuda") || Name.consume_front("cu")) &&
         !Name.empty() && llvm::isUpper(Name.front()) && isLibrary(Function);
}

const ApiFunction *apiFunction(StringRef Name) {
  Name.consume_back("Async");
  const ApiFunction *Found = llvm::find_if(
      Functions, [&](const ApiFunction &Known) { return Known.Name == Name; });
  return Found == std::end(Functions) ? nullptr : Found;
}

} // namespace cudalint
