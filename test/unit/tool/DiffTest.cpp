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

TEST(Diff, QuotesAnAwkwardName) {
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  printDiff({"/a\\\n\xE9", "a\n", "b\n"}, Out);
  EXPECT_EQ(Text.substr(0, Text.find('\n')), "--- \"a/a\\134\\012\xE9\"");
}

TEST(Diff, StaysSmallForThousandsOfChangesInAHugeFile) {
  // First with lines that all differ, then with lines that all repeat.
  for (const size_t Distinct : {100'000, 7}) {
    std::string Before, After;
    for (size_t I = 0; I < 100'000; ++I) {
      const std::string Line = std::to_string(I % Distinct) + "\n";
      Before += Line;
      After += I % 40 == 0 ? "changed\n" : Line;
    }
    const std::string Text = hunks(Before.c_str(), After.c_str());
    EXPECT_EQ(llvm::StringRef(Text).count("\n+"), 2500U);
    EXPECT_EQ(llvm::StringRef(Text).count("\n-"), 2500U);
  }
}

} // namespace
} // namespace cudalint
