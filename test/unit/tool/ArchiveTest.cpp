#include "tool/support/Archive.h"
#include "tool/worker/UnitResult.h"
#include "gtest/gtest.h"

namespace cudalint {
namespace {

UnitResult sample() {
  UnitResult Result;
  Result.Files = {{"caf\xe9.cu", ~uint64_t(0)}};
  FixResult Fix{.Edits = {{"a.cu", 1, 2, std::string("\0\xff", 2)}},
                .Launch = {.SwapsBlock = true}};
  Result.Findings = {{.Fixes = {Fix}}};
  Result.Kernels = {{.Tables = {{.Rows = {{.Sectors = 4.5}}}}}};
  return Result;
}

TEST(Archive, KeepsEveryByte) {
  std::optional<UnitResult> Copy = deserialise<UnitResult>(serialise(sample()));
  ASSERT_TRUE(Copy);
  EXPECT_EQ(Copy->Files.at(0).Path, "caf\xe9.cu");
  EXPECT_EQ(Copy->Files.at(0).Hash, ~uint64_t(0));
  const FixResult &Fix = Copy->Findings.at(0).Fixes.at(0);
  EXPECT_EQ(Fix.Edits, sample().Findings[0].Fixes[0].Edits);
  EXPECT_TRUE(Fix.Launch.SwapsBlock);
  EXPECT_EQ(Copy->Kernels.at(0).Tables.at(0).Rows.at(0).Sectors, 4.5);
}

TEST(Archive, KeepsSetsAndMaps) {
  using Nested = std::map<std::string, std::set<std::string>>;
  const Nested Names = {{"a", {"x", "y"}}, {"b", {}}};
  EXPECT_EQ(deserialise<Nested>(serialise(Names)), Names);
}

TEST(Archive, RefusesEveryTruncation) {
  std::string Bytes = serialise(sample());
  for (size_t Size = 0; Size < Bytes.size(); ++Size)
    EXPECT_FALSE(deserialise<UnitResult>(Bytes.substr(0, Size))) << Size;
}

} // namespace
} // namespace cudalint
