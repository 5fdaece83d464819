#include "tool/load/text/SourceScan.h"
#include "gmock/gmock.h"

using testing::ElementsAre;
using testing::FieldsAre;

namespace cudalint {
namespace {

TEST(SourceScan, FindsIncludesOutsideComments) {
  EXPECT_THAT(
      scanSource("#include <a/b.h>\n # include \"c d.h\"\n"
                 "/*\n#include <no.h>\n*/\n#include MACRO\n")
          .Includes,
      ElementsAre(FieldsAre("a/b.h", true, 10), FieldsAre("c d.h", false, 29)));
}

TEST(SourceScan, NamesKernelDefinitions) {
  std::vector<std::string> Names;
  for (const WrittenKernel &K :
       scanSource("__global__ void declared(int);\n"
                  "__global__ void __launch_bounds__(f(1)) a(int (*p)[2]) {}\n"
                  "template <> __global__ void b<X<int>>() noexcept(true) {}\n"
                  "#define K __global__ void inMacro() {}\n"
                  "const char *s = \"__global__ void quoted() {}\";\n")
           .Kernels)
    Names.push_back(K.Name);
  EXPECT_THAT(Names, ElementsAre("a", "b"));
}

TEST(SourceScan, NamesLaunches) {
  EXPECT_THAT(scanSource("n::a<T, U<V>><<<1, 1>>>(); b << <1, 1>> >(); x << y;")
                  .Launched,
              ElementsAre("a", "b"));
}

TEST(SourceScan, TellsCudaCallsFromLookalikes) {
  EXPECT_TRUE(scanSource("cudaFree(p);").CallsCuda);
  EXPECT_TRUE(scanSource("cuInit(0);").CallsCuda);
  EXPECT_TRUE(scanSource("cublasCreate(&h);").CallsCuda);
  EXPECT_FALSE(scanSource("cube(x); cudaError_t e; current(1);").CallsCuda);
}

TEST(SourceScan, NoticesCxx20) {
  EXPECT_TRUE(scanSource("template <class T> concept C = true;").NeedsCxx20);
  EXPECT_TRUE(scanSource("#include <span>\n").NeedsCxx20);
  EXPECT_FALSE(scanSource("int concept = 1; // requires x").NeedsCxx20);
}

} // namespace
} // namespace cudalint
