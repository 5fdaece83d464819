#include "runtime/bundle/Flags.h"
#include "runtime/compile/Builds.h"
#include "runtime/compile/Symbols.h"
#include "test/runtime/Sketch.h"

namespace cudalint::verify {
namespace {

TEST(Symbols, InternalLinkageMakesNoDifference) {
  std::vector<std::string> FromNvcc{
      "_Z1sPf",
      "_ZN34_GLOBAL__N__b3f90f47_4_k_cu__Z1oPf2anEPf",
      "cc",
      "_ZN32_INTERNAL_b3f90f47_4_k_cu__Z1oPf1n2ddE",
      "_ZN1n1tIfEEvPT_",
      "_ZN1n1tIiEEvPT_"};
  EXPECT_EQ(matchSymbol(FromNvcc, "_ZL1sPf"), FromNvcc[0]);
  EXPECT_EQ(matchSymbol(FromNvcc, "_Z16__device_stub__sPf"), FromNvcc[0]);
  EXPECT_EQ(matchSymbol(FromNvcc, "_ZN12_GLOBAL__N_12anEPf"), FromNvcc[1]);
  EXPECT_EQ(matchSymbol(FromNvcc, "_ZL2cc"), FromNvcc[2]);
  EXPECT_EQ(matchSymbol(FromNvcc, "_ZN1nL2ddE"), FromNvcc[3]);
  EXPECT_EQ(matchSymbol(FromNvcc, "n::dd"), FromNvcc[3]);
  EXPECT_EQ(matchSymbol(FromNvcc, "_ZN1nL1tIiEEvPT_"), FromNvcc[5]);
  EXPECT_EQ(matchSymbol(FromNvcc, "_ZN1nL1tIdEEvPT_"), std::nullopt);
}

TEST(Symbols, OverloadsAreToldApart) {
  std::vector<std::string> Before{"_Z1oPi", "_Z1oPf"};
  EXPECT_EQ(matchSymbol(Before, "_ZL1oPf"), "_Z1oPf");
  EXPECT_EQ(matchSymbol(Before, "_Z1oPd"), std::nullopt);
  EXPECT_EQ(matchSymbol({"_Z1oPi", "_Z1o6Planes"}, "_Z1oPf", Before),
            "_Z1o6Planes");
  EXPECT_EQ(matchSymbol({"_Z1oPi"}, "_Z1oPf", Before), std::nullopt);
}

TEST(Symbols, RelocatableCodeMakesNoDifference) {
  std::vector<std::string> FromNvcc{
      "__nv_static_25__2129e8e5_4_u_cu__Z3putPf__Z1sPf",
      "__nv_static_25__2129e8e5_4_u_cu__Z3putPf_w"};
  EXPECT_EQ(matchSymbol(FromNvcc, "_ZL1sPf"), FromNvcc[0]);
  EXPECT_EQ(matchSymbol(FromNvcc, "_ZL1w"), FromNvcc[1]);
}

TEST(Flags, AnArchitectureKeepsItsSuffixWhereTheGpuHasTheFeatures) {
  EXPECT_EQ(architectureFor("sm_90", "sm_90a"), "sm_90a");
  EXPECT_EQ(architectureFor("sm_103", "sm_100f"), "sm_103f");
  for (const char *Wanted : {"", "sm_90a", "sm_100a", "sm_120f", "sm_80"})
    EXPECT_EQ(architectureFor("sm_103", Wanted), "sm_103") << Wanted;
  EXPECT_EQ(architectureFor("sm_90", "sm_100"), "sm_90");
}

TEST(Symbols, AShortImageIsAnError) {
  EXPECT_THAT([] { readSymbols("\177ELF"); }, failsWith("truncated"));
}

TEST(Flags, AreNormalised) {
  CompileFlags F =
      parseFlags({"-DA", "-D", R"(B(x)=x\, 1, 2)", "-UC", "-O3", "-std",
                  "gnu++17", "-use_fast_math", "-rdc=true"});
  EXPECT_THAT(F.Options, testing::ElementsAre("--optimize=3", "--std=c++17",
                                              "--use_fast_math"));
  ASSERT_EQ(F.Macros.size(), 3u);
  EXPECT_EQ(F.Macros[0].Body, "1");
  EXPECT_EQ(F.Macros[1].Name, "B(x)");
  EXPECT_EQ(F.Macros[1].Body, "x, 1, 2");
  EXPECT_EQ(F.Macros[2].Body, std::nullopt);
}

TEST(Flags, OthersAreRefused) {
  for (const char *Flag : {"-ccbin=cc", "-Xcompiler", "--options-file=f", "-o",
                           "-I/usr", "--run", "other.cu", "", "-G=1"})
    EXPECT_THAT([&] { parseFlags({Flag}); }, failsWith("is not allowed"))
        << Flag;
  EXPECT_THAT([] { parseFlags({"-std=c++17 -run"}); },
              failsWith("not a value"));
  EXPECT_THAT([] { parseFlags({"-DA=1\n#error"}); }, failsWith("on one line"));
  EXPECT_THAT([] { parseFlags({"-D"}); }, failsWith("lacks its value"));
}

TEST(Builds, EqualVariantsAreCompiledOnce) {
  Bundle B{.Sources = {{"a.cu", "old"}}, .Units = {{"a.cu"}}};
  Kernel K{.Candidates = {{.Files = {{"a.cu", "old"}}},
                          {.Files = {{"a.cu", "new"}}}}};
  B.Kernels = {K, K};
  Builds All(B);
  for (const Kernel &Each : B.Kernels)
    All.request(Each);
  EXPECT_EQ(All.size(), 2u);
}

} // namespace
} // namespace cudalint::verify
