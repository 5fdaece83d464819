#include "checks/analysis/cuda/Api.h"
#include "checks/analysis/ast/Source.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cudalint {

using enum ApiKind;
constexpr int None = ApiFunction::None;

static constexpr ApiFunction rows(llvm::StringLiteral Name,
                                  std::array<int, 2> Pointers,
                                  std::array<int, 2> Arrays, int Width,
                                  int64_t Unit = 1) {
  return {.Name = Name,
          .Kind = Rows,
          .Arguments = Width + 2U,
          .Pointers = Pointers,
          .Arrays = Arrays,
          .Width = Width,
          .Unit = Unit};
}

static constexpr ApiFunction flat(llvm::StringLiteral Name, ApiKind Kind,
                                  std::array<int, 2> Pointers, int Size,
                                  int64_t Unit = 1) {
  return {.Name = Name,
          .Kind = Kind,
          .Arguments = Size + 1U,
          .Pointers = Pointers,
          .Width = Size,
          .Unit = Unit};
}

static constexpr ApiFunction job(llvm::StringLiteral Name, ApiKind Kind,
                                 unsigned Position) {
  return {
      .Name = Name, .Kind = Kind, .Arguments = Position + 1, .Job = Position};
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
    {"cudaMallocFromPool", Allocate, 2},
    {"cuMemAlloc", Allocate, 2},
    {"cuMemAllocManaged", Allocate, 2},
    {"cuMemAllocFromPool", Allocate, 2},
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
    {"cudaFree", Release, 1, {0, None}},

    flat("cudaMemcpy", Copy, {0, 1}, 2),
    flat("cudaMemcpyPeer", Copy, {0, 2}, 4),
    flat("cudaMemcpyToArray", Copy, {None, 3}, 4),
    flat("cudaMemcpyFromArray", Copy, {0, None}, 4),
    flat("cudaMemcpyFromSymbol", Copy, {0, None}, 2),
    flat("cudaGraphAddMemcpyNode1D", Copy, {4, 5}, 6),
    flat("cudaGraphMemcpyNodeSetParams1D", Copy, {1, 2}, 3),
    flat("cudaGraphExecMemcpyNodeSetParams1D", Copy, {2, 3}, 4),
    flat("cudaGraphAddMemcpyNodeFromSymbol", Copy, {4, None}, 6),
    flat("cudaGraphAddMemcpyNodeToSymbol", Copy, {None, 5}, 6),
    flat("cudaGraphMemcpyNodeSetParamsFromSymbol", Copy, {1, None}, 3),
    flat("cudaGraphMemcpyNodeSetParamsToSymbol", Copy, {None, 2}, 3),
    flat("cudaGraphExecMemcpyNodeSetParamsFromSymbol", Copy, {2, None}, 4),
    flat("cudaGraphExecMemcpyNodeSetParamsToSymbol", Copy, {None, 3}, 4),
    flat("cuMemcpy", Copy, {0, 1}, 2),
    flat("cuMemcpyHtoD", Copy, {0, 1}, 2),
    flat("cuMemcpyDtoH", Copy, {0, 1}, 2),
    flat("cuMemcpyDtoD", Copy, {0, 1}, 2),
    flat("cuMemcpyPeer", Copy, {0, 2}, 4),
    flat("cuMemcpyDtoA", Copy, {None, 2}, 3),
    flat("cuMemcpyHtoA", Copy, {None, 2}, 3),
    flat("cuMemcpyAtoD", Copy, {0, None}, 3),
    flat("cuMemcpyAtoH", Copy, {0, None}, 3),
    flat("cudaMemset", Fill, {0, None}, 2),
    flat("cuMemsetD8", Fill, {0, None}, 2),
    flat("cuMemsetD16", Fill, {0, None}, 2, 2),
    flat("cuMemsetD32", Fill, {0, None}, 2, 4),
    rows("cudaMemcpy2D", {0, 2}, {None, None}, 4),
    rows("cudaMemcpy2DToArray", {None, 3}, {0, None}, 5),
    rows("cudaMemcpy2DFromArray", {0, None}, {None, 2}, 5),
    rows("cudaMemcpy2DArrayToArray", {None, None}, {0, 3}, 6),
    rows("cudaMemset2D", {0, None}, {None, None}, 3),
    rows("cuMemsetD2D8", {0, None}, {None, None}, 3),
    rows("cuMemsetD2D16", {0, None}, {None, None}, 3, 2),
    rows("cuMemsetD2D32", {0, None}, {None, None}, 3, 4),
    job("cudaMemcpy3D", Copy3D, 0),
    job("cudaMemcpy3DPeer", Copy3D, 0),
    job("cudaGraphAddMemcpyNode", Copy3D, 4),
    job("cudaGraphMemcpyNodeSetParams", Copy3D, 1),
    job("cudaGraphExecMemcpyNodeSetParams", Copy3D, 2),
    job("cudaMemcpy3DBatch", CopyBatch, 1),
    job("cuMemcpy3DBatch", CopyBatch, 1),
    {"cudaMemset3D", Fill3D, 3},
    job("cudaGraphAddMemsetNode", FillNode, 4),
    job("cudaGraphMemsetNodeSetParams", FillNode, 1),
    job("cudaGraphExecMemsetNodeSetParams", FillNode, 2),
    job("cuGraphAddMemsetNode", FillNode, 4),
    job("cuGraphMemsetNodeSetParams", FillNode, 1),
    job("cuGraphExecMemsetNodeSetParams", FillNode, 2),
    job("cuMemcpy2D", DriverRows, 0),
    job("cuMemcpy2DUnaligned", DriverRows, 0),
    job("cuMemcpy3D", DriverRows, 0),
    job("cuMemcpy3DPeer", DriverRows, 0),
    job("cuGraphAddMemcpyNode", DriverRows, 4),
    job("cuGraphMemcpyNodeSetParams", DriverRows, 1),
    job("cuGraphExecMemcpyNodeSetParams", DriverRows, 2),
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
    {"cudaLaunchKernelExC", LaunchEx, 3},
    job("cudaGraphAddKernelNode", LaunchNode, 4),
    job("cudaGraphKernelNodeSetParams", LaunchNode, 1),
    job("cudaGraphExecKernelNodeSetParams", LaunchNode, 2),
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

SmallVector<RowOperand, 3> rowOperandsOf(const FunctionDecl *Function) {
  SmallVector<RowOperand, 3> Found;
  const StringRef Name = nameOf(Function);
  const bool IsImage = Name.starts_with("nppi");
  if ((!IsImage && !Name.starts_with("cublas") &&
       !Name.starts_with("cusolver")) ||
      !isLibrary(Function))
    return Found;
  // Thousands of functions follow one rule, by the names in their headers.
  for (unsigned Index = 1; Index < Function->getNumParams(); ++Index) {
    const ParmVarDecl *Stride = Function->getParamDecl(Index);
    const QualType Element =
        Function->getParamDecl(Index - 1)->getType()->getPointeeType();
    if (Stride->getType()->isIntegerType() && !Element.isNull() &&
        !Element->isPointerType() && (IsImage || !Element->isVoidType()) &&
        (IsImage ? Stride->getName().ends_with("Step")
                 : Stride->getName().starts_with("ld")))
      Found.push_back({Index - 1, !IsImage});
  }
  return Found;
}

} // namespace cudalint
