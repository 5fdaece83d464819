#include "tool/fix/EditSet.h"
#include "gtest/gtest.h"

namespace cudalint {
namespace {

using Outcome = EditSet::Outcome;

FileEdit at(unsigned Offset, unsigned Length, const char *Text) {
  return {"f", Offset, Length, Text};
}

TEST(EditSet, SharesIdenticalEdits) {
  EditSet Edits;
  EXPECT_EQ(Edits.add({at(0, 0, "#"), at(1, 1, "B")}), Outcome::Added);
  EXPECT_EQ(Edits.add({at(0, 0, "#"), at(1, 1, "B")}), Outcome::AlreadyThere);
  EXPECT_EQ(Edits.add({at(0, 0, "#"), at(2, 1, "C")}), Outcome::Added);
  EXPECT_EQ(Edits.apply("f", "abcd"), "#aBCd");
}

TEST(EditSet, TakesNothingOfAFixThatConflicts) {
  EditSet Edits;
  Edits.add({at(1, 2, "X"), at(5, 0, "Y")});
  EXPECT_EQ(Edits.add({at(0, 1, "-"), at(2, 2, "-")}), Outcome::Conflict);
  EXPECT_EQ(Edits.add({at(2, 0, "-")}), Outcome::Conflict);
  EXPECT_EQ(Edits.add({at(5, 0, "-")}), Outcome::Conflict);
  EXPECT_EQ(Edits.add({at(6, 2, "-"), at(7, 1, "-")}), Outcome::Conflict);
  EXPECT_EQ(Edits.apply("f", "abcdefgh"), "aXdeYfgh");
}

TEST(EditSet, KeepsTheOrderOfOneFixsInsertions) {
  EditSet Edits;
  Edits.add({at(1, 1, "B"), at(1, 0, "("), at(1, 0, "("), at(1, 0, "[")});
  EXPECT_EQ(Edits.apply("f", "abc"), "a(([Bc");
}

TEST(EditSet, JoinsEditsThatTouch) {
  const FileReplacements Joined =
      EditSet({at(1, 1, "B"), at(1, 0, "("), at(2, 0, ")"), at(4, 1, "")})
          .replacements();
  using clang::tooling::Replacement;
  EXPECT_EQ(std::vector(Joined.at("f").begin(), Joined.at("f").end()),
            (std::vector<Replacement>{{"f", 1, 1, "(B)"}, {"f", 4, 1, ""}}));
}

} // namespace
} // namespace cudalint
