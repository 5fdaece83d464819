#include "tool/load/CompileFlags.h"
#include "gmock/gmock.h"

using testing::ElementsAre;

namespace cudalint {
namespace {

CompileFlags translate(const std::vector<std::string> &Arguments,
                       CommaLists Commas = CommaLists::Yes) {
  CompileFlags Flags;
  EXPECT_EQ(llvm::toString(addFlags(Flags, Arguments, "/project", Commas)), "");
  return Flags;
}

TEST(CompileFlags, ReadsEverySpellingOfAFolder) {
  CompileFlags Flags =
      translate({"-Ia", "-I", "b", "-I=c", "--include-path=d,e", "-isystem=/s",
                 "-isystem", "../t"});
  EXPECT_THAT(Flags.IncludeDirs,
              ElementsAre("/project/a", "/project/b", "/project/c",
                          "/project/d", "/project/e"));
  EXPECT_THAT(Flags.SystemIncludeDirs, ElementsAre("/s", "/t"));
}

TEST(CompileFlags, SplitsAtCommasOnlyForNvcc) {
  EXPECT_THAT(translate({"-DA=1,B", "-DC=1\\,2", "-DD=\"x,y\"", "-UA"}).Macros,
              ElementsAre("-DA=1", "-DB", "-DC=1,2", "-DD=\"x,y\"", "-UA"));
  EXPECT_THAT(translate({"-DA=f(1,2)"}, CommaLists::No).Macros,
              ElementsAre("-DA=f(1,2)"));
}

TEST(CompileFlags, LooksInsideHostFlagsOnly) {
  CompileFlags Flags =
      translate({"-Xcompiler", "-fPIC,-DA -funsigned-char", "-Xptxas", "-DNO",
                 "-Xcompiler=\"-DB\"", "-Xlinker=-Ino", "-lineinfo", "-O3"});
  EXPECT_EQ(Flags, (CompileFlags{.Macros = {"-DA", "-DB"},
                                 .Dialect = {"-funsigned-char"}}));
}

TEST(CompileFlags, TellsMsvcFlagsFromPaths) {
  EXPECT_EQ(translate({"/DA=1/2", "/D", "B", "/UC", "/Iinc", "/std:c++20",
                       "/Data/a.cu", "/Users/me/a.cu", "-Wp,-DE"}),
            (CompileFlags{.Macros = {"-DA=1/2", "-DB", "-UC", "-DE"},
                          .IncludeDirs = {"/project/inc"},
                          .Standard = "c++20"}));
}

TEST(CompileFlags, TakesTheHighestArchitecture) {
  EXPECT_EQ(translate({"-gencode", "arch=compute_100a,code=sm_100a",
                       "--generate-code=arch=compute_75,code=[sm_75]"})
                .Architecture,
            "100a");
  EXPECT_EQ(translate({"-arch=native"}).Architecture, "");
}

TEST(CompileFlags, GivesBackWhatShapesCode) {
  EXPECT_THAT(translate({"-DA=1\\,2", "--std", "gnu++20", "-use_fast_math",
                         "-fmad=false", "-o", "a.o", "-G"})
                  .nvccFlags(),
              ElementsAre("-DA=1\\,2", "-std=c++20", "--use_fast_math",
                          "--fmad=false"));
}

} // namespace
} // namespace cudalint
