#include "tool/scope/Baseline.h"
#include "gmock/gmock.h"

using testing::HasSubstr;

namespace cudalint {
namespace {

const Baseline Sample = {
    {{"dir/caf\u00e9 \"1\"\n.cu", "ns::k", "cuda-access-aos", "a['\\\\']"},
     {"00ff", "00ff"}},
    {{"b.cu", "", "cuda-texture-reference", "texture<float,1>t"}, {"1234"}}};

std::string errorIn(llvm::StringRef Text) {
  return llvm::toString(parseBaseline(Text).takeError());
}

TEST(Baseline, ReadsWhatItWrites) {
  EXPECT_EQ(llvm::cantFail(parseBaseline(formatBaseline(Sample))), Sample);
  EXPECT_EQ(llvm::cantFail(parseBaseline(formatBaseline({}))), Baseline());
}

TEST(Baseline, TakesALineForEachSite) {
  EXPECT_EQ(llvm::count(formatBaseline(Sample), '\n'),
            llvm::count(formatBaseline({}), '\n') + 3);
}

TEST(Baseline, RefusesEveryTruncation) {
  const std::string Text = formatBaseline(Sample);
  for (size_t Length = 0; Length + 1 < Text.size(); ++Length)
    EXPECT_NE(errorIn(Text.substr(0, Length)), "") << Length;
}

TEST(Baseline, NamesWhatIsWrong) {
  const std::string Head = R"({"format": "cuda-access-baseline", )";
  EXPECT_THAT(errorIn(R"({"version": 1, "findings": []})"),
              HasSubstr("not made by"));
  EXPECT_THAT(errorIn(Head + R"("version": "1"})"), HasSubstr("'version'"));
  EXPECT_THAT(errorIn(Head + R"("version": 1})"), HasSubstr("'entries'"));
  EXPECT_THAT(errorIn(Head + R"("version": 1, "entries": [{"file": 3}]})"),
              HasSubstr("entry 1 has no string 'file'"));
  EXPECT_THAT(errorIn(Head + "\n<<<<<<< HEAD\n"), HasSubstr("merge conflict"));
  EXPECT_NE(errorIn(std::string(1'000'000, '[')), "");
}

} // namespace
} // namespace cudalint
