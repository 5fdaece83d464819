#include "checks/analysis/cuda/Api.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Regex.h"
#include <gmock/gmock.h>
#include <set>

namespace cudalint {
namespace {

std::string header(const std::string &Name) {
  const auto Text = llvm::MemoryBuffer::getFile(CUDA_INCLUDE_DIR "/" + Name);
  return Text ? (*Text)->getBuffer().str() : "";
}

/// The functions of CUDA's headers that copy, fill, allocate or launch.
std::set<std::string> movingFunctions() {
  const llvm::Regex Declaration(
      "CUDA(RT)?API +(cu[A-Za-z0-9]*(Malloc|MemAlloc|HostAlloc|ArrayCreate|"
      "Array3DCreate|Memcpy|Memset|Launch|KernelNode)[A-Za-z0-9]*)[(_]");
  const llvm::Regex Query("Get|Attribute");
  std::set<std::string> Names;
  for (const char *Name : {"cuda.h", "cuda_runtime_api.h"}) {
    const std::string Text = header(Name);
    for (const llvm::StringRef Line : llvm::split(Text, '\n'))
      if (llvm::SmallVector<llvm::StringRef> Parts;
          Declaration.match(Line, &Parts) && !Query.match(Parts[2])) {
        Parts[2].consume_back("Async");
        Names.insert(Parts[2].str());
      }
  }
  return Names;
}

TEST(ApiTest, TableLacksOnlyTheseFunctionsOfTheHeaders) {
  if (!llvm::StringRef(header("cuda.h")).contains("#define CUDA_VERSION 13000"))
    GTEST_SKIP() << "the list is that of CUDA 13.0";
  std::set<std::string> Lacking = movingFunctions();
  ASSERT_GT(Lacking.size(), 80U);
  std::erase_if(Lacking,
                [](const std::string &Name) { return apiFunction(Name); });
  EXPECT_THAT(
      Lacking,
      testing::UnorderedElementsAre(
          // The driver's launches take a handle, which names no kernel.
          "cuLaunch", "cuLaunchGrid", "cuLaunchKernel", "cuLaunchKernelEx",
          "cuLaunchCooperativeKernel", "cuLaunchCooperativeKernelMultiDevice",
          "cuGraphAddKernelNode", "cuGraphKernelNodeSetParams",
          "cuGraphExecKernelNodeSetParams",
          // They launch no kernel that the call shows.
          "cuLaunchHostFunc", "cudaLaunchHostFunc", "cuGraphLaunch",
          "cudaGraphLaunch",
          // They touch no linear memory.
          "cuMemcpyAtoA", "cudaMemcpyArrayToArray",
          // Their pointers and sizes lie in arrays of run-time length.
          "cuMemcpyBatch", "cudaMemcpyBatch",
          // Their memory has no pitch, and exists only while the graph runs.
          "cuGraphAddMemAllocNode", "cudaGraphAddMemAllocNode"));
}

} // namespace
} // namespace cudalint
