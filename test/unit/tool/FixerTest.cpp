// Fixes that no real rewrite should make, planted in the results of real runs.

#include "tool/fix/Fixer.h"
#include "tool/run/UnitPool.h"
#include "tool/support/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "gmock/gmock.h"
#include <filesystem>
#include <fstream>

using testing::HasSubstr;

namespace cudalint {
namespace {

class Fixing : public testing::Test {
protected:
  void SetUp() override {
    llvm::SmallString<128> Path;
    ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("fixer", Path));
    Folder = canonicalPath(Path);
    File = joinPath(Folder, "a.cpp");
    std::ofstream(File) << "int a = 1, b = 2;";
    llvm::cantFail(Tree.select(File));
  }
  void TearDown() override { std::filesystem::remove_all(Folder); }

  std::string contents() const {
    return (*llvm::MemoryBuffer::getFile(File))->getBuffer().str();
  }

  /// Lints the file, and adds a finding for each edit.
  Fixer fixerWith(const std::vector<FileEdit> &Edits) {
    LintedUnit U{.Input = {.File = File, .Lang = Language::Cxx}};
    lintUnits({&U}, Settings);
    for (const FileEdit &E : Edits)
      U.Result.Findings.push_back(
          {.Where = {File, 1, E.Offset + 1, E.Offset},
           .Fixes = {{.Rewrite = "planted", .Edits = {E}}}});
    return Fixer({U}, Tree, Graph, Finder, Settings);
  }

  static bool any(const ReportedFinding &, const FixResult &) { return true; }

  std::string Folder, File;
  SourceTree Tree{{}};
  IncludeGraph Graph{Tree, {}};
  UnitFinder Finder{Tree, Graph, {}};
  LintSettings Settings{.Parse = {.Kit = llvm::cantFail(findToolkit(""))}};
};

TEST_F(Fixing, DropsOnlyTheFixThatAddsErrors) {
  Fixer F = fixerWith({{File, 8, 1, "oops"}, {File, 15, 1, "20"}});
  EXPECT_EQ(llvm::cantFail(F.run(any)).Fixed, 1U);
  ASSERT_EQ(F.dropped().size(), 1U);
  EXPECT_THAT(F.dropped()[0].Message,
              HasSubstr("undeclared identifier 'oops'"));
  EXPECT_EQ(contents(), "int a = 1, b = 2;");
  EXPECT_EQ(llvm::toString(replaceFiles(F.changes())), "");
  EXPECT_EQ(contents(), "int a = 1, b = 20;");
}

TEST_F(Fixing, RefusesAFileThatChangedAfterLinting) {
  Fixer F = fixerWith({{File, 8, 1, "10"}});
  std::ofstream(File) << "int edited;";
  EXPECT_THAT(llvm::toString(F.run(any).takeError()), HasSubstr("changed"));
}

TEST_F(Fixing, WritesNoFileIfOneChanged) {
  std::string Other = joinPath(Folder, "b.cpp");
  std::ofstream(Other) << "edited";
  EXPECT_THAT(llvm::toString(replaceFiles(
                  {{File, contents(), "new"}, {Other, "as read", "new"}})),
              HasSubstr("b.cpp' changed"));
  EXPECT_EQ(contents(), "int a = 1, b = 2;");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(Folder), {}), 2);
}

} // namespace
} // namespace cudalint
