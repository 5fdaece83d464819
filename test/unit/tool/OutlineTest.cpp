#include "tool/link/Outline.h"
#include "llvm/ADT/STLExtras.h"
#include <gmock/gmock.h>

namespace cudalint {
namespace {

using testing::Contains;
using testing::Not;

Definition only(llvm::StringRef Text, llvm::StringRef Name) {
  std::vector<Definition> All = outline(Text);
  std::erase_if(All, [&](auto &D) { return D.Name != wordFor(Name); });
  EXPECT_EQ(All.size(), 1U) << Name.str();
  return All.empty() ? Definition() : All.front();
}

TEST(Outline, NamesDefinitionsAndNotDeclarations) {
  const char *Text = R"(
    BEGIN_NAMESPACE(app)
    extern "C" { void declared(int); int plain(int a = 1) { return used(a); } }
    namespace a::b {
    template <class T> auto Image<T>::rows() const noexcept(true) -> int { return h; }
    static void __attribute__((cold)) hidden() {}
    struct alignas(8) Grid final : Base<int> { public: int cells() { return 0; } };
    })";
  EXPECT_EQ(outline(Text).size(), 4U);
  EXPECT_TRUE(only(Text, "plain").IsLinkable);
  EXPECT_THAT(only(Text, "plain").Called, Contains(wordFor("used")));
  EXPECT_EQ(only(Text, "rows").Scope, wordFor("Image"));
  EXPECT_FALSE(only(Text, "hidden").IsLinkable);
  EXPECT_EQ(only(Text, "cells").Scope, wordFor("Grid"));
  EXPECT_FALSE(only(Text, "cells").IsLinkable);
}

TEST(Outline, ReadsAConstructorPastItsInitialisers) {
  const Definition Made = only(
      "A::A(int n) : a(n), b{size(n)}, c{1} { cudaMallocPitch(&p, &s, n, n); }",
      "A");
  EXPECT_EQ(Made.Scope, wordFor("A"));
  EXPECT_THAT(Made.Called, Contains(wordFor("size")));
  EXPECT_EQ(Made.Does, UsesCuda | SetsUp);
}

TEST(Outline, KnowsOperatorsAndDestructors) {
  EXPECT_EQ(only("void F::operator()(int) {}", "operator()").Scope,
            wordFor("F"));
  EXPECT_EQ(only("F::~F() {}", "~F").Scope, wordFor("F"));
}

TEST(Outline, ReadsBothBranchesOfAConditional) {
  const char *Text = R"(
    void first() {
    #ifdef A
      if (a) { k<<<1, 1>>>();
    #else
      if (b) {
    #endif
      }
    }
    #define CHECK() report(cudaGetLastError())
    void second() { other(); })";
  EXPECT_EQ(only(Text, "first").Does, UsesCuda | Launches);
  EXPECT_THAT(only(Text, "first").Called, Not(Contains(wordFor("other"))));
  EXPECT_EQ(only(Text, "CHECK").Does, UsesCuda | Fetches);
  EXPECT_TRUE(only(Text, "second").IsLinkable);
}

TEST(Outline, SurvivesBrokenText) {
  for (const char *Text : {"}}{", "{", ", {", "#else\n#endif\n#define", "f( {",
                           "operator {", ":: f() {", "> () {"})
    EXPECT_LE(outline(Text).size(), 1U) << Text;
}

} // namespace
} // namespace cudalint
