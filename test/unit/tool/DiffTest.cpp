#include "tool/fix/Diff.h"
#include "gtest/gtest.h"

namespace cudalint {
namespace {

std::string hunks(const char *Before, const char *After) {
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  printDiff({"/f", Before, After}, Out);
  return Text.substr(Text.find("@@"));
}

TEST(Diff, SeparatesDistantChanges) {
  EXPECT_EQ(hunks("a\n1\n2\n3\n4\n5\n6\n7\nb\n", "1\n2\n3\n4\n5\n6\n7\nB\nC\n"),
            "@@ -1,4 +1,3 @@\n-a\n 1\n 2\n 3\n"
            "@@ -6,4 +5,5 @@\n 5\n 6\n 7\n-b\n+B\n+C\n");
}

TEST(Diff, MarksAMissingFinalNewline) {
  EXPECT_EQ(hunks("a", "a\n"),
            "@@ -1,1 +1,1 @@\n-a\n\\ No newline at end of file\n+a\n");
}

TEST(Diff, StartsFromAnEmptyFile) {
  EXPECT_EQ(hunks("", "a\n"), "@@ -0,0 +1,1 @@\n+a\n");
}

} // namespace
} // namespace cudalint
