#include "tool/parse/dialect/Chevrons.h"
#include "gtest/gtest.h"

namespace cudalint {
namespace {

TEST(Chevrons, ClosesUpAndKeepsOtherOffsets) {
  EXPECT_EQ(repairChevrons("k << <g, b >> > (x);"), "k  <<<g, b >>>  (x);");
  EXPECT_EQ(repairChevrons("k< < <g, b> > >(x);"), "k  <<<g, b>>>  (x);");
  EXPECT_EQ(repairChevrons("k<<<g, b>>\n>(x);"), "k<<<g, b>>>\n(x);");
  EXPECT_EQ(repairChevrons("#define L k<T> << <1, 2 >> >"),
            "#define L k<T>  <<<1, 2 >>> ");
}

TEST(Chevrons, TellsTheCloseFromShiftsAndTemplates) {
  EXPECT_EQ(repairChevrons("k<< <n >> 1, size<T> >> >(x);"),
            "k <<<n >> 1, size<T> >>> (x);");
  EXPECT_EQ(repairChevrons("k<<<f(A<B<C<int> > >()), 1>>>(x);"), std::nullopt);
}

TEST(Chevrons, LeavesOtherCodeAlone) {
  for (const char *Text :
       {"k<<<g, b>>>(x);", "friend S operator<< <T>(S, A<B<C<T> > >);",
        "// k << <g, b >> > (x);", "f(\"k << <g, b >> >\");", "<< <",
        "a\n<<<<<<< HEAD\nb", ""})
    EXPECT_EQ(repairChevrons(Text), std::nullopt) << Text;
}

} // namespace
} // namespace cudalint
