#include "tool/load/IgnorePatterns.h"
#include "gtest/gtest.h"

namespace cudalint {
namespace {

bool ignores(const char *Text, const char *Path, bool IsDirectory = false) {
  IgnorePatterns Patterns;
  Patterns.add(Text);
  return Patterns.match(Path, IsDirectory).value_or(false);
}

TEST(IgnorePatterns, ASlashAnchors) {
  EXPECT_TRUE(ignores("*.cu", "a/b/c.cu"));
  EXPECT_TRUE(ignores("/c.cu", "c.cu"));
  EXPECT_FALSE(ignores("/c.cu", "a/c.cu"));
  EXPECT_FALSE(ignores("b/c.cu", "a/b/c.cu"));
  EXPECT_FALSE(ignores("a/*.cu", "a/b/c.cu"));
}

TEST(IgnorePatterns, ATrailingSlashMeansFolders) {
  EXPECT_TRUE(ignores("out/", "a/out", /*IsDirectory=*/true));
  EXPECT_FALSE(ignores("out/", "a/out"));
}

TEST(IgnorePatterns, TwoStarsSpanFolders) {
  EXPECT_TRUE(ignores("a/**/c", "a/c"));
  EXPECT_TRUE(ignores("a/**/c", "a/x/y/c"));
  EXPECT_TRUE(ignores("a/**", "a/x/y"));
  EXPECT_FALSE(ignores("a/**", "a", /*IsDirectory=*/true));
}

TEST(IgnorePatterns, TheLastMatchWins) {
  EXPECT_FALSE(ignores("*.cu\n!keep.cu", "keep.cu"));
  EXPECT_TRUE(ignores("!keep.cu\n*.cu", "keep.cu"));
}

TEST(IgnorePatterns, ReadsCommentsEscapesAndLineEnds) {
  EXPECT_FALSE(ignores("#a\n\n/\n!", "#a"));
  EXPECT_TRUE(ignores("\\#a", "#a"));
  EXPECT_TRUE(ignores("a[0-9]  \r\n", "a7"));
}

} // namespace
} // namespace cudalint
