#include "tool/output/SourceText.h"
#include "gmock/gmock.h"

namespace cudalint {
namespace {

TEST(SourceText, CountsUtf16Units) {
  const std::string Text = "\uFEFFa\r\n\u00e9\U0001F600\xe9 b\rc";
  const auto At = [&](char Letter) {
    const TextPosition P = SourceText(Text).positionOf(Text.find(Letter));
    return std::pair(P.Line, P.Column);
  };
  EXPECT_EQ(At('a'), std::pair(1U, 1U));
  EXPECT_EQ(At('b'), std::pair(2U, 6U));
  EXPECT_EQ(At('c'), std::pair(3U, 1U));
}

// The values are those that GitHub's upload-sarif action gives.
TEST(SourceText, HashesLinesAsGitHubDoes) {
  EXPECT_EQ(SourceText("").lineHash(1), "c129715d7a2bc9a3:1");
  for (const char *Text : {"a\nb\nc\nd", "\ta \r\nb\r\n c\rd"}) {
    EXPECT_EQ(SourceText(Text).lineHash(1), "271789c17abda88f:1");
    EXPECT_EQ(SourceText(Text).lineHash(2), "54703d4cd895b18:1");
  }
}

TEST(SourceText, NumbersLinesWithOneHash) {
  const std::string Line = std::string(100, 'x') + "\n";
  SourceText Twice(Line + Line);
  std::string First = Twice.lineHash(1);
  First.back() = '2';
  EXPECT_EQ(Twice.lineHash(2), First);
}

} // namespace
} // namespace cudalint
